"""The buyer's own words for the Decision page."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from percorrect.core.figures import shorten
from percorrect.document.value import Citation, Cover
from percorrect.report import cover
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import label
from percorrect.ui.state.store import Store


class CoverDialog(QDialog):
    """A box that is left blank shows, faintly, what the page says instead."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Title and sources")
        self._store, said = store, store.document.cover
        boxes = QWidget()
        self._form = QFormLayout(boxes)
        self.title = self._box("Title", said.title, cover.UNTITLED)
        self.prepared_by = self._box("Prepared by", said.prepared_by, "")
        self.sources: dict[str, tuple[QLineEdit, QLineEdit]] = {}
        for name, source in {own.source.name: own for own in store.report.sources}.items():
            given, usual = said.sources.get(name, Citation()), cover.usual_citation(source)
            self._form.addRow(label(f"Source: {shorten(name)}", "muted"))
            self.sources[name] = (
                self._box("Name", given.title, usual.title),
                self._box("Address", given.address, usual.address),
            )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setWidget(boxes)
        layout = QVBoxLayout(self)
        layout.addWidget(scroller)
        layout.addWidget(prompts.ok_and_cancel(self, self._keep))
        self.setMinimumWidth(480)
        self.title.setFocus()

    def _box(self, name: str, text: str, usual: str) -> QLineEdit:
        box = QLineEdit(text, placeholderText=usual)
        box.setAccessibleName(name)
        self._form.addRow(name, box)
        return box

    def _keep(self) -> None:
        typed = {name: Citation(*(box.text().strip() for box in boxes)) for name, boxes in self.sources.items()}
        cited = {name: own for name, own in {**self._store.document.cover.sources, **typed}.items() if any(own)}
        said = Cover(self.title.text().strip(), self.prepared_by.text().strip(), cited)
        self._store.change("Title and sources", lambda document: replace(document, cover=said))
        self.accept()
