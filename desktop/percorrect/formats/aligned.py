"""Text lined up with spaces, as terminals print it and PDF viewers copy it."""

import re
from collections import Counter

from percorrect.core import currencies, layout_words, limits
from percorrect.core.table import Table
from percorrect.formats import layout, sections

_CELL = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[\s\-=_+:─━═┼╪]+")
# The space between a figure and its sign, error bar or counts.
_JOINED = re.compile(r"(?<=\d) (?=[%±])|(?<=±) (?=\d)|(?<=%) (?=±)|(?<=[\d%]) (?=\(\d+/)")
_MARK_AFTER = re.compile(rf"(?<=\d) (?=[{currencies.MARKS}](?!\d))")
_MARK_BEFORE = re.compile(rf"(?<=[{currencies.MARKS}]) (?=\d)")
# A sign that no figure follows, or one after a decimal comma, shows that a line puts signs after their figures.
_MARKS_TRAIL = re.compile(rf"[{currencies.MARKS}](?! ?\d)|,\d\d? [{currencies.MARKS}]")
_SIGN = re.compile(f"[%{currencies.MARKS}]")
_HARD_SPACE = "\u00a0"
_BARE = re.compile(r"[\d.,]+")
_BULLET = re.compile(r"^\s*[-*•] +")
# Spaces that lie inside a header's cell, between words that do not stand alone.
_INSIDE_HEADER = re.compile(
    rf"(?i)(\b{layout_words.pattern('joins_next')}|[/#]) "
    rf"| (?={layout_words.pattern('joins_previous')}\b|[/(]|[^()]*\))"
)


def read(text: str) -> list[Table]:
    """The tables in aligned text."""
    limits.check(len(text), limits.MARKUP_BYTES, "characters of aligned text")
    lines = [
        line.rstrip() for line in text.replace(_HARD_SPACE, " ").splitlines() if line and not _RULE.fullmatch(line)
    ]
    limits.check(max(map(len, lines), default=0), limits.LINE_CHARACTERS, "characters in a line of aligned text")
    spans = [list(_CELL.finditer(line)) for line in lines]
    gapped = sum(len(cells) > 1 for cells in spans)
    rows = _by_position(spans) if 2 * gapped >= len(lines) else []
    if not rows or any(_count_figures(_words(cell)) > 1 for row in rows for cell in row[1:]):
        rows = _by_trailing_figures([_BULLET.sub("", line) for line in lines]) or rows
    return sections.from_rows(rows) if any(len(row) > 1 for row in rows) else []


def _by_position(lines: list[list[re.Match[str]]]) -> list[list[str]]:
    """Cells split at wide gaps. A short row's cells go under the columns that they overlap."""
    counts = Counter(len(cells) for cells in lines if len(cells) > 1)
    if not counts:
        return []
    width = max(width for width, rows in counts.items() if 4 * rows >= max(counts.values()))
    limits.check_shape(len(lines), width, limits.SHEET_CELLS)
    full = [cells for cells in lines if len(cells) == width]
    extents = [(min(c.start() for c in cells), max(c.end() for c in cells)) for cells in zip(*full, strict=True)]
    rows = []
    for cells in lines:
        row = [cell[0] for cell in cells]
        if 1 < len(cells) < width:
            row = [""] * width
            for word in re.finditer(r"\S+", cells[0].string):
                overlaps = [min(end, word.end()) - max(start, word.start()) for start, end in extents]
                place = overlaps.index(max(overlaps))
                row[place] = f"{row[place]} {word[0]}".lstrip()
        rows.append(row)
    return rows


def _words(line: str) -> list[str]:
    line = _JOINED.sub(_HARD_SPACE, " ".join(line.split()))
    beside_mark = _MARK_AFTER if _MARKS_TRAIL.search(line) else _MARK_BEFORE
    return beside_mark.sub(_HARD_SPACE, line).split(" ")


def _by_trailing_figures(lines: list[str]) -> list[list[str]]:
    """Cells with single spaces between them: perhaps a rank, a name of any length, then a set number of figures."""
    worded = list(map(_words, lines))
    trailing = list(map(_count_figures, worded))
    counts = Counter(filter(None, trailing))
    if not counts or 2 * counts.total() < len(lines):
        return []
    # A name can end in a figure ("Gemini 2.5"), so the fewest that rows commonly have is the most there can be.
    figures = min(found for found, rows in counts.items() if 4 * rows >= max(counts.values()))
    data = [words for words, found in zip(worded, trailing, strict=True) if found >= figures]
    ranked = int(all(re.fullmatch(r"#?\d+[.)]?", words[0]) and len(words) > figures + 1 for words in data))
    start = worded.index(data[0])
    headers = _header_readings(" ".join(worded[start - 1])) if start else []
    fitting = [cells for cells in headers if len(cells) == ranked + 1 + figures]
    if not fitting and headers and figures > 2 and len(headers[0]) == ranked + figures:
        fitting, figures = headers, figures - 1
    signed = 2 * sum(bool(_SIGN.search(words[-figures])) for words in data) > len(data)
    rows = []
    for words, found in zip(worded, trailing, strict=True):
        if found >= figures:
            # Where the others have a sign, a bare figure ends the name of a row that lacks a cell.
            if signed and found == figures and _BARE.fullmatch(words[-figures]):
                words.insert(len(words) - figures + 1, "")
            rows.append([*words[:ranked], " ".join(words[ranked:-figures]), *words[-figures:]])
        else:
            rows.append(fitting[0] if fitting and words == worded[start - 1] else [" ".join(words)])
    return rows


def _header_readings(line: str) -> list[list[str]]:
    """Ways to divide a header, the likeliest first: between phrases, at capitals, at every word."""
    phrases = _INSIDE_HEADER.sub(lambda space: f"{space[1] or ''}{_HARD_SPACE}", line)
    gaps = (f" (?=[A-Z%#{currencies.MARKS}])", " ")
    return [re.split(gap, text) for text in (phrases, line) for gap in gaps if re.search(gap, text)]


def _count_figures(words: list[str]) -> int:
    found = 0
    while found < len(words) - 1 and (layout.is_value(words[-1 - found]) or words[-1 - found] in {"-", "–", "—"}):
        found += 1
    return found
