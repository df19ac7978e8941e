"""What a page is made of. The workbook and the PDF each draw these, and know nothing of what they say."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from percorrect.core.currencies import symbol
from percorrect.core.figures import round_money
from percorrect.export.live import DASH, Live
from percorrect.export.settings import Setting
from percorrect.report import column
from percorrect.report.column import Kind

INK, NAVY, GREY, RULE, AMBER = "#1F2933", "#1F3A5F", "#5A6673", "#DDE2E8", "#9A4A00"
CHOSEN, TINT = "#E1F2E5", "#EAF0F7"


class Tone(Enum):
    """How text looks."""

    PLAIN = auto()
    QUIET = auto()
    STRONG = auto()
    WARNING = auto()
    LEAD = auto()
    HEADLINE = auto()
    HEADING = auto()
    HEADER = auto()
    BAND = auto()
    SIGNATURE = auto()


@dataclass(frozen=True)
class Look:
    """A size in points, and colours."""

    size: float = 10
    bold: bool = False
    colour: str = INK
    fill: str = ""


LOOKS = {
    Tone.PLAIN: Look(),
    Tone.QUIET: Look(colour=GREY),
    Tone.STRONG: Look(bold=True),
    Tone.WARNING: Look(colour=AMBER),
    Tone.LEAD: Look(11),
    Tone.HEADLINE: Look(15, bold=True),
    Tone.HEADING: Look(11, bold=True, colour=NAVY),
    Tone.HEADER: Look(bold=True, colour="#FFFFFF", fill=NAVY),
    Tone.BAND: Look(fill=TINT),
    Tone.SIGNATURE: Look(colour=GREY),
}
# Points left clear above a heading, and above a line to sign on.
SPACE_ABOVE = {Tone.HEADING: 9, Tone.SIGNATURE: 30}
# How far a page may shrink to stay one page, which leaves its type at 8 points.
SMALLEST = 0.8


@dataclass(frozen=True)
class Cell:
    """Anything but TEXT stands to the right, and may hold words in place of its number."""

    content: Live
    kind: Kind = Kind.TEXT
    tone: Tone = Tone.PLAIN
    # How many of its table's columns it takes.
    span: int = 1
    # Money of three significant digits, which has no cents once it is large.
    is_rough: bool = False
    # It is highlighted while this holds.
    chosen: Live | None = None
    # The assumption that a reader can type here.
    setting: Setting | None = None

    def text(self, currency: str) -> str:
        """As it is printed."""
        value = self.content.value
        if isinstance(value, str):
            return value
        if column.is_unknown(value):
            return "not set" if self.setting else DASH
        if self.setting and self.kind is Kind.MONEY:
            return round_money(value, currency)
        if self.is_rough and value >= 100:
            return f"{symbol(currency)}{value:,.0f}"
        return column.write(self.kind, value, currency)


@dataclass(frozen=True)
class Heading:
    """The start of a section."""

    text: str


@dataclass(frozen=True)
class Sentence:
    """A paragraph. A sheet's rows do not grow, so `room` is text as long as its formula may come to give."""

    content: Live
    tone: Tone = Tone.PLAIN
    room: str = ""


@dataclass(frozen=True)
class Table:
    """`widths` are relative, and fill the page. A first row of HEADER cells is repeated on each page of a PDF."""

    widths: Sequence[float]
    rows: Sequence[Sequence[Cell]]
    ruled: bool = True

    def edges(self, row: Sequence[Cell]) -> list[float]:
        """Where a row's cells start and the last ends, as shares of the page's width."""
        starts = [0, *accumulate(self.widths)]
        return [starts[end] / starts[-1] for end in accumulate((cell.span for cell in row), initial=0)]


Block = Heading | Sentence | Table


def as_table(block: Block) -> Table:
    """Any block as cells."""
    if isinstance(block, Table):
        return block
    if isinstance(block, Heading):
        return Table([1], [[Cell(Live(block.text), tone=Tone.HEADING)]], ruled=False)
    return Table([1], [[Cell(block.content, tone=block.tone)]], ruled=False)
