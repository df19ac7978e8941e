"""The open document, its history, and the report that the window shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from percorrect.catalog.analysis import Analysis, analyse, is_alike
from percorrect.core.atomic import Stamp
from percorrect.core.errors import InputError
from percorrect.document.value import Change, Document
from percorrect.report import columns
from percorrect.report.colours import Palette
from percorrect.report.report import Report
from percorrect.ui.state.jobs import Lane, is_few
from percorrect.ui.state.values import values_of

# The draws wait this long, so that the ranking is painted first and no step of a drag competes with them.
_DRAW_AFTER_MS = 60
_MOST_CELLS_KEPT = 20_000_000


@dataclass
class Origin:
    """Where a line of documents is saved, and which of them needs no saving."""

    path: Path | None = None
    clean: Document | None = None
    # The file as it was when it was last read or written here.
    stamp: Stamp = None


@dataclass(frozen=True)
class _Step:
    label: str
    document: Document
    origin: Origin


def prepared(document: Document, previous: Analysis | None = None) -> Analysis:
    """An analysis with the work done that its first showing would otherwise wait for."""
    report = Report(document, replace(analyse(document, previous), document=document))
    _ = report.ranking.bands, report.cost_unit
    # Colours follow who the models are, and the first name to be parsed loads the vocabulary.
    Palette().colours(report.analysis)
    for output in columns.first_view(report):
        if not output.assumes:
            values_of(output, report)
    return report.analysis


def _cells(document: Document) -> int:
    return sum(len(own.sheet.cells) * len(own.sheet.cells.columns) for own in document.sources)


class Store(QObject):
    """`document` has every change so far, and `report` follows it from the background.

    A change to many cells is made in the background too. Whatever comes after it waits for it, so order is kept.
    """

    changed = Signal()
    # The chances of being cheapest have become available.
    drawn = Signal()
    # The document, or whether it is saved, changed.
    edited = Signal()
    # The document changed, and its report is still being worked out.
    outran = Signal()
    failed = Signal(str)
    # What the last change did, where that could go unnoticed.
    done = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        empty = Document()
        self._steps: tuple[_Step, ...] = (_Step("", empty, Origin(clean=empty)),)
        self._at = 0
        self._shown: tuple[tuple[_Step, ...], int] = (self._steps, self._at)
        self._gesture: object = None
        self._pending = empty
        # What was shown before this report, so that one Undo or Redo needs no reading.
        self._earlier: Analysis | None = None
        self._palette = Palette()
        self.report = Report(empty)
        self.editing, self.reading, self.drawing = Lane(self), Lane(self), Lane(self)
        self.editing.failed.connect(self.failed)
        self.reading.failed.connect(self._refuse)

    @property
    def document(self) -> Document:
        """The document with every change so far."""
        return self._steps[self._at].document

    @property
    def origin(self) -> Origin:
        """Where the document is saved."""
        return self._steps[self._at].origin

    @property
    def modified(self) -> bool:
        """Whether closing now would lose something."""
        return self.document is not self.origin.clean

    @property
    def undo_label(self) -> str:
        """The change that Undo would take back, or ""."""
        return self._steps[self._at].label

    @property
    def redo_label(self) -> str:
        """The change that Redo would make again, or ""."""
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else ""

    def change(self, label: str, change: Change, gesture: object = None) -> bool:
        """Make a change, and say whether it was accepted. Changes in a row with one `gesture` are one step."""
        self.editing.finish()
        try:
            document = change(self.document)
        except InputError as error:
            self.failed.emit(str(error))
            return False
        if document != self.document:
            at = self._at if gesture is not None and gesture == self._gesture else self._at + 1
            self._go((*self._steps[:at], _Step(label, document, self.origin)), at)
            self._gesture = gesture
        return True

    def change_cells(self, label: str, change: Change, cells: int, then: Callable[[], object] = lambda: None) -> None:
        """Make a change that takes time for each of its cells, and is safe on any thread. `then` follows success."""

        def land(document: Document) -> None:
            self.change(label, lambda _: document)
            then()

        self.editing.finish()
        self.editing.run("Making the change", partial(change, self.document), land, cells=cells)

    def put(self, label: str, analysis: Analysis, origin: Origin | None = None) -> None:
        """Show a document that was read in the background. An `origin` starts a new line of documents."""
        self.editing.finish()
        step = _Step(label, analysis.document, origin or self.origin)
        self._go((*self._steps[: self._at + 1], step), self._at + 1, analysis)

    def activate(self, workload: int) -> None:
        """Rank another workload. That is no change to undo or to save."""
        self.editing.finish()
        step, modified = self._steps[self._at], self.modified
        if workload != step.document.active:
            step = replace(step, document=replace(step.document, active=workload))
            step.origin.clean = step.origin.clean if modified else step.document
            self._go((*self._steps[: self._at], step, *self._steps[self._at + 1 :]), self._at)

    def end_gesture(self) -> None:
        """Make the next change a step of its own."""
        self._gesture = None

    def undo(self) -> None:
        """Go one step back."""
        self.editing.finish()
        if self.undo_label:
            self._go(self._steps, self._at - 1)

    def redo(self) -> None:
        """Go one step forward."""
        self.editing.finish()
        if self.redo_label:
            self._go(self._steps, self._at + 1)

    def cancel(self) -> None:
        """Give up the changes that are still being made or read."""
        self.editing.cancel()
        self.reading.cancel()
        self._go(*self._shown)

    def mark_saved(self, origin: Origin, document: Document, path: Path, stamp: Stamp) -> None:
        """Record a finished save."""
        origin.path, origin.clean, origin.stamp = path, document, stamp
        self.edited.emit()

    def _go(self, steps: tuple[_Step, ...], at: int, ready: Analysis | None = None) -> None:
        # A gesture's later steps only reweigh or filter what its first had read, which is quicker than a handover.
        goes_on = self._gesture is not None and at == self._at and not self.reading.busy
        self._steps, self._at, self._gesture = steps, at, None
        document, known = self.document, ready or self.report.analysis
        if self._earlier and not known.fits(document) and self._earlier.fits(document):
            known = self._earlier
        self.edited.emit()
        cells = _cells(document)
        if known.fits(document) or (goes_on and is_few(cells)):
            self.reading.cancel()
            try:
                self._show(known)
            except InputError as error:
                self._refuse(str(error))
        elif not (self.reading.busy and is_alike(self._pending, document)):
            self._pending = document
            self.reading.run("Updating the ranking", lambda: prepared(document, known), self._show, cells=cells)
        if self.reading.busy:
            self.outran.emit()

    def _show(self, known: Analysis) -> None:
        earlier, before = self.report.analysis, self.report.field
        self.report, self._shown = Report(self.document, known, palette=self._palette), (self._steps, self._at)
        if self.report.field is not before:
            self._earlier = earlier if _cells(earlier.document) <= _MOST_CELLS_KEPT else None
        self.changed.emit()
        if (field := self.report.field) is not before:
            self.drawing.start_after(_DRAW_AFTER_MS, lambda: field.draws, lambda _: self.drawn.emit())

    def _refuse(self, message: str) -> None:
        self.cancel()
        self.failed.emit(message)
