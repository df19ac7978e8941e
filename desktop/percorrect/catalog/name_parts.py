"""One model's name, taken apart into model, date, setting, vendor and host."""

import re
from dataclasses import dataclass, field

from percorrect.catalog.name_dates import REVISION, calendar_date, dates_agree, take_date
from percorrect.catalog.name_makers import (
    Prefixes,
    maker_and_host,
    take_leading_parties,
    take_prefixes,
    take_trailing_party,
)
from percorrect.catalog.name_words import SIZE, split_words, vocabulary
from percorrect.core.model_id import ModelId

_VERSION = re.compile(r"[a-z]?[0-9]+(?:\.[0-9]+)*")
_SHORT_NUMBER = re.compile(r"[0-9]{1,2}")
_BUDGET = re.compile(r"[0-9.]+k|[0-9]{4,6}")
# Active parameters and experts follow from the total size, and many spellings leave them out.
_SHAPE = re.compile(r"a[0-9.]+b|[0-9]+e")
_BRACKETS = re.compile(r"[(\[{【]([^()\[\]{}【】]*)[)\]}】]")
_TRAILING_REMARK = re.compile(r",\s|;| (?=with |without |w/|via |by )")
_CLAUSE_END = re.compile(r"[,;|]| \+ ")
_FOOTNOTES = re.compile(r"[*†‡§¶\u2600-\u27bf\u2b50\U0001f100-\U0001faff]+|\^[0-9]+")
_BEDROCK_REVISION = re.compile(r"-v?1:0(?![0-9])")
_UP_TO_LENGTH = re.compile(r"(?:≤|<=?) ?([0-9]+k)\b(?: tokens| context)?")
_OVER_LENGTH = re.compile(r"> ?([0-9]+k)\b(?: tokens| context)?")
_SOURCE_WORDS = ("via", "by", "on", "api")


@dataclass
class _Parts:
    """What has been read of a name so far."""

    prefixes: Prefixes = field(default_factory=Prefixes)
    families: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    date: str = ""
    editions: set[str] = field(default_factory=set)
    settings: set[str] = field(default_factory=set)
    agent: str = ""
    # The length above which a price list's row holds, such as ">200k".
    surcharge: str = ""


def parse_model(folded: str) -> ModelId:
    """The identity of a name that holds one model and no leading agent."""
    known = vocabulary()
    parts = _Parts()
    parts.prefixes, text = take_prefixes(folded)
    text, asides = _take_asides(_take_context_tier(text, parts))
    _read_body(text, parts)
    if not parts.words:
        # A name that is all setting, date or punctuation is still a name.
        return ModelId("", "-".join(split_words(folded)) or folded.strip())
    for aside in asides:
        _read_aside(aside, parts)
    _settle_doubtful_words(parts)
    vendor, host = maker_and_host(parts.words, parts.families, parts.prefixes)
    model = "-".join(_in_usual_order(parts.words, parts.families))
    if usual := known.same.get(model):
        parts.editions |= set(model.split("-")) - set(usual.split("-"))
        model = usual
    if parts.surcharge:
        model += f"-{parts.surcharge}"
    date = " ".join([parts.date, *sorted(parts.editions)]).strip()
    return ModelId(vendor, model, date, setting_text(parts.settings), parts.agent, host)


def parse_effort(folded: str) -> set[str]:
    """The settings in a cell that holds nothing else."""
    known = vocabulary()
    settings: set[str] = set()
    for clause in _CLAUSE_END.split(folded):
        words = known.words(clause)
        if words and " ".join(words) not in known.blank:
            settings |= _settings_of(words) if all(map(is_setting_word, words)) else {"-".join(words)}
    return settings


def setting_text(settings: set[str]) -> str:
    """Settings in one order. An effort or a budget already says that the model thinks."""
    if any(word in vocabulary().efforts or _BUDGET.fullmatch(word) for word in settings):
        settings = settings - {"thinking"}
    return " ".join(sorted(settings))


def _take_context_tier(text: str, parts: _Parts) -> str:
    """Text without a price list's "≤200k", which marks the standard price. ">200k" is another thing to buy."""
    parts.settings.update(f"≤{length}" for length in _UP_TO_LENGTH.findall(text))
    text = _UP_TO_LENGTH.sub(" ", text)
    if over := _OVER_LENGTH.search(text):
        parts.surcharge = f">{over[1]}"
    return _OVER_LENGTH.sub(" ", text)


def _take_asides(text: str) -> tuple[str, list[str]]:
    """Text without what stands in brackets or after a comma, and those asides."""
    asides: list[str] = []
    while found := _BRACKETS.findall(text):
        asides += found
        text = _BRACKETS.sub(" ", text)
    body, *remarks = _TRAILING_REMARK.split(text, maxsplit=1)
    # In a name of no known family, the words after a comma or "with" may be what names it.
    if remarks and vocabulary().families_in(vocabulary().words(body)):
        return body, asides + remarks
    return text, asides


