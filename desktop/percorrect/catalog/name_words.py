"""A name as words, and what `models.toml` knows of them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any

_SEPARATORS = r"\s\-_.,;:/\\|@~=·•'\"`‘’“”‐-―−()\[\]{}【】\u00ad\u200b-\u200f\ufe0f\ufeff"
LETTERS = re.compile(rf"[^{_SEPARATORS}0-9]+")
# One letter belongs to its number (o3, 70b, a22b, 8x7b); a longer run is a word of its own (qwen2.5, 5mini).
_LONE_LETTER = rf"(?:[a-z](?![^{_SEPARATORS}0-9]))"
_WORD = re.compile(rf"{_LONE_LETTER}?(?:[0-9]+(?:\.[0-9]+)*{_LONE_LETTER}?)+|{LETTERS.pattern}")
SIZE = re.compile(r"(?:[0-9]+x|e)?[0-9.]+[bmt]")
# Some hosts allow no point in a name, and write 3.1 as 3p1.
_P_FOR_POINT = re.compile(r"(?<=[0-9])p(?=[0-9])")


def fold(text: str) -> str:
    """Text without letter case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


def split_words(folded: str) -> list[str]:
    """The words and numbers of folded text, without separators."""
    return _WORD.findall(_P_FOR_POINT.sub(".", folded))


def phrase(text: str) -> str:
    """Text as a key: its folded words with one space between them."""
    return " ".join(split_words(fold(text)))


@dataclass(frozen=True)
class Family:
    """Models whose names share a word."""

    vendor: str
    open_weights: bool
    # What must follow the word, where it also has an ordinary meaning.
    followed_by: re.Pattern[str] | None


class Vocabulary:
    """The data file, arranged for look-up. Keys are phrases."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.routes = _phrases(data["routes"])
        self.agents = _phrases(data["agents"])
        self.variants = _phrases(data["variants"])
        self.grades = _phrases(data["grades"])
        self.makers_words: dict[str, list[set[str]]] = {
            maker: [set(own.split()) for own in phrases] for maker, phrases in data["makers_words"].items()
        }
        self.any_makers_words = self.grades.union(self.variants, *chain(*self.makers_words.values()))
        self.helpers = _phrases(data["helpers"])
        self.tuning = _phrases(data["tuning"])
        self.remarks = _phrases(data["remarks"])
        self.editions = _phrases(data["editions"])
        self.editions_of_hosts = _phrases(data["editions_of_hosts"])
        self.editions_of_families = _phrases(data["editions_of_families"])

        settings = data["settings"]
        self.efforts = _phrases(settings["efforts"])
        self.also_sizes = _phrases(settings["also_sizes"])
        self.thinking = _phrases(settings["thinking"])
        self.fillers = _phrases(settings["fillers"])
        self.other_settings = _phrases(settings["others"])
        self.setting_words = self.efforts | self.thinking | self.fillers | self.other_settings
        self.blank = _phrases(settings["blank"])
        self.quantised = re.compile(rf"(?<![a-z0-9])(?:{settings['quantised']})(?![a-z0-9])")

        self.names_a_model: dict[str, list[set[str]]] = {
            word: [set(beside.split()) for beside in contexts] for word, contexts in data["names_a_model"].items()
        }
        self.respellings: dict[str, str] = {phrase(old): new for old, new in data["respellings"].items()}
        self._respelled = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, self.respellings))})(?!\S)")
        self.same: dict[str, str] = data["same"]
        self.sold_as: dict[str, str] = data["sold_as"]

        self.lines: dict[str, str] = data["families"]["lines"]
        self.tuned = _phrases(data["families"]["tuned"])
        self.with_v = _phrases(data["families"]["with_v"])
        followers = {word: re.compile(pattern) for word, pattern in data["families"]["followed_by"].items()}

        vendors, hosts = data["vendors"], data["hosts"]
        self.families = {
            word: Family(vendor, weights == "open", followers.get(word))
            for vendor, facts in vendors.items()
            for weights in ("open", "closed")
            for word in facts.get(weights, ())
        }
        self.family_order = {word: place for place, word in enumerate(self.families)}
        self.vendors = _by_every_name(vendors)
        self.ordinary = _phrases(name for facts in vendors.values() for name in facts.get("ordinary", ()))
        self.vendor_as_host: dict[str, str] = {
            name: facts["host"] for name, facts in vendors.items() if "host" in facts
        }
        self.vendor_sellers: dict[str, list[str]] = {name: facts.get("sellers", []) for name, facts in vendors.items()}
        self.hosts = _by_every_name(hosts)
        self.host_seller: dict[str, str] = {name: facts["seller"] for name, facts in hosts.items() if "seller" in facts}

    def words(self, folded: str) -> list[str]:
        """The words of folded text, each in its usual spelling."""
        spaced = " ".join(split_words(folded))
        return self._respelled.sub(lambda match: self.respellings[match[0]], spaced).split()

    def families_in(self, words: list[str]) -> list[str]:
        """The words that name a family, in order. A line, such as Sonnet, stands for its family."""
        found = []
        for index, word in enumerate(words):
            if word in self.lines:
                # Without a number or its family beside it, "opus" may be anything.
                if len(words) == 1 or any(other[0].isdigit() for other in words[max(index - 1, 0) : index + 2]):
                    found.append(self.lines[word])
            elif family := self.families.get(word):
                if not family.followed_by or family.followed_by.match(" ".join(words[index + 1 :])):
                    found.append(word)
        return list(dict.fromkeys(found))


def _phrases(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(phrase, texts))


def _by_every_name(parties: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Vendors or hosts by each of their names, with and without spaces."""
    spaced = {phrase(name): party for party, facts in parties.items() for name in (party, *facts.get("names", ()))}
    return spaced | {phrase(name.replace(" ", "")): party for name, party in spaced.items()}


@cache
def vocabulary() -> Vocabulary:
    """What is known of names, read on first use."""
    return Vocabulary(tomllib.loads(files("percorrect.resources").joinpath("models.toml").read_text(encoding="utf-8")))
