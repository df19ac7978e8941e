"""The Ranking sheet's widths: whole names, and the money on screen."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from percorrect.report.column import Output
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
        # The widths that were measured to make room, each of which serves the fitting that follows.
        self._measured: tuple[object, dict[Output, int]] = (None, {})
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
        self._room, self._measured = room, (None, {})
        model.leave_out([])
        if not model.outputs:
            return
        widths = {output: self.fitted_width(place) for place, output in enumerate(model.outputs)}
        self._measured = model.report, dict(widths)
        if not model.report.assumptions.volume:
            name = model.outputs[model.name_column]
            widths[name] = min(widths[name], round(_SHORT_NAME * self.zoom))
        excess, gone = sum(widths.values()) - self.width() + self.verticalScrollBar().sizeHint().width(), []
        for output in model.spare_outputs() if excess > 0 else ():
            if excess > 0:
                gone.append(output)
                excess -= widths[output]
        model.leave_out(gone)

    def fitted_width(self, column: int) -> int:
        report, widths = self._measured
        known = widths.pop(self._model.outputs[column], None) if report is self._model.report else None
        return known or super().fitted_width(column)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._resized_timer.start()
