"""The Assumptions panel: every setting that the first view leaves out."""

from collections.abc import Callable, Sequence
from typing import TypeVar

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

from percorrect.core.currencies import symbol
from percorrect.core.figures import exact_percent
from percorrect.document.value import Document
from percorrect.edits import terms
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.values.cells import LARGEST
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import NumberBox, Picker
from percorrect.ui.controls.widgets import card, label, tip
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.panels.top import UNITS
from percorrect.ui.state.store import Store

_MOST_BASELINES = 300
T = TypeVar("T")


def _percent(share: float | None) -> str:
    return exact_percent(share) if share else ""


def _count(number: float | None) -> str:
    return f"{number:,.12g}" if number else ""


class AssumptionsPanel(QWidget):
    """Each row shows a setting, and appears only where it means something."""

    # A name that `Workspace.show_view` knows.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._source = store, 0
        self._rows: list[tuple[QWidget, Callable[[], object], Callable[[], object]]] = []
        page = QWidget()
        page.setObjectName("page")
        self._form = QFormLayout(page)
        self._form.setContentsMargins(14, 4, 14, 14)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._decision()
        self._buttons({"Mix benchmarks…": "mix", "Add a workload": "workload", "Budget…": "budget"})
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
        self._source = max(0, min(self._source, len(self._report.document.sources) - 1))
        for widget, applies, show in self._rows if self._report.document.sources else ():
            self._form.setRowVisible(widget, wanted := bool(applies()))
            if wanted:
                show()

    def focus_on(self, title: str) -> None:
        """Put the keyboard in a setting's box."""
        next(widget for widget, _, _ in self._rows if widget.accessibleName() == title).setFocus()

    @property
    def _report(self) -> Report:
        return self._store.report

    @property
    def _columns(self) -> Columns:
        return self._report.sources[self._source].columns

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
        *,
        low: float = 0,
        high: float = LARGEST,
        hint: str = "",
    ) -> None:
        box = NumberBox(title, lambda number: self._store.change(title, lambda d: change(d, number)), low, high, hint)
        box.setToolTip(tip(about))
        self._add(title, box, lambda: box.show_text(shown()), applies)

    def _amount(
        self,
        title: str,
        change: Callable[[Document, float | None], Document],
        shown: Callable[[], float | None],
        about: str,
    ) -> None:
        box = MoneyBox(title, self._store, change, hint="none")
        box.setToolTip(tip(about))
        self._add(title, box, lambda: box.show_text(self._money(shown())), lambda: self._report.priced)

    def _pick(
        self,
        title: str,
        change: Callable[[Document, T], Document],
        options: Callable[[], tuple[Sequence[tuple[str, T]], T]],
        applies: Callable[[], object] = lambda: True,
    ) -> None:
        picker: Picker[T] = Picker(title, lambda value: self._store.change(title, lambda d: change(d, value)))
        picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._add(title, picker, lambda: picker.show_options(*options()), applies)

    def _decision(self) -> None:
        def baselines() -> tuple[list[tuple[str, int | None]], int | None]:
            found, baseline = self._report.candidates, self._report.ranking.baseline
            rows = dict.fromkeys([*range(min(len(found), _MOST_BASELINES)), *([] if baseline is None else [baseline])])
            is_absent = baseline is None and self._report.document.terms.baseline is not None
            return [
                ("Not in this table" if is_absent else "None", None),
                *((found.names[row], row) for row in rows),
            ], baseline

        self._section("Your decision")
        self._pick("Today's model", lambda d, row: terms.with_baseline(d, self._report.analysis, row), baselines)
        self._number(
            "Monthly volume",
            lambda d, number: d.with_workload(volume=number),
            lambda: _count(self._report.workload.volume),
            "How much of the work there is, in the unit below.",
            low=1,
            hint="none",
        )
        self._pick(
            "Counted in",
            lambda d, basis: d.with_workload(basis=basis),
            lambda: (UNITS[self._report.document.has_plan :], self._report.workload.basis),
        )
        self._amount(
            "Switching cost",
            lambda d, amount: d.with_terms(switching_cost=amount),
            lambda: self._report.assumptions.switching_cost,
            "The one-off cost of leaving today's model, for the payback time.",
        )
        self._number(
            "Minimum success rate",
            lambda d, number: d.with_workload(min_rate=number / 100 if number else None),
            lambda: _percent(self._report.workload.min_rate),
            "Models below it are set aside. In percent.",
            high=100,
            hint="none",
        )
        self._number(
            "Confidence",
            lambda d, number: d.with_workload(confidence=(number or 90) / 100),
            lambda: _percent(self._report.workload.confidence),
            "For the attempts needed to get one correct answer. In percent.",
            low=1,
            high=99.9999,
        )

    def _reading(self) -> None:
        """The settings that can be typed. The reading bar has those that the table gives a choice of."""

        def is_board() -> bool:
            return not self._columns.roles.is_run

        def show_source(document: Document, index: int) -> Document:
            self._source = index
            self.show_report()
            return document

        def sources() -> tuple[list[tuple[str, int]], int]:
            return [(name, index) for index, name in enumerate(self._report.catalog.labels)], self._source

        marks: list[tuple[str, str | None]] = [
            ("as the figures show", None),
            ("point: 1,234.5", "."),
            ("comma: 1.234,5", ","),
        ]
        self._section("How the table is read")
        self._pick("Source", show_source, sources, lambda: len(self._report.sources) > 1)
        self._number(
            "Tasks in a run",
            lambda d, number: d.with_sheet(self._source, tasks=number),
            lambda: _count(self._columns.sheet.tasks),
            "Divides a total cost, and sets how sure each rate is.",
            is_board,
            low=1,
            hint="as the table says",
        )
        self._number(
            "A perfect score is",
            lambda d, number: d.with_sheet(self._source, rate_out_of=number),
            lambda: _count(self._columns.sheet.rate_out_of),
            "1 for fractions, 100 for percentages, 20 for a mark out of 20.",
            low=1,
            hint="as the table says",
        )
        self._pick(
            "Decimal mark",
            lambda d, mark: d.with_sheet(self._source, decimal_mark=mark),
            lambda: (marks, self._columns.sheet.decimal_mark),
        )

    def _runs(self) -> None:
        def is_run() -> bool:
            return self._columns.roles.is_run

        def has_tokens() -> bool:
            return self._columns.splits_tokens

        self._section("Attempts and tokens", lambda: is_run() or has_tokens())
        self._number(
            "A pass takes",
            lambda d, number: d.with_logs(pass_mark=number / 100 if number else None),
            lambda: _percent(self._report.document.logs.pass_mark or 1),
            "The share of full credit that counts as a pass. In percent.",
            is_run,
            low=1,
            high=100,
        )
        reprice = QCheckBox("Reprice tokens at today's list prices")
        reprice.clicked.connect(lambda on: self._store.change("Reprice", lambda d: d.with_logs(reprice=on)))
        self._add("", reprice, lambda: reprice.setChecked(bool(self._report.document.logs.reprice)), has_tokens)
        self._buttons({"Token prices…": "prices", "Chains…": "chains"}, lambda: is_run() or has_tokens())

    def _buttons(self, views: dict[str, str], applies: Callable[[], object] = lambda: True) -> None:
        buttons = QWidget()
        layout = QHBoxLayout(buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        for title, view in views.items():
            button = QPushButton(title)
            button.clicked.connect(lambda _=False, view=view: self.view_wanted.emit(view))
            layout.addWidget(button)
        self._add("", buttons, lambda: None, applies)
