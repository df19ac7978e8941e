"""Work off the UI thread."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from percorrect.core import progress
from percorrect.core.errors import InputError
from percorrect.ui.state import qt_types

# A job on no more cells than this is waited for, but no longer than these seconds.
_FEW_CELLS, _PATIENCE = 20_000, 0.03


def is_few(cells: int) -> bool:
    """Whether work on this many cells is likely to be done within a frame or two."""
    return cells <= _FEW_CELLS


class Lane(QObject):
    """Runs one job at a time. A new job cancels the one before, so a stale result never lands."""

    # What the job is doing, or "" once it has ended.
    stepped = Signal(str)
    # Why the job could not be done. An unexpected error is raised on the UI thread as well.
    failed = Signal(str)
    # A result is about to be handed over.
    landing = Signal()
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: object | None = None
        self._threads: list[threading.Thread] = []
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether a result is still to come."""
        return self._job is not None

    def start(self, step: str, work: Callable[[], Any], done: Callable[[Any], object] = lambda _: None) -> None:
        """Do `work` in the background, and give its result to `done` on the UI thread."""
        self._job = job = object()
        self.stepped.emit(step)
        self._launch(job, work, done)

    def start_after(self, milliseconds: int, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """The same after a pause, in which another job can take its place at no cost. It is not to be waited for."""
        self._job = job = object()
        QTimer.singleShot(milliseconds, self, partial(self._launch, job, work, done))

    def start_with_qt(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """The same for work that imports code which uses Qt, once that is safe. It is not to be waited for."""
        self._job = job = object()
        QTimer.singleShot(10, self, partial(qt_types.make_gradually, self, partial(self._launch, job, work, done)))

    def run(self, step: str, work: Callable[[], Any], done: Callable[[Any], object], *, cells: int) -> None:
        """The same, but work on few cells is given a moment to land before this returns, so it is painted once."""
        self.start(step, work, done)
        if is_few(cells):
            self._await(_PATIENCE)

    def finish(self) -> None:
        """Block until the job has landed, and any that it leads to."""
        while self.busy:
            self._await(None)

    def _await(self, seconds: float | None) -> None:
        self._threads[-1].join(seconds)
        QCoreApplication.sendPostedEvents(self)

    def cancel(self) -> None:
        """Drop the job. It stops at its next progress report."""
        if self.busy:
            self._job = None
            self.stepped.emit("")

    def wait(self) -> None:
        """Block until no job is running."""
        for thread in self._threads:
            thread.join()

    def _launch(self, job: object, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        if job is self._job:
            thread = threading.Thread(target=self._run, args=(job, work, done), daemon=True)
            self._threads = [*(other for other in self._threads if other.is_alive()), thread]
            thread.start()

    def _run(self, job: object, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        told = rested = 0.0

        def listen(step: str) -> None:
            nonlocal told, rested
            if self._job is not job:
                raise progress.Cancelled
            if time.monotonic() - rested > 0.02:
                # A job that lets go of the interpreter often, but only briefly, is never made to hand it over.
                time.sleep(0.0002)
                rested = time.monotonic()
            if time.monotonic() - told > 0.1:
                told = time.monotonic()
                self._arrived.emit(job, partial(self.stepped.emit, step))

        try:
            with progress.listening(listen):
                outcome = partial(self._finish, partial(done, work()))
        except progress.Cancelled:
            return
        except Exception as error:
            outcome = partial(self._finish, partial(self._fail, error))
        # The window may have closed meanwhile.
        with suppress(RuntimeError):
            self._arrived.emit(job, outcome)

    def _deliver(self, job: object, outcome: Callable[[], object]) -> None:
        if job is self._job:
            outcome()

    def _finish(self, then: Callable[[], object]) -> None:
        self.cancel()
        self.landing.emit()
        then()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError | MemoryError):
            self.failed.emit(str(error) if isinstance(error, InputError) else "There is not enough memory for this.")
        else:
            self.failed.emit("That did not work, and nothing was changed.")
            raise error
