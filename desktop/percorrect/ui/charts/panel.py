"""The tabs beside the grid. A view appears only when the data can fill it."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QStackedWidget, QVBoxLayout, QWidget

from percorrect.catalog import extras
from percorrect.core import atomic
from percorrect.core.errors import InputError
from percorrect.core.table import Ints
from percorrect.economics.attempts import MEASURED_SUCCESS
from percorrect.ui.charts import captioned
from percorrect.ui.charts.categories import CategoryView
from percorrect.ui.charts.chart import Chart
from percorrect.ui.charts.frontier import FrontierChart
from percorrect.ui.charts.runs import SpendingChart, TriesChart
from percorrect.ui.charts.winners import CHANCE, COST, MULTIPLE, WinnersChart
from percorrect.ui.controls import prompts
from percorrect.ui.controls.fields import Picker
from percorrect.ui.controls.scale import Scale
from percorrect.ui.controls.widgets import add_item, card, popup_menu, tab_bar
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

# Each view's title, and a shorter one for when a run table brings all five.
_TITLES = (
    ("Cost and accuracy", "Accuracy"),
    ("Who wins when", "Who wins"),
    ("Where the money goes", "Money"),
    ("By category", "Categories"),
    ("Passed within k tries", "Tries"),
)
FRONTIER, WINNERS, SPENDING, CATEGORIES, TRIES = range(5)
# The other views draw their own.
_LEGENDS = {FRONTIER: captioned.frontier_keys, WINNERS: captioned.winner_keys, TRIES: captioned.tries_keys}


def _import_marks() -> None:
    from percorrect.ui.charts import marks  # noqa: F401


class ChartPanel(QWidget):
    """Only the view in front is kept up to date."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._scale = store, Scale()
        self._selected: Ints = np.empty(0, np.intp)
        self._offered: tuple[bool, ...] = ()
        kinds = {FRONTIER: FrontierChart, WINNERS: WinnersChart, SPENDING: SpendingChart, TRIES: TriesChart}
        self.charts = {place: kind(_TITLES[place][0], store.report) for place, kind in kinds.items()}
        winners = self.charts[WINNERS]
        assert isinstance(winners, WinnersChart)
        self.winners = winners
        self.categories = CategoryView(store)
        self.mode = Picker("What the chart shows", self._set_mode)
        self.tabs = tab_bar("Charts", *(title for title, _ in _TITLES))
        self._stack = QStackedWidget()
        for place, (title, _) in enumerate(_TITLES):
            self._stack.addWidget(self.charts.get(place, self.categories))
            self.tabs.setTabToolTip(place, title)
        for chart in self.charts.values():
            chart.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chart.customContextMenuRequested.connect(self._menu)
        frame, inner = card()
        inner.addWidget(self.tabs)
        row = QVBoxLayout()
        row.setContentsMargins(10, 0, 10, 0)
        row.addWidget(self.mode, alignment=Qt.AlignmentFlag.AlignLeft)
        inner.addLayout(row)
        inner.addWidget(self._stack, 1)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(frame)
        self.tabs.currentChanged.connect(self._refresh)
        store.drawn.connect(self._refresh)
        self._loading = Lane(self)
        store.changed.connect(self.warm_up)

    def warm_up(self) -> None:
        """Import pyqtgraph in the background, once whatever is due has been painted."""

        def loaded(_: object) -> None:
            Chart.can_draw = True
            for chart in self.window().findChildren(Chart):
                chart.update()

        if not (Chart.can_draw or self._loading.busy):
            self._loading.start_with_qt(_import_marks, loaded)

    @property
    def chart(self) -> Chart | None:
        """The chart in front."""
        return self.charts.get(self.tabs.currentIndex())

    def show_report(self, scale: Scale, selected: Ints) -> None:
        """Follow the document and the grid's selection."""
        self._scale, self._selected = scale, selected
        report = self._store.report
        logged = report.candidates.extras
        offered = (
            True,
            report.priced,
            *(key in logged for key in (extras.FAILED_SPEND, extras.CATEGORIES, MEASURED_SUCCESS)),
        )
        if offered != self._offered:
            self._offered = offered
            self.tabs.blockSignals(True)
            if not offered[self.tabs.currentIndex()]:
                self.tabs.setCurrentIndex(FRONTIER)
            for place, titles in enumerate(_TITLES):
                self.tabs.setTabVisible(place, offered[place])
                self.tabs.setTabText(place, titles[sum(offered) > 2])
            self.tabs.blockSignals(False)
        self._refresh()

    def _refresh(self) -> None:
        report, front = self._store.report, self.tabs.currentIndex()
        self._stack.setCurrentIndex(front)
        self.mode.setVisible(front == WINNERS)
        if front == WINNERS:
            modes = [COST, MULTIPLE, *([CHANCE] if report.field.ready_draws else [])]
            self.mode.show_options(
                [(mode, mode) for mode in modes], self.winners.mode if self.winners.mode in modes else COST
            )
        if self.chart:
            self.chart.show_report(report, self._scale, self._selected)
        else:
            self.categories.model.show_report(self._store)

    def _set_mode(self, mode: str) -> None:
        self.winners.mode = mode
        self._refresh()

    def _menu(self, at: QPoint) -> None:
        if self._store.report.questions:
            return
        menu = popup_menu(self)
        add_item(menu, "Copy chart", self.copy)
        add_item(menu, "Save as PNG…", lambda: self.save(".png"))
        add_item(menu, "Save as SVG…", lambda: self.save(".svg"))
        menu.popup(self._stack.mapToGlobal(at))

    def image(self) -> QImage:
        """The view in front at twice the screen's resolution."""
        view, picture = self.chart or self.categories, self._captioned()
        image = QImage(picture.size * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        image.setDotsPerMeterX(round(view.logicalDpiX() / 0.0254))
        image.setDotsPerMeterY(round(view.logicalDpiY() / 0.0254))
        with QPainter(image) as painter:
            picture.render(painter)
        return image

    def _captioned(self) -> captioned.Captioned:
        report, front, view = self._store.report, self.tabs.currentIndex(), self.chart or self.categories
        keys = _LEGENDS[front](report) if front in _LEGENDS else []
        title = _TITLES[front][0] + (f": {self.mode.currentText().lower()}" if front == WINNERS else "")
        return captioned.Captioned(report, title, keys, view.size(), self._render)

    def _render(self, painter: QPainter) -> None:
        if self.chart:
            self.chart.render_to(painter)
        else:
            self.categories.render(painter, QPoint())

    def copy(self) -> None:
        """Put the view in front on the clipboard."""
        QApplication.clipboard().setImage(self.image())

    def save(self, ending: str) -> None:
        """Ask for a name, and write the view in front as PNG or SVG."""
        title = _TITLES[self.tabs.currentIndex()][0]
        if path := prompts.ask_save(self, "Save chart", title, f"{ending[1:].upper()} image", ending):
            try:
                self.write(path)
            except InputError as error:
                self._store.failed.emit(str(error))

    def write(self, path: Path) -> None:
        """Write the view in front, in the format of the name's ending."""
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".svg":
            from PySide6.QtSvg import QSvgGenerator

            # The default version cannot clip a line to the plot.
            view, drawing = self.chart or self.categories, QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            picture = self._captioned()
            drawing.setSize(picture.size)
            drawing.setViewBox(QRect(QPoint(), picture.size))
            drawing.setResolution(view.logicalDpiY())
            drawing.setTitle(_TITLES[self.tabs.currentIndex()][0])
            with QPainter(drawing) as painter:
                picture.render(painter)
        else:
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        with atomic.replacing(path) as file:
            file.write(buffer.data().data())