def _read_body(text: str, parts: _Parts) -> None:
    known = vocabulary()
    unmarked = _FOOTNOTES.sub(" ", text)
    is_known = bool(known.families_in(known.words(unmarked)) or parts.prefixes.family)
    if is_known:
        parts.settings.update(_FOOTNOTES.findall(text))
        text = _BEDROCK_REVISION.sub(" ", unmarked)
    parts.date, text = take_date(text, short_forms=is_known)
    words = take_leading_parties(known.words(_take_quantisation(text, parts)), parts.prefixes)
    words = take_trailing_party(words, parts.prefixes)
    if words and parts.prefixes.family and not known.families_in(words):
        words.insert(0, parts.prefixes.family)
    parts.families = known.families_in(words)
    words = _join_versions(words)
    if parts.families:
        words = _usual_versions(words, parts.families)
    parts.words = _take_editions(_take_settings(words, parts), parts)


def _take_quantisation(text: str, parts: _Parts) -> str:
    quantised = vocabulary().quantised
    parts.settings.update(quantised.findall(text))
    return quantised.sub(" ", text)


def _join_versions(words: list[str]) -> list[str]:
    """Words with 4-5 as 4.5, and K-2 as k2."""
    joined: list[str] = []
    for word in words:
        previous = joined[-1] if joined else ""
        if _SHORT_NUMBER.fullmatch(word) and _VERSION.fullmatch(previous):
            joined[-1] += f".{word}"
        elif len(previous) == 1 and "a" <= previous <= "z" and word[0].isdigit() and _VERSION.fullmatch(word):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _usual_versions(words: list[str], families: list[str]) -> list[str]:
    """Words with 2.0 as 2, and with a "v" only where the family's maker writes one."""
    words = [word.removesuffix(".0") if _VERSION.fullmatch(word) else word for word in words]
    for index, word in enumerate(words):
        # A version after the size, or below 1, is a revision of that model: Mistral 7B v0.3.
        if SIZE.fullmatch(word) or word.startswith("v0."):
            break
        if _VERSION.fullmatch(word):
            if word[0] in "v0123456789":
                words[index] = ("v" if families[0] in vocabulary().with_v else "") + word.removeprefix("v")
            break
    return words


def _take_settings(words: list[str], parts: _Parts) -> list[str]:
    """Words without the settings among them. The first word is always the name's own."""
    known = vocabulary()
    # In a name of no known family a setting can only come last: a Deep Reasoning Model is not a Deep Model.
    own = [index for index, word in enumerate(words) if not is_setting_word(word) and word not in known.editions]
    start = 1 if parts.families else max(own, default=0) + 1
    says_effort = any(word in known.thinking or word == "effort" for word in words[start:])
    kept = words[:start]
    taken: list[str] = []
    for word in words[start:]:
        if word in known.also_sizes:
            names_the_model = word not in kept and _names_a_model(word, {*kept, *parts.families})
            is_setting = not names_the_model and bool(parts.families or says_effort)
        elif word in known.thinking:
            # Deep Think and deepseek-reasoner are sold as models.
            is_setting = kept[-1] != "deep" and (kept, word) != (["deepseek"], "reasoner")
        elif parts.families and word.endswith("k") and _BUDGET.fullmatch(word):
            is_setting = says_effort or not _names_a_model("length", set(words))
        elif word in known.fillers or _BUDGET.fullmatch(word):
            is_setting = says_effort
        else:
            is_setting = word in known.efforts or (word in known.other_settings and bool(parts.families))
        (taken if is_setting else kept).append(word)
    parts.settings |= _settings_of(taken)
    return kept


def _take_editions(words: list[str], parts: _Parts) -> list[str]:
    has_size = any(SIZE.fullmatch(word) for word in words)
    is_hosted = _has_open_weights(parts) and (has_size or "instruct" in words)
    kept = words[:1]
    for word in words[1:]:
        is_hosts_edition = is_hosted and word in vocabulary().editions_of_hosts
        if _is_edition(word, parts) or is_hosts_edition or (has_size and _SHAPE.fullmatch(word)):
            parts.editions.add(word)
        else:
            kept.append(word)
    return kept


def _has_open_weights(parts: _Parts) -> bool:
    return any(vocabulary().families[family].open_weights for family in parts.families)


def _is_edition(word: str, parts: _Parts) -> bool:
    known = vocabulary()
    if word in known.editions:
        return True
    return bool(parts.families) and (word in known.editions_of_families or bool(REVISION.fullmatch(word)))


