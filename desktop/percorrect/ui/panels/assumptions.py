"""The Assumptions panel: every setting that the first view leaves out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from percorrect.core.figures import exact_percent, symbol
from percorrect.document.value import Document
from percorrect.interpret.boards.costs import column_unit
from percorrect.interpret.columns.view import View
from percorrect.interpret.values import headers
from percorrect.interpret.values.headers import UNITS
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import NumberBox, Picker
from percorrect.ui.controls.widgets import card, label, tip
from percorrect.ui.state.store import Store

_MOST_BASELINES = 300
Setter = Callable[..., Document]


def _percent(share: float | None) -> str:
    return exact_percent(share) if share else ""


def _count(number: float | None) -> str:
    return f"{number:,.12g}" if number else ""


class AssumptionsPanel(QWidget):
    """Each row shows a setting, and appears only where it means something."""

    # "prices" or "chains".
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._place = store, 0
        self._rows: list[tuple[QWidget, Callable[[], object], Callable[[], object]]] = []
        self._rework: dict[str, float | None] = {}
        page = QWidget()
        page.setObjectName("page")
        self._form = QFormLayout(page)
        self._form.setContentsMargins(14, 4, 14, 14)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._decision()
        self._rework_helper()
        self._reading()
        self._runs()
        scroll = QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(page)
        frame, inner = card()
        inner.addWidget(scroll)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(frame)

    def show_report(self) -> None:
        """Follow the document."""
        self._place = max(0, min(self._place, len(self._report.document.sources) - 1))
        for widget, applies, show in self._rows if self._report.document.sources else ():
            self._form.setRowVisible(widget, wanted := bool(applies()))
            if wanted:
                show()

    @property
    def _report(self) -> Report:
        return self._store.report

    @property
    def _view(self) -> View:
        return self._report.analysis.reading.views[self._place]

    def _with_sheet(self, document: Document, **changes: Any) -> Document:
        return document.with_sheet(self._place, **changes)

    def _money(self, amount: float | None) -> str:
        return f"{symbol(self._report.currency)}{_count(amount)}" if amount else ""

    def _add(self, title: str, widget: QWidget, show: Callable[[], object], applies: Callable[[], object]) -> None:
        if title:
            self._form.addRow(title, widget)
        else:
            self._form.addRow(widget)
        self._rows.append((widget, applies, show))

    def _section(self, title: str, applies: Callable[[], object] = lambda: True) -> None:
        heading = label(title)
        heading.setFont(theme.font(bold=True))
        heading.setContentsMargins(0, 8, 0, 0)
        self._add("", heading, lambda: None, applies)

    def _number(
        self,
        title: str,
        change: Callable[[Document, float | None], Document],
        shown: Callable[[], str],
        about: str,
        applies: Callable[[], object] = lambda: True,
        **bounds: Any,
    ) -> None:
        box = NumberBox(title, lambda number: self._store.change(title, lambda d: change(d, number)), **bounds)
        box.setToolTip(tip(about))
        self._add(title, box, lambda: box.show_text(shown()), applies)

    def _pick(
        self,
        title: str,
        accept: Callable[[object], object],
        options: Callable[[], tuple[Sequence[tuple[str, object]], object]],
        applies: Callable[[], object] = lambda: True,
    ) -> None:
        picker = Picker(title, accept)
        picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._add(title, picker, lambda: picker.show_options(*options()), applies)

    def _setting(self, title: str, setter: Setter, name: str) -> Callable[[object], object]:
        return lambda value: self._store.change(title, partial(setter, **{name: value}))

    def _decision(self) -> None:
        def baselines() -> tuple[list[tuple[str, object]], object]:
            found, baseline = self._report.candidates, self._report.ranking.baseline
            rows = dict.fromkeys([*range(min(len(found), _MOST_BASELINES)), *([] if baseline is None else [baseline])])
            return [
                ("None", None),
                *((found.names[row], found.keys[row]) for row in rows),
            ], self._report.assumptions.baseline

        self._section("Your decision")
        self._pick("Baseline", self._setting("Baseline", Document.assuming, "baseline"), baselines)
        self._number(
            "Monthly volume",
            lambda d, number: d.assuming(volume=number),
            lambda: _count(self._report.assumptions.volume),
            "Correct answers a month, or tasks if you rank per task.",
            low=1,
            hint="correct answers, or tasks",
        )
        self._number(
            "Switching cost",
            lambda d, number: d.assuming(switching_cost=number),
            lambda: self._money(self._report.assumptions.switching_cost),
            "The one-off cost of leaving the baseline, for the payback time.",
            hint="none",
        )
        self._number(
            "Minimum success rate",
            lambda d, number: d.choosing(min_rate=number / 100 if number else None),
            lambda: _percent(self._report.document.choices.min_rate),
            "Models below it are set aside. In percent.",
            high=100,
            hint="none",
        )
        self._number(
            "Confidence",
            lambda d, number: d.assuming(confidence=(number or 90) / 100),
            lambda: _percent(self._report.assumptions.confidence),
            "For the attempts needed to get one correct answer. In percent.",
            low=1,
            high=99.9999,
        )

    def _rework_helper(self) -> None:
        def change(name: str, document: Document, number: float | None) -> Document:
            self._rework[name] = number
            self.show_report()
            minutes, rate = self._rework.get("minutes"), self._rework.get("rate")
            return document.assuming(wrong_cost=float(f"{minutes * rate / 60:.6g}")) if minutes and rate else document

        self._section("Work out a wrong answer's cost", lambda: self._report.priced)
        for title, name, write in (("Minutes of rework", "minutes", _count), ("Hourly rate", "rate", self._money)):
            shown = partial(lambda name, write: write(self._rework.get(name)), name, write)
            about = "Give both, and the slider goes to minutes × hourly rate ÷ 60."
            self._number(title, partial(change, name), shown, about, lambda: self._report.priced)

    def _reading(self) -> None:
        def is_board() -> bool:
            return not self._view.roles.is_run

        def show_source(place: Any) -> None:
            self._place = place
            self.show_report()

        def sources() -> tuple[list[tuple[str, object]], object]:
            return [(source.name, place) for place, source in enumerate(self._report.document.sources)], self._place

        def units() -> tuple[list[tuple[str, object]], object]:
            unit = column_unit(self._view)
            return [(headers.unit_phrase(name), name) for name in dict.fromkeys([*UNITS, unit or "task"])], unit

        bars = [("as the header says", None), ("one standard error", "se"), ("a 95% interval", "ci95")]
        marks = [("as the figures show", None), ("point: 1,234.5", "."), ("comma: 1.234,5", ",")]
        self._section("How the table is read")
        self._pick("Source", show_source, sources, lambda: len(self._report.document.sources) > 1)
        self._pick("Cost is", self._setting("Cost unit", self._with_sheet, "cost_unit"), units, is_board)
        self._number(
            "Tasks in a run",
            lambda d, number: self._with_sheet(d, tasks=number),
            lambda: _count(self._view.sheet.tasks),
            "Divides a total cost, and sets how sure each rate is.",
            is_board,
            low=1,
            hint="as the table says",
        )
        self._number(
            "A perfect score is",
            lambda d, number: self._with_sheet(d, rate_out_of=number),
            lambda: _count(self._view.sheet.rate_out_of),
            "1 for fractions, 100 for percentages, 20 for a mark out of 20.",
            low=1,
            hint="as the table says",
        )
        self._pick(
            "± is",
            self._setting("Error bar", self._with_sheet, "error_bar"),
            lambda: (bars, self._view.sheet.error_bar),
            is_board,
        )
        self._pick(
            "Decimal mark",
            self._setting("Decimal mark", self._with_sheet, "decimal_mark"),
            lambda: (marks, self._view.sheet.decimal_mark),
        )

    def _runs(self) -> None:
        def is_run() -> bool:
            return self._view.roles.is_run

        def has_tokens() -> bool:
            return self._view.has_tokens

        readings = [("as the log shows", None), ("retries", "retries"), ("repeats", "repeats")]
        self._section("Attempts and tokens", lambda: is_run() or has_tokens())
        self._pick(
            "Tries are",
            self._setting("Tries", self._with_sheet, "tries"),
            lambda: (readings, self._view.sheet.tries),
            is_run,
        )
        self._number(
            "A pass takes",
            lambda d, number: d.with_logs(pass_mark=(number or 100) / 100),
            lambda: _percent(self._report.document.logs.pass_mark),
            "The share of full credit that counts as a pass. In percent.",
            is_run,
            low=1,
            high=100,
        )
        for title, name, applies in (
            ("Only tasks that every model ran", "common_tasks", is_run),
            ("Reprice tokens at today's list prices", "reprice", has_tokens),
        ):
            box = QCheckBox(title)
            box.clicked.connect(self._setting(title, Document.with_logs, name))
            show = partial(lambda box, name: box.setChecked(getattr(self._report.document.logs, name)), box, name)
            self._add("", box, show, applies)
        buttons = QWidget()
        layout = QHBoxLayout(buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        for title, view in (("Token prices…", "prices"), ("Chains…", "chains")):
            button = QPushButton(title)
            button.clicked.connect(lambda _=False, view=view: self.view_wanted.emit(view))
            layout.addWidget(button)
        self._add("", buttons, lambda: None, lambda: is_run() or has_tokens())
