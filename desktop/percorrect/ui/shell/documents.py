"""Getting documents in and out: open, paste, samples, save, export and recovery."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from percorrect import export
from percorrect.catalog.analysis import Analysis
from percorrect.core.errors import InputError
from percorrect.core.figures import count, shorten
from percorrect.document import storage
from percorrect.document.value import Document
from percorrect.edits import editing
from percorrect.interpret.notices import Level
from percorrect.loading import files
from percorrect.loading.samples import Sample
from percorrect.report import verdict
from percorrect.report.report import Report
from percorrect.ui.controls import prompts
from percorrect.ui.controls.bars import Banner
from percorrect.ui.shell import recent, recovery
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Origin, Store, prepared

EXPORTS = {".xlsx": "Excel workbook", ".csv": "CSV", ".md": "Markdown", ".json": "JSON"}


def _worth_showing(analysis: Analysis) -> Analysis:
    """Refuse a table with no figures and no answer that would find some, rather than put it in place of good work."""
    document, found = analysis.document, analysis.field.candidates
    has_figures = (found.rate >= 0).any() or (found.listed_cost >= 0).any()
    stuck = not len(found) or any(n.level is Level.QUESTION and not (n.choices or n.entry) for n in analysis.notices)
    is_one_read_table = all(source.files and len(source.sheets) == 1 for source in document.sources)
    if stuck and is_one_read_table and not has_figures and not editing.has_work(document):
        raise InputError(f"{document.sources[0].name}: {verdict.why_nothing_ranks(Report(document, analysis))}")
    return analysis


class Documents(QObject):
    """Reading happens in the background, and what is on screen stays until it has worked."""

    # Another document, rather than a change to this one, is on screen.
    arrived = Signal()

    def __init__(self, window: QWidget, store: Store, banner: Banner, rescue: Banner) -> None:
        super().__init__(window)
        self._window, self._store, self._banner = window, store, banner
        self._rescue = rescue
        self.loading, self.writing = Lane(self), Lane(self)
        self.recovery = recovery.Recovery(store)
        self._orphan: recovery.Copy | None = None
        self._offer_next: Callable[[], None] = lambda: None
        for lane in (self.loading, self.writing):
            lane.failed.connect(banner.complain)

    @property
    def name(self) -> str:
        """What to call the document."""
        path, sources = self._store.origin.path, self._store.document.sources
        return path.name if path else sources[0].name if sources else ""

    def new(self) -> None:
        """Start an empty board."""
        if self._may_replace():
            document = editing.blank()
            self._show("New", prepared(document), Origin(clean=document))

    def open(self, paths: Sequence[Path]) -> None:
        """Open files or folders in place of the document."""

        def opened(analysis: Analysis) -> None:
            saved = paths[0].absolute() if paths[0].suffix == storage.ENDING else None
            if self._store.document is asked_about or self._may_replace():
                self._show("Open", analysis, Origin(saved, analysis.document))
                recent.remember(paths)

        # Asked first, since saving may change the very file that is to be read.
        asked_about = self._store.document
        if paths and self._may_replace():
            self._load(lambda: files.open_paths(paths), opened)

    def add(self, paths: Sequence[Path]) -> None:
        """Put files beside what is open."""
        if paths:
            self._load(lambda: files.open_paths(paths), lambda analysis: self._append(analysis.document))

    def drop(self, paths: Sequence[Path]) -> None:
        """Take dropped files as pasted tables, unless they are a document or there is nothing to add them to."""
        if not self._store.document.sources or any(path.suffix == storage.ENDING for path in paths):
            self.open(paths)
        else:
            self._load(lambda: files.open_paths(paths), self._pasted)

    def open_sample(self, sample: Sample) -> None:
        """Open a sample, with its credit."""

        def read() -> Document:
            return files.open_bytes(sample.read(), sample.file).with_source(0, name=sample.title)

        def opened(analysis: Analysis) -> None:
            if self._may_replace():
                self._show("Open sample", analysis, Origin(clean=analysis.document))
                self._banner.offer(sample.credit)

        self._load(read, opened)

    def paste(self, html: str, text: str) -> None:
        """Read a pasted table."""
        self._load(lambda: files.open_pasted(html, text), self._pasted)

    def _load(self, read: Callable[[], Document], then: Callable[[Analysis], None]) -> None:
        self.loading.start("Reading", lambda: _worth_showing(prepared(read())), then)

    def _show(self, label: str, analysis: Analysis, origin: Origin) -> None:
        self._store.put(label, analysis, origin)
        self.arrived.emit()

    def _pasted(self, analysis: Analysis) -> None:
        before, new = self._store.document, analysis.document

        def take_over() -> None:
            # What a wrong answer costs is a fact about the buyer, not about the table.
            assumptions = replace(self._store.document.assumptions, baseline=None)
            same_money = analysis.currency == self._store.report.currency
            kept = replace(analysis, document=replace(new, assumptions=assumptions)) if same_money else analysis
            # Another table is another document, which Save must not write over this one's file.
            self._show("Paste", kept, Origin())

        if not before.row_count:
            take_over()
        elif self._worth_asking():
            rows = count(new.row_count, "row")
            links = ("Append it", partial(self._append, new)), ("Replace my work with it", take_over)
            self._banner.offer(f"The new table has {rows}.", *links, lasting=True)
        else:
            take_over()
            instead = ("Append to it instead", lambda: self._append(new, before))
            self._banner.offer(
                f"This replaced “{shorten(before.sources[0].name)}”.", instead, ("Undo", self._store.undo)
            )

    def _append(self, addition: Document, base: Document | None = None) -> None:
        self._store.change("Append", lambda document: files.append(base or document, addition))

    def _worth_asking(self) -> bool:
        """A table that was only pasted and dragged is replaced without a question, and Undo brings it back."""
        return editing.has_work(self._store.document) or self._store.origin.path is not None

    def _may_replace(self) -> bool:
        return not self._worth_asking() or self.may_close()

    def may_close(self) -> bool:
        """Offer to save what would be lost. False if the user goes back, or the save fails."""
        self.finish_writing()
        if not (self._store.modified and self._store.document.sources):
            return True
        answer = prompts.ask_to_save(self._window, f"“{shorten(self.name)}”")
        if answer:
            self.save()
            self.finish_writing()
        return answer is False or not self._store.modified

    def finish_writing(self) -> None:
        """Wait for a save or an export, and take its result."""
        self.writing.wait()
        QCoreApplication.sendPostedEvents(self.writing)

    def _stem(self) -> str:
        name = re.sub(rf"\.(?:{'|'.join(files.ENDINGS)}|percorrect)$", "", self.name)
        return "Models" if name == files.PASTED else re.sub(r'[\\/:*?"<>|]', " ", name)

    def save(self) -> None:
        """Save where the document was last saved."""
        if path := self._store.origin.path:
            self._save_to(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        """Ask where, and save."""
        if path := prompts.ask_save(self._window, "Save", self._stem(), "percorrect document", storage.ENDING):
            self._save_to(path)

    def _save_to(self, path: Path) -> None:
        document, origin = self._store.document, self._store.origin

        def saved(_: None) -> None:
            self._store.mark_saved(origin, document, path)
            recent.remember([path])

        self.finish_writing()
        self.writing.start(f"Saving {path.name}", partial(storage.write, document, path), saved)

    def export(self, ending: str) -> None:
        """Ask where, and write the ranking."""
        if path := prompts.ask_save(self._window, "Export", f"{self._stem()} ranking", EXPORTS[ending], ending):
            document, known = self._store.document, self._store.report.analysis

            def written(_: None) -> None:
                url = QUrl.fromLocalFile(str(path.absolute()))
                self._banner.offer(f"Exported {path.name}.", ("Open it", partial(QDesktopServices.openUrl, url)))

            self.finish_writing()
            self.writing.start(f"Writing {path.name}", lambda: export.write(Report(document, known), path), written)

    def offer_recovery(self, restore_elsewhere: Callable[[recovery.Copy], None]) -> None:
        """Offer the newest copy that a crash left, and after it the next."""
        self._orphan = copy = next(recovery.orphans(), None)
        if copy is None:
            return

        def answered(act: Callable[[], None]) -> None:
            self._orphan = None
            act()
            self._offer_next = partial(self.offer_recovery, restore_elsewhere)
            if not self.loading.busy:
                self._offer_next()

        def restore() -> None:
            (restore_elsewhere if self._store.document.sources else self.restore)(copy)

        when = datetime.datetime.fromtimestamp(copy.path.stat().st_mtime).strftime("%d %B at %H:%M").lstrip("0")
        links = ("Restore it", partial(answered, restore)), ("Discard it", partial(answered, copy.discard))
        self._rescue.offer(f"percorrect closed with unsaved work on {when}.", *links)

    def restore(self, copy: recovery.Copy) -> None:
        """Open a recovery copy as unsaved work."""

        def restored(analysis: Analysis) -> None:
            self._show("Restore", analysis, Origin())
            self.recovery.adopt(copy)
            self._offer_next()

        self.loading.start("Restoring", lambda: prepared(files.open_paths([copy.path])), restored)

    def close(self) -> None:
        """Stop reading, and leave no recovery copy of work that the user chose to drop."""
        self.loading.cancel()
        self.recovery.discard()
        if self._orphan:
            self._orphan.lock.unlock()