def is_setting_word(word: str) -> bool:
    """Whether a word is known to say how a model was run."""
    return word in vocabulary().setting_words or bool(_BUDGET.fullmatch(word))


def _settings_of(words: list[str]) -> set[str]:
    known = vocabulary()
    settings = {"thinking" if word in known.thinking else word for word in words}
    # Where a name gives thinking and effort apart, each can be set without the other.
    if {"thinking", "effort"} <= set(words) and "thinking effort" not in " ".join(words):
        settings.add("thinking-on")
    return (settings - known.fillers) or settings


def _read_aside(aside: str, parts: _Parts) -> None:
    date, rest = take_date(aside, short_forms=True)
    if date and dates_agree(date, parts.date):
        parts.date, aside = parts.date or date, rest
    for clause in _CLAUSE_END.split(_take_quantisation(aside, parts)):
        if words := vocabulary().words(clause):
            _read_clause(words, parts)


def _read_clause(words: list[str], parts: _Parts) -> None:
    known = vocabulary()
    party = " ".join(word for word in words if word not in _SOURCE_WORDS)
    makers = {known.families[family].vendor for family in parts.families}
    has_version = any(character.isdigit() for word in parts.words for character in word)
    if known.vendors.get(party) in makers:
        return
    if party in known.hosts and not parts.prefixes.host:
        parts.prefixes.host = known.hosts[party]
    elif party in known.agents and not parts.agent:
        parts.agent = "-".join(party.split())
    elif parts.families and not has_version and len(words) == 1 and _VERSION.fullmatch(words[0]):
        parts.words += _usual_versions(words, parts.families)
    elif "distill" in words or (parts.families and not known.tuning.isdisjoint(words)):
        parts.words += words
        parts.families = known.families_in(parts.words)
    elif all(is_setting_word(word) or _is_edition(word, parts) or _names_a_variant(word) for word in words):
        parts.words += [word for word in words if _names_a_variant(word) and word not in parts.words]
        parts.editions.update(word for word in words if _is_edition(word, parts))
        settings = [word for word in words if is_setting_word(word)]
        # "(fast mode)" says no more than "(fast)".
        if settings == words or not set(settings) <= known.fillers:
            parts.settings |= _settings_of(settings)
    else:
        # Kept whole, so that "(no tools)" is not "(tools)" and "(mini-agent)" names no mini model.
        parts.settings.add("-".join(words))


def _names_a_variant(word: str) -> bool:
    # In brackets, 1M is a context length rather than a size.
    is_size = bool(SIZE.fullmatch(word)) and not (word.endswith("m") and len(word) == 2)
    return is_size or word in vocabulary().variants or word in vocabulary().lines


def _names_a_model(word: str, beside: set[str]) -> bool:
    return any(context <= beside for context in vocabulary().names_a_model.get(word, ()))


def _settle_doubtful_words(parts: _Parts) -> None:
    """Settle the words whose meaning depends on the model, as in kimi-k2-thinking and o1-preview."""
    if not parts.families:
        return
    beside = {*parts.words, calendar_date(parts.date)}
    if "thinking" in parts.settings and "none" not in parts.settings:
        for word in ("thinking", "reasoning"):
            if _names_a_model(word, beside):
                parts.settings.discard("thinking")
                parts.words.append(word)
    # A closed model's base weights are not for sale, so there the word means "without thinking".
    if "base" in parts.words and not _has_open_weights(parts):
        parts.words.remove("base")
        parts.settings.add("base")
    # Without a version, as in gemini-exp or grok-beta, the edition is all that names the model.
    is_bare = parts.words == parts.families
    for edition in sorted(parts.editions):
        if _names_a_model(edition, beside) or (is_bare and edition in ("exp", "beta")):
            parts.editions.remove(edition)
            parts.words.append(edition)


def _in_usual_order(words: list[str], families: list[str]) -> list[str]:
    """Family, line, version, other words and size, whatever order they were written in."""
    known = vocabulary()
    words = [family for family in families if family not in words] + words
    # With several numbers, order says which belongs to what: hermes-2-llama-3 is not hermes-3-llama-2.
    if sum(bool(_VERSION.fullmatch(word)) and word[0].isdigit() for word in words) > 1:
        return words

    leading_family = min(known.family_order.keys() & families, key=known.family_order.__getitem__, default="")

    def position(word: str) -> tuple[int, str]:
        if word == leading_family:
            return 0, word
        if SIZE.fullmatch(word):
            return 4, ""
        if any(character.isdigit() for character in word):
            return 2, ""
        leads = word in known.lines if families else word not in known.variants | known.also_sizes
        return 1 if leads else 3, word

    return sorted(words, key=position)
