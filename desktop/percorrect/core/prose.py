"""Prompts that stand where a log should have an id or a label. Each form here is its own result."""

from percorrect.core.credentials import digest
from percorrect.core.table import Column

# An id is seldom four words, nor a label eleven. Chinese and Japanese have no spaces, so their letters are counted.
_WORDY_ID = r"(?s)(?:\S+\s+){3}\S|(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}].*){12}"
_WORDY_LABEL = r"(?s)(?:\S+\s+){10}\S|(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}].*){30}"
_DIGESTED = r"^text #[0-9a-f]{12}$"
_OPENING_WORDS, _OPENING_LETTERS = 3, 20


def as_ids(cells: Column) -> Column:
    """With a digest for each cell that is a sentence. A column that has none is given back as it is."""
    return cells.rewritten(_WORDY_ID, lambda text: f"text {digest(text)}")


def has_digests(cells: Column) -> bool:
    """Whether `as_ids` has been at work here."""
    return cells.contains("#") and bool(cells.test("match_substring_regex", _DIGESTED).any())


def as_labels(cells: Column) -> Column:
    """With the first words and a digest for each cell that is too long for a label."""

    def label(text: str) -> str:
        words = text.split()
        return f"{' '.join(words[:_OPENING_WORDS])[:_OPENING_LETTERS]}… {digest(' '.join(words).casefold())}"

    return cells.rewritten(_WORDY_LABEL, label)
