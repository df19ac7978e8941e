"""Who makes and who sells a model, from its name's prefixes and its family."""

import re
from dataclasses import dataclass

from percorrect.catalog.name_words import SIZE, split_words, vocabulary

_PREFIX = re.compile(r"\s*([^/:.()\[\]]+)(\.)(?=[a-z])|\s*([^/:()\[\]]+)([/:])/*(?=\s*\S)")
_ACCOUNT = re.compile(r"[\w.-]*[^\W\d_][\w.-]*")
_LONGEST_PARTY = 3
# Tools write this vendor's prefix for any server that copies its API, so it proves nothing.
_API_PREFIX = "OpenAI"


@dataclass
class Prefixes:
    """What stands before a model's own name."""

    vendor: str = ""
    host: str = ""
    # An owner that the data file does not know, as in someone/llama-3-tuned.
    account: str = ""
    # The vendor's prefix, where it is also a family's name: deepseek/r1.
    family: str = ""

    def add_vendor(self, vendor: str) -> None:
        """Note a vendor. One that came before it can only be selling its model, as in databricks-meta-llama."""
        if self.vendor != vendor:
            self.host = self.host or vocabulary().vendor_as_host.get(self.vendor, "")
        self.vendor = vendor


def take_prefixes(text: str) -> tuple[Prefixes, str]:
    """The prefixes that end in "/", ":" or ".", and the folded text after them."""
    known = vocabulary()
    prefixes = Prefixes()
    while match := _PREFIX.match(text):
        written, mark, rest = match[1] or match[3], match[2] or match[4], text[match.end() :]
        key = " ".join(split_words(written))
        # The point in z.ai/glm-5 ends no prefix.
        if mark == "." and key not in known.vendors and key not in known.routes:
            if not (match := _PREFIX.match(text.replace(".", "-"))):
                break
            written, mark, rest = match[3], match[4], text[match.end() :]
            key = " ".join(split_words(written))
        if not _starts_a_name(rest, after=key):
            break
        if key in known.vendors:
            prefixes.add_vendor(known.vendors[key])
            prefixes.family = next((word for word in key.split() if word in known.families), "")
        elif key in known.hosts:
            prefixes.host = prefixes.host or known.hosts[key]
        elif key in known.routes:
            pass
        elif mark == "/" and _is_account(written, rest):
            prefixes.account = f"{prefixes.account}/{written}".lstrip("/")
        else:
            break
        if mark == "." and key in known.vendors:
            prefixes.host = prefixes.host or "bedrock"
        text = rest
    return prefixes, text


def _starts_a_name(rest: str, after: str) -> bool:
    """False for what follows the mark in mistral:7b or heron/high, where the name stands before it."""
    known = vocabulary()
    words = split_words(rest)
    if not words or (after in known.families and words[0][0].isdigit()):
        return False
    return not set(words) <= known.efforts | known.thinking | known.editions | known.other_settings


def _is_account(written: str, rest: str) -> bool:
    known = vocabulary()
    if not _ACCOUNT.fullmatch(written) or rest[0].isspace():
        return False
    return not known.families_in(known.words(written))


def take_leading_parties(words: list[str], prefixes: Prefixes) -> list[str]:
    """Words without the vendor or host that leads them, as in "OpenAI GPT-5". These are noted in `prefixes`."""
    known = vocabulary()
    for length in range(min(_LONGEST_PARTY, len(words) - 1), 0, -1):
        key, rest = " ".join(words[:length]), words[length:]
        if key not in known.vendors and key not in known.hosts:
            continue
        families = known.families_in(rest)
        if key in known.vendors and _is_only_the_vendor(words[:length], rest, families):
            prefixes.add_vendor(known.vendors[key])
        elif key in known.hosts and families:
            prefixes.host = prefixes.host or known.hosts[key]
        else:
            continue
        return take_leading_parties(rest, prefixes)
    return words


