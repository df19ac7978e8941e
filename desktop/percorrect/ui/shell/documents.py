"""Getting documents in and out: open, paste, samples, save, export and recovery."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from percorrect import export
from percorrect.catalog.analysis import Analysis, analyse
from percorrect.core import atomic
from percorrect.core.errors import InputError
from percorrect.core.figures import count, listing, shorten
from percorrect.core.notices import Notice
from percorrect.document import storage
from percorrect.document.value import Document
from percorrect.edits import arrivals, merge, saving, terms, update
from percorrect.edits.arrivals import Arrival
from percorrect.edits.changes import Changes, between
from percorrect.loading import files, reading
from percorrect.loading.files import Copied
from percorrect.loading.samples import Sample
from percorrect.report import changes, readings, verdict
from percorrect.report.report import Report
from percorrect.ui.controls import prompts
from percorrect.ui.controls.bars import Banner, Link
from percorrect.ui.shell import recent, recovery
from percorrect.ui.state import qt_types
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Origin, Store, prepared

EXPORTS = {".xlsx": "Excel workbook", ".pdf": "PDF", ".csv": "CSV", ".md": "Markdown", ".json": "JSON"}
T = TypeVar("T")


def _worth_showing(analysis: Analysis) -> Analysis:
    """Refuse a table with no figures and no answer that would find some, rather than put it in place of good work."""
    if arrivals.is_dead_end(analysis):
        raise InputError(
            f"{analysis.document.sources[0].name}: {verdict.why_nothing_ranks(Report(analysis.document, analysis))}"
        )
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
        # The files and folders that have been read in this window.
        self._read: set[Path] = set()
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
            document = arrivals.blank()
            self._show("New", prepared(document), Origin(clean=document))

    def open(self, paths: Sequence[Path]) -> None:
        """Open files or folders in place of the document. A newer board over saved work offers to update it."""
        is_document = any(path.suffix == storage.ENDING for path in paths)

        def take_over(analysis: Analysis) -> None:
            if (is_document and self._store.document is asked_about) or self._may_replace():
                saved = paths[0].absolute() if is_document and len(paths) == 1 else None
                self._show("Open", analysis, Origin(saved, analysis.document, stamp))

        def opened(analysis: Analysis) -> None:
            recent.remember(paths)
            if is_document or self._arrival(analysis) not in (Arrival.OFFER_UPDATE, Arrival.JOIN):
                take_over(analysis)
            else:
                self._offer(analysis, ("Open it instead", partial(take_over, analysis)))

        # A document is asked about first, since saving may change the very file that is to be read.
        asked_about = self._store.document
        if paths and (not is_document or self._may_replace()):
            stamp = atomic.stamp(paths[0])
            self._load_paths(paths, opened)

    def add(self, paths: Sequence[Path]) -> None:
        """Put files beside what is open."""
        if paths:
            self._load_paths(paths, lambda analysis: self._append(analysis.document))

    def update(self, paths: Sequence[Path]) -> None:
        """Take newer tables from files, and keep the work."""
        if paths:
            self._load_paths(paths, lambda analysis: self._update(analysis.document))

    def drop(self, paths: Sequence[Path]) -> None:
        """Take dropped files as pasted tables, unless they are a document or there is nothing to add them to."""
        if not self._store.document.sources or any(path.suffix == storage.ENDING for path in paths):
            self.open(paths)
        else:
            self._load_paths(paths, self._pasted)

    def open_sample(self, sample: Sample) -> None:
        """Open a sample, with its credit."""

        def opened(analysis: Analysis) -> None:
            if self._may_replace():
                self._show("Open sample", analysis, Origin(clean=analysis.document))
                self._banner.offer(sample.credit)

        self._load(partial(files.open_sample, sample), opened)

    def paste(self, copied: Copied) -> None:
        """Read a pasted table."""
        self._load(lambda: files.open_pasted(copied), self._pasted)

    def _load_paths(self, paths: Sequence[Path], then: Callable[[Analysis], None]) -> None:
        self._read |= {path.resolve() for path in paths}
        self._load(lambda: files.open_paths(paths), then)

    def _is_source(self, path: Path) -> bool:
        """Whether a file was read into the document, even if it has changed since, as a growing log does."""
        names = {Path(file.name).name for source in self._store.document.sources for file in source.files}
        return (
            path.exists()
            and path.name in names
            and not self._read.isdisjoint([path.resolve(), *path.resolve().parents])
        )

    def _load(self, read: Callable[[], Document], then: Callable[[Analysis], None]) -> None:
        self.loading.start("Reading", lambda: _worth_showing(prepared(read())), then)

    def _show(self, label: str, analysis: Analysis, origin: Origin) -> None:
        self._store.put(label, analysis, origin)
        self.arrived.emit()

    def _arrival(self, analysis: Analysis) -> Arrival:
        current = analyse(self._store.document, self._store.report.analysis)
        return arrivals.arrival(current, analysis, is_saved=self._store.origin.path is not None)

    def _pasted(self, analysis: Analysis) -> None:
        before, new = self._store.document, analysis.document

        def take_over(known: Analysis = self._store.report.analysis) -> None:
            # Another table is another document, which Save must not write over this one's file.
            self._show("Paste", replace(analysis, document=arrivals.taking_over(known, before, analysis)), Origin())

        match self._arrival(analysis):
            case Arrival.OPEN:
                take_over()
            case Arrival.JOIN:
                self._append(
                    new,
                    message=f"Joined to “{shorten(before.sources[0].name)}” by model.",
                    links=[("Use it alone", take_over)],
                )
            case Arrival.REPLACE:
                take_over()
                instead = ("Append to it instead", lambda: self._append(new, before))
                self._banner.offer(
                    f"This replaced “{shorten(before.sources[0].name)}”.", instead, ("Undo", self._store.undo)
                )
            case _:
                self._offer(analysis, ("Replace my work with it", take_over))

    def _offer(self, analysis: Analysis, replacing: Link) -> None:
        new, arrival = analysis.document, self._arrival(analysis)
        updating = ("Update my work", partial(self._update, new))
        appending = ("Join it by model" if arrival is Arrival.JOIN else "Append it", partial(self._append, new))
        links = (updating, appending) if arrival is Arrival.OFFER_UPDATE else (appending, updating)
        same = ", with models that you have already" if arrival is Arrival.OFFER_UPDATE else ""
        self._banner.offer(f"The new table has {count(new.row_count, 'row')}{same}.", *links, replacing, lasting=True)

    def _append(
        self, addition: Document, base: Document | None = None, message: str = "", links: Sequence[Link] = ()
    ) -> None:
        document, known = base or self._store.document, self._store.report.analysis

        def work() -> tuple[Analysis, list[Notice]]:
            outcome = merge.appended(document, addition, known)
            return prepared(outcome.document, known), outcome.left_behind

        def done(result: tuple[Analysis, list[Notice]]) -> None:
            self._store.put("Append", result[0])
            if text := " ".join(filter(None, [message, *map(self._store.report.say, result[1])])):
                self._banner.offer(text, *links, ("Undo", self._store.undo))

        self._work_on_document("Appending", work, done, partial(self._append, addition, base, message, links))

    def _update(self, newer: Document) -> None:
        document, known = self._store.document, self._store.report.analysis

        def work() -> tuple[Analysis, Changes]:
            outcome = update.updated(document, newer, known)
            analysis = prepared(outcome.document, known)
            return analysis, between(document.sources, outcome.document, analysis, outcome.left_behind, known)

        def done(result: tuple[Analysis, Changes]) -> None:
            self._store.put("Update", result[0])
            # Who leads is only a guess while the new table has a question open.
            found = replace(result[1], leader=None) if self._store.report.questions else result[1]
            report = self._store.report

            def listed() -> None:
                entries = [("In short", changes.summary(found)), *changes.details(found, report)]
                prompts.show_list(self._window, "What changed", entries)

            self._banner.offer(changes.summary(found), ("Show what changed", listed), lasting=True)

        self._work_on_document("Updating", work, done, partial(self._update, newer))

    def _work_on_document(
        self, step: str, work: Callable[[], T], done: Callable[[T], None], again: Callable[[], None]
    ) -> None:
        """Start over if the document changes meanwhile, so that no change is lost."""
        document = self._store.document
        self.loading.start(step, work, lambda result: done(result) if self._store.document is document else again())

    def _worth_asking(self) -> bool:
        """A table that was only pasted and dragged is replaced without a question, and Undo brings it back."""
        return arrivals.has_work(self._store.document) or self._store.origin.path is not None

    def is_confirmed(self, going_on: str, unsure: str = "") -> bool:
        """Ask about any open question before a guess leaves the window. `unsure` offers to go on without an answer."""
        while questions := (report := Report(self._store.document, self._store.report.analysis)).questions:
            if not all(question.taken for question in questions):
                if not unsure:
                    self._banner.complain(f"This must be answered first. {readings.asked(report)}")
                return bool(unsure)
            answer = prompts.ask_to_confirm(
                self._window, readings.said_back(report), readings.asked(report), going_on, unsure
            )
            if not answer:
                return answer is False
            self._store.change("Confirm", partial(terms.confirmed, questions=questions))
        return True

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
        name = re.sub(rf"\.(?:{'|'.join(reading.ENDINGS)}|percorrect)$", "", self.name)
        return "Models" if name == files.PASTED else re.sub(r'[\\/:*?"<>|]', " ", name)

    def save(self) -> None:
        """Save where the document was last saved."""
        if path := self._store.origin.path:
            self._save_to(path)
        else:
            self.save_as()

    def save_as(self, stem: str = "") -> None:
        """Ask where, and save."""
        if path := prompts.ask_save(self._window, "Save", stem or self._stem(), "percorrect document", storage.ENDING):
            self._save_to(path)

    def _save_to(self, path: Path) -> None:
        if not self.is_confirmed("Yes, save it", "Not sure yet: save the question too"):
            return
        self.finish_writing()
        document, origin = self._store.document, self._store.origin
        is_own = origin.path is not None and origin.path.resolve() == path.resolve()
        if is_own and atomic.stamp(path) not in (None, origin.stamp):
            overwrite = prompts.ask_to_overwrite(self._window, path.name)
            if overwrite is False:
                self.save_as(f"{self._stem()} (copy)")
            if not overwrite:
                return

        def write() -> tuple[atomic.Stamp, list[str]]:
            left_out = saving.write(document, path)
            return atomic.stamp(path), left_out

        def saved(result: tuple[atomic.Stamp, list[str]]) -> None:
            self._store.mark_saved(origin, document, path, result[0])
            recent.remember([path])
            if titles := [f"“{shorten(title, 30)}”" for title in result[1]]:
                self._banner.offer(
                    f"Saved without the text of {listing(titles, 3)}, since a log can hold secrets. "
                    "To keep a column, click its header on the Data sheet."
                )

        self.writing.start(f"Saving {path.name}", write, saved)

    def export(self, ending: str) -> None:
        """Ask where, and write the ranking."""
        if not self.is_confirmed("Yes, export it"):
            return
        path = prompts.ask_save(self._window, "Export", f"{self._stem()} ranking", EXPORTS[ending], ending)
        if path and self._is_source(path):
            self._banner.complain(str(export.SourceInTheWay(path)))
        elif path:
            document, known = self._store.document, self._store.report.analysis

            def written(_: None) -> None:
                url = QUrl.fromLocalFile(str(path.absolute()))
                self._banner.offer(f"Exported {path.name}.", ("Open it", partial(QDesktopServices.openUrl, url)))

            self.finish_writing()
            if ending == ".pdf":
                qt_types.make_all()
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
