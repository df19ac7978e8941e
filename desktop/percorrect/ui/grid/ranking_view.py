"""The Ranking sheet's widths: whole names, and the money on screen."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.ranking_model import RankingModel


class RankingView(EditableView):
    """With a volume there are more columns than fit, so the least needed give way until there is room."""

    def __init__(self, model: RankingModel) -> None:
        super().__init__(model, "Ranking sheet")
        self._model = model
        self._room: object = None
        self.verticalHeader().hide()
        self._resized_timer = QTimer(self, singleShot=True, interval=0)
        self._resized_timer.timeout.connect(self.follow)

    def make_room(self) -> None:
        model = self._model
        room = (
            model.wanted_outputs(),
            bool(model.report.assumptions.volume),
            self.width(),
            self.zoom,
            model.report.catalog.plain,
        )
        if room == self._room:
            return
        self._room = room
        model.leave_out([])
        if not model.report.assumptions.volume:
            return
        widths = {output: self.fitted_width(place) for place, output in enumerate(model.outputs)}
        excess, gone = sum(widths.values()) - self.width() + self.verticalScrollBar().sizeHint().width(), []
        for output in model.spare_outputs():
            if excess > 0:
                gone.append(output)
                excess -= widths[output]
        model.leave_out(gone)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._model.report.assumptions.volume and event.size().width() != event.oldSize().width():
            self._resized_timer.start()
