"""The lines above the Data and Tasks sheets that say which rows are shown, and change that."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout

from percorrect.core.figures import count
from percorrect.report.tasks import Show
from percorrect.ui.controls.bars import Link, LinkLabel
from percorrect.ui.controls.fields import Picker
from percorrect.ui.controls.widgets import label
from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.tasks_model import TasksModel


class Strip(QFrame):
    """One line of controls inside the grid's card."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("strip")
        self.line = QHBoxLayout(self)
        self.line.setContentsMargins(10, 4, 6, 4)
        self.hide()


class ShownRows(Strip):
    """Appears while the Data sheet leaves out rows or columns, with the way back."""

    def __init__(self) -> None:
        super().__init__()
        self._label = LinkLabel()
        self.line.addWidget(self._label)

    def say(self, sentences: list[tuple[str, list[Link]]]) -> None:
        """Show these, or nothing."""
        if [text for text, _ in sentences] != [text for text, _ in self._label.sentences]:
            self._label.say(sentences, " &nbsp; &nbsp; ")
        self.setVisible(bool(sentences))


class TaskChoice(Strip):
    """Which tasks to list."""

    def __init__(self, view: EditableView, model: TasksModel, changed: Callable[[], None]) -> None:
        super().__init__()
        self._view, self._model, self._changed = view, model, changed
        self._offered: object = None
        self.kind = Picker("Tasks to show", self.choose)
        self.models = [Picker(name, partial(self._pick, place)) for place, name in enumerate(("Model", "Other model"))]
        self.count = label(name="muted")
        for picker in (self.kind, *self.models):
            picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            picker.setMinimumWidth(60)
            self.line.addWidget(picker)
        self.line.addStretch(1)
        self.line.addWidget(self.count)

    def choose(self, show: Show, model: int | None = None) -> None:
        """List other tasks, perhaps about another model. Failures are the leader's at first."""
        first, second = self._model.pair
        if model is None and self._model.show is Show.ALL and (tasks := self._model.tasks):
            leader = self._model.report.ranking.leader
            model = leader if show is Show.FAILED and leader in tasks.models else None
        if model is not None:
            first, second = model, first if model == second else second
        self._list(show, (first, second))

    def _pick(self, place: int, model: int) -> None:
        pair = self._model.pair
        other = pair[place] if model == pair[1 - place] else pair[1 - place]
        self._list(self._model.show, (other, model) if place else (model, other))

    def _list(self, show: Show, pair: tuple[int, int]) -> None:
        self._model.show, self._model.pair = show, pair
        self._changed()
        self._view.scrollToTop()

    def follow(self) -> None:
        """Show what the sheet lists."""
        model, tasks = self._model, self._model.tasks
        if not tasks or (offered := (tasks, model.show, model.pair)) == self._offered:
            return
        self._offered = offered
        kinds = [show for show in Show if show is not Show.DISAGREE or len(tasks.models) > 1]
        self.kind.show_options([(show.value, show) for show in kinds], model.show)
        for place, picker in enumerate(self.models):
            picker.setVisible(wanted := place < model.show.models)
            if wanted:
                picker.show_options([(model.report.name(row), row) for row in tasks.models], model.pair[place])
        everything = count(int((tasks.runners > 0).sum()), "task")
        self.count.setText(everything if model.show is Show.ALL else f"{len(model.order):,} of {everything}")