def take_trailing_party(words: list[str], prefixes: Prefixes) -> list[str]:
    """Words without the host or maker that ends a known family's name, as in grok-3-openrouter."""
    known = vocabulary()
    for length in (2, 1):
        key, rest = " ".join(words[-length:]), words[:-length]
        if key not in known.vendors and key not in known.hosts:
            continue
        makers = [known.families[family].vendor for family in known.families_in(rest)]
        if known.vendors.get(key) in makers and key not in known.families:
            return rest
        if key in known.hosts and makers and not prefixes.host:
            prefixes.host = known.hosts[key]
            return rest
    return words


def _is_only_the_vendor(lead: list[str], rest: list[str], families: list[str]) -> bool:
    """Whether the model's name is whole without its leading words: "Mistral Codestral", but not "Mistral Large"."""
    known = vocabulary()
    key = " ".join(lead)
    if any(word in known.families for word in lead):
        return rest[0] in families and known.families[rest[0]].vendor == known.vendors[key]
    if families:
        return True
    return key not in known.ordinary and rest[0].isalpha() and rest[0] not in known.variants | known.efforts


def maker_and_host(words: list[str], families: list[str], prefixes: Prefixes) -> tuple[str, str]:
    """The vendor and host of a model with these words, in written order. An unknown account stands in for a vendor."""
    known = vocabulary()
    named = "" if prefixes.vendor == _API_PREFIX else prefixes.vendor
    if not families:
        return prefixes.account or named, prefixes.host
    family = known.families[_own_family(families)]
    if prefixes.vendor == family.vendor:
        return family.vendor, prefixes.host or prefixes.account
    if not _is_makers_own(words, families):
        return prefixes.account or named, prefixes.host
    if prefixes.account:
        # Nobody else has a closed model's weights, so the account can only be passing it on.
        is_copy = family.open_weights or any(_is_foreign(word, known.any_makers_words) for word in words)
        return (prefixes.account, prefixes.host) if is_copy else (family.vendor, prefixes.host or prefixes.account)
    if named and named not in known.vendor_as_host:
        return (named, prefixes.host) if family.open_weights else (family.vendor, prefixes.host)
    return family.vendor, prefixes.host or known.vendor_as_host.get(named, "")


def _own_family(families: list[str]) -> str:
    return next((family for family in families if family in vocabulary().tuned), families[0])


def _is_makers_own(words: list[str], families: list[str]) -> bool:
    """False wherever the name may be that of someone else's fine-tune."""
    known = vocabulary()
    own = _own_family(families)
    foreign = [word for word in words if _is_foreign(word, known.any_makers_words)]
    if own in known.tuned:
        return not foreign or foreign[0] != words[0]
    makers = {known.families[family].vendor for family in families}
    # A distillation is named for its maker's model first, then for the model that was trained.
    is_own_distillation = own == "deepseek" and "r1" in words
    if (len(makers) > 1 or "distill" in words) and not is_own_distillation:
        return False
    if has_open_weights(words):
        phrases = (phrase for phrase in known.makers_words.get(known.families[own].vendor, ()) if phrase <= set(words))
        usual = known.grades.union(*phrases)
        return not any(_is_foreign(word, usual) for word in words) and not _has_stray_number(words)
    return not foreign or (foreign[0] != words[0] and known.tuning.isdisjoint(foreign))


def has_open_weights(words: list[str]) -> bool:
    """Whether anyone can train the model that these words name."""
    known = vocabulary()
    is_open = any(known.families[family].open_weights for family in known.families_in(words))
    return is_open or "oss" in words or any(SIZE.fullmatch(word) for word in words)


def _has_stray_number(words: list[str]) -> bool:
    """A version comes first, so a further whole number is someone's own: a training step, or the 42 of Med42."""
    numbers = [word for word in words if any(map(str.isdigit, word)) and not SIZE.fullmatch(word)]
    return len(numbers) > 1 and any(word.isdigit() and len(word) > 1 for word in numbers)


def _is_foreign(word: str, usual: frozenset[str]) -> bool:
    known = vocabulary()
    if word in usual or word in known.families or word in known.lines:
        return False
    return not any(character.isdigit() for character in word)
