"""The Ranking sheet's widths: whole names, and the money on screen."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from percorrect.ui.grid.editable import EditableView
from percorrect.ui.grid.ranking_model import RankingModel

# Without a volume, names are cut to this width before any column gives way.
_SHORT_NAME = 200


class RankingView(EditableView):
    """Where there are more columns than fit, the least needed give way until there is room."""

    def __init__(self, model: RankingModel) -> None:
        super().__init__(model, "Ranking sheet")
        self._model = model
        self._room: object = None
        self.verticalHeader().hide()
        self._resized_timer = QTimer(self, singleShot=True, interval=0)
        self._resized_timer.timeout.connect(self.follow)

    def make_room(self) -> dict[int, int]:
        model = self._model
        room = (
            model.wanted_outputs(),
            bool(model.report.assumptions.volume),
            self.width(),
            self.zoom,
            model.report.catalog.plain,
        )
        if room == self._room:
            return {}
        self._room = room
        model.leave_out([])
        if not model.outputs:
            return {}
        whole = {output: self.fitted_width(place) for place, output in enumerate(model.outputs)}
        widths = dict(whole)
        if not model.report.assumptions.volume:
            name = model.outputs[model.name_column]
            widths[name] = min(widths[name], round(_SHORT_NAME * self.zoom))
        excess, gone = sum(widths.values()) - self.width() + self.verticalScrollBar().sizeHint().width(), []
        for output in model.spare_outputs() if excess > 0 else ():
            if excess > 0:
                gone.append(output)
                excess -= widths[output]
        model.leave_out(gone)
        return {place: whole[output] for place, output in enumerate(model.outputs)}

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._resized_timer.start()
