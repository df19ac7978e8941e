"""The menus of the reading bar: each reading's options, the tokens of a task, and the currency."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from percorrect.catalog.estimates import PRESETS
from percorrect.core.currencies import CODES
from percorrect.core.figures import shorten
from percorrect.core.roles import Role
from percorrect.document.value import Document
from percorrect.document.workload import Tokens
from percorrect.edits.terms import NeedsRate
from percorrect.edits.typed import checked_tokens
from percorrect.interpret.readings import Answer, Entry, Option, Reading, Topic
from percorrect.report import readings, wording
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import add_heading, add_item
from percorrect.ui.panels import money
from percorrect.ui.state.store import Store

# A source's index and a column's id, or None to stop pointing.
Pointer = Callable[[tuple[int, int] | None], None]
_OTHER_USES = {
    Role.IGNORE: "Do not use {}",
    Role.PRICE: "{} prices tokens",
    Role.OUTCOME: "{}, for single attempts",
    Role.CORRECT: "{}, as a count",
}
_USUAL_USE = {Topic.OUTCOME: Role.OUTCOME}


class ReadingMenus:
    """Fills menus from the store's report. `point` highlights a column while its part is open."""

    def __init__(self, store: Store, parent: QWidget, point: Pointer, show: Callable[[str], None]) -> None:
        self._store, self._parent, self._point, self._show = store, parent, point, show

    def one(self, reading: Reading, menu: QMenu) -> None:
        """A reading's options, the one in use ticked."""
        self._highlight(
            menu,
            reading.source,
            reading.column if reading.column is not None else reading.taken and reading.taken.column,
        )
        if reading.topic is Topic.TOKENS:
            self.tokens(menu)
            options = [option for option in reading.options if option.kind is not Answer.TOKENS]
            if options:
                add_heading(menu, "Or the cost is in")
        else:
            options = list(reading.options)
        if reading.topic is Topic.CURRENCY and not reading.is_question:
            add_heading(menu, "Relabels only. To convert, see Your terms > Currency")
        for option in options:
            item = add_item(
                menu,
                _label(reading, option),
                partial(self._choose, reading, option),
                option is reading.taken and not reading.is_question,
            )
            if reading.source is not None and option.column is not None:
                item.hovered.connect(partial(self._point, (reading.source, option.column)))
        if reading.entry:
            add_item(menu, "Type a number…", partial(self._ask, reading, reading.entry))
        if reading.topic is Topic.BENCHMARK and len(options) > 1:
            add_item(menu, "Mix them…", partial(self._show, "mix"))
        if reading.topic is Topic.UNIT:
            for counted in self._of(Topic.TASKS, reading.source):
                menu.addSeparator()
                add_item(
                    menu, f"{readings.title(counted)}…", partial(self._ask, counted, counted.entry)
                ) if counted.entry else None
        if menu.isEmpty():
            menu.addAction("No other column can be that").setEnabled(False)

    def everything(self, menu: QMenu) -> None:
        """A submenu for each reading, source by source."""
        report = self._store.report
        for source in (*range(len(report.sources)), None):
            own = [
                reading
                for reading in report.analysis.readings
                if reading.source == source and (reading.options or reading.entry)
            ]
            if len(report.sources) > 1 and (own or source is not None):
                add_heading(menu, "All sources" if source is None else report.catalog.labels[source])
            for reading in own:
                said = f": {shorten(readings.chosen(report, reading), 40)}" if reading.taken else ""
                self._submenu(menu, f"{readings.title(reading)}{said}", partial(self.one, reading))
            if source is not None and len(report.sources) > 1:
                add_item(
                    menu,
                    "Remove this source",
                    partial(self._store.change, "Remove source", partial(Document.without_source, source=source)),
                )

    def tokens(self, menu: QMenu) -> None:
        """Plain presets for the tokens of a task, and a way to type others."""
        current = self._store.document.workload.tokens
        for name, tokens in PRESETS.items():
            text = f"{wording.message('presets', name)}: {tokens.input:,.0f} in, {tokens.output:,.0f} out"
            add_item(menu, text, partial(self._set_tokens, tokens), tokens == current)
        add_item(menu, "Type my own…", self._ask_tokens, current is not None and current not in PRESETS.values())
        if current:
            add_item(menu, "No estimates", partial(self._set_tokens, None))

    def currency(self, menu: QMenu) -> None:
        """What the table's amounts are in, what to report in, and the rates between."""
        report = self._store.report
        for reading in report.analysis.readings:
            if reading.topic in (Topic.CURRENCY, Topic.EXCHANGE):
                about = f"{readings.title(reading)}: {readings.chosen(report, reading)}"
                self._submenu(menu, about, partial(self.one, reading))
        add_heading(menu, "Report in")
        for code in dict.fromkeys([report.currency, *report.document.terms.exchange, *CODES[:5]]):
            add_item(menu, code, partial(money.report_in, self._parent, self._store, code), code == report.currency)
        others = menu.addMenu("Another")
        for code in sorted(CODES[5:]):
            add_item(others, code, partial(money.report_in, self._parent, self._store, code))

    def enter(self, reading: Reading, entry: Entry, number: float | None) -> None:
        """Answer with a number."""
        if number:
            self._store.change(readings.title(reading), lambda document: entry.change(document, number))

    def _of(self, topic: Topic, source: int | None) -> list[Reading]:
        return [own for own in self._store.report.analysis.readings if own.topic is topic and own.source == source]

    def _submenu(self, menu: QMenu, title: str, fill: Callable[[QMenu], object]) -> None:
        submenu = menu.addMenu(title.replace("&", "&&"))

        def refill() -> None:
            submenu.clear()
            fill(submenu)

        submenu.aboutToShow.connect(refill)

    def _highlight(self, menu: QMenu, source: int | None, column: object) -> None:
        if source is not None and isinstance(column, int):
            self._point((source, column))
            menu.aboutToHide.connect(partial(self._point, None))

    def _choose(self, reading: Reading, option: Option) -> None:
        self._store.change(readings.title(reading), option.change)

    def _ask(self, reading: Reading, entry: Entry) -> None:
        if entry.kind is Answer.EXCHANGE:
            money.ask_rate(self._parent, NeedsRate(*entry.about), partial(self.enter, reading, entry))
        else:
            prompts.ask_number(
                self._parent,
                readings.title(reading),
                f"{readings.title(reading)}:",
                partial(self.enter, reading, entry),
            )

    def _set_tokens(self, tokens: Tokens | None) -> None:
        self._store.change("Tokens", lambda document: document.with_workload(tokens=tokens))

    def _ask_tokens(self) -> None:
        def accept(numbers: list[float]) -> None:
            self._set_tokens(checked_tokens(*numbers))

        now = self._store.document.workload.tokens or next(iter(PRESETS.values()))
        fields = {
            "Tokens in": now.input,
            "Tokens out, with any reasoning": now.output,
            "Of those in, cached": now.cached,
        }
        prompts.ask_numbers(self._parent, "Tokens in one task", fields, accept)


def _label(reading: Reading, option: Option) -> str:
    """A column that is offered for another use than the reading's says so."""
    text = wording.answer(option)
    if (
        option.kind is Answer.COLUMN
        and option.about in _OTHER_USES
        and option.about is not _USUAL_USE.get(reading.topic)
    ):
        return _OTHER_USES[option.about].format(f"“{text}”")
    return text
