"""Who makes the models in a name. An unknown maker is "", because a wrong one could pass as approved."""

import string
from functools import cache, lru_cache

from percorrect.catalog.name_teams import parse_name
from percorrect.catalog.name_words import LETTERS, fold, phrase, vocabulary
from percorrect.core.model_id import ModelId

_UNKNOWN = ("",)
_ONLY_LOWER_CASE_LETTERS = bytes(
    ord(chr(code).lower()) if chr(code) in string.ascii_letters else ord(" ") for code in range(256)
)
_COMPANY_WORDS = frozenset(
    {"inc", "ltd", "llc", "pbc", "corp", "corporation", "co", "company", "limited", "gmbh", "sas", "group", "holdings"}
    | {"ai", "lab", "labs", "team", "research", "technology", "technologies", "com"}
)


def vendors_of(name: str) -> tuple[str, ...]:
    """The maker of each model in a name, each once and in order."""
    return _parsed_vendors(name) if may_name_a_maker(name) else _UNKNOWN


def may_name_a_maker(name: str) -> bool:
    """Most names on a large board hold no known word, and those need no parsing."""
    if name.isascii():
        return not _ascii_clues().isdisjoint(name.encode().translate(_ONLY_LOWER_CASE_LETTERS).split())
    return _holds_a_clue(fold(name))


def vendor_named(text: str) -> str:
    """The usual name of the vendor that a cell or the buyer names; any other text as written, trimmed."""
    vendors = vocabulary().vendors
    words = phrase(text).split()
    while " ".join(words) not in vendors and words and words[-1] in _COMPANY_WORDS:
        words.pop()
    return vendors.get(" ".join(words), text.strip())


@lru_cache(1 << 17)
def _parsed_vendors(name: str) -> tuple[str, ...]:
    _, models = parse_name(name)
    known = vocabulary()
    vendors = []
    for model in models:
        vendors.append(model.vendor if _is_certain(model, name) else "")
        # The buyer's data also reaches a second model that a remark names: "GPT-5 (falls back to Claude 4)".
        if vendors[-1]:
            vendors += [known.families[family].vendor for family in known.families_in(known.words(model.setting))]
    return tuple(dict.fromkeys(vendors))


def _is_certain(model: ModelId, name: str) -> bool:
    known = vocabulary()
    if model.vendor not in known.vendor_sellers:
        return False
    # "Amazon Q Developer" is a product that may run anyone's model, whereas amazon/x is an API's name for a model.
    return "/" in name or ":" in name or not known.families.keys().isdisjoint(model.model.split("-"))


def _holds_a_clue(folded: str) -> bool:
    if not _ascii_clues().isdisjoint(folded.encode(errors="replace").translate(_ONLY_LOWER_CASE_LETTERS).split()):
        return True
    return not _clues().isdisjoint(LETTERS.findall(folded))


@cache
def _clues() -> frozenset[str]:
    """Runs of letters, one of which is in every name that has a known maker."""
    known = vocabulary()
    respelled = [old for old, new in known.respellings.items() if not known.families.keys().isdisjoint(new.split())]
    phrases = [*known.families, *known.lines, *known.vendors, *respelled]
    single = {runs[0] for runs in map(LETTERS.findall, phrases) if len(runs) == 1}
    longer = (runs for runs in map(LETTERS.findall, phrases) if single.isdisjoint(runs))
    return frozenset(single | {max(runs, key=len) for runs in longer})


@cache
def _ascii_clues() -> frozenset[bytes]:
    return frozenset(clue.encode() for clue in _clues() if clue.isascii())
