"""A copy of unsaved work, kept where the next start will find it if this process dies."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from percorrect.core import atomic
from percorrect.document import storage
from percorrect.edits import saving
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

_DELAY_MS, _LONGEST_DELAY_MS, _ROWS_PER_MS = 700, 30_000, 200


def folder() -> Path:
    """Where the copies are kept."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


@dataclass(frozen=True)
class Copy:
    """A recovery file. Whoever holds its lock owns it, and a dead process holds none."""

    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> "Copy | None":
        """Take a file over, unless a running window has it."""
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return cls(path, lock) if lock.tryLock(0) else None

    def discard(self) -> None:
        """Delete the file, with any half-written version of it, and give up the lock."""
        for draft, target in atomic.drafts(self.path.parent).items():
            if target == self.path:
                draft.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)
        self.lock.unlock()


def orphans() -> Iterator[Copy]:
    """The copies that no running window owns, newest first. One that was never finished is only deleted."""
    for path in set(atomic.drafts(folder()).values()):
        if copy := Copy.claim(path):
            (copy.lock.unlock if path.exists() else copy.discard)()
    for path in sorted(folder().glob(f"*{storage.ENDING}"), key=lambda path: -path.stat().st_mtime):
        if copy := Copy.claim(path):
            yield copy


class Recovery(QObject):
    """Keeps one window's copy current while its document is modified, and removes it once it is not."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._copy: Copy | None = None
        self.lane = Lane(self)
        self.lane.failed.connect(self._warn)
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        store.edited.connect(self._schedule)

    def adopt(self, copy: Copy) -> None:
        """Go on with a recovered copy, so that there is no moment without one."""
        self.discard()
        self._copy = copy
        self._schedule()

    def discard(self) -> None:
        """Remove the copy."""
        self._timer.stop()
        self.lane.cancel()
        self.lane.wait()
        if self._copy:
            self._copy.discard()
            self._copy = None

    def _schedule(self) -> None:
        if not self._timer.isActive():
            rows = self._store.document.row_count
            self._timer.start(min(_DELAY_MS + rows // _ROWS_PER_MS, _LONGEST_DELAY_MS))

    def _write(self) -> None:
        document = self._store.document
        if self.lane.busy:
            self._schedule()
        elif not (self._store.modified and document.sources):
            self.discard()
        else:
            try:
                folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                self._warn(f"{error.strerror}.")
                return
            self._copy = copy = self._copy or Copy.claim(folder() / f"{uuid.uuid4().hex}{storage.ENDING}")
            if copy:
                self.lane.start("", lambda: saving.write(document, copy.path))

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            self._store.failed.emit(f"No recovery copy can be kept, so save your work. {cause}")
