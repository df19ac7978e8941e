"""Working a window as a person does, with real key and mouse events."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
)

from percorrect.ui.controls.bars import LinkLabel

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    # small wins below $0.40, large from there to $4.40, and huge above.
    BOARD = (
        "Model\tAccuracy\tTotal cost\tTasks\tVendor\n"
        "huge\t90%\t$200\t200\tNorth\nlarge\t80%\t$80\t200\tNorth\nsmall\t50%\t$20\t200\tSouth\n"
        "poor\t40%\t$160\t200\tSouth\nunmetered\t70%\t\t200\tSouth\n"
    )

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.monkeypatch = qtbot, window, monkeypatch
        window.showNormal()
        window.resize(1280, 720)
        qtbot.waitUntil(lambda: "controller" in window.__dict__, timeout=30_000)
        self.controller = window.controller
        self.store, self.workspace, self.sheets = (
            getattr(self.controller, n) for n in ("store", "workspace", "sheets")
        )
        self.top, self.charts = self.workspace.top, self.workspace.charts
        self.words = self.top.words
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def settle(self):
        """Let background work land and the window paint."""
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(lane.busy for lane in self.controller.lanes()), timeout=30_000)
        QApplication.processEvents()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def type(self, text):
        for character in text:
            if character in "\t\n":
                self.press("Tab" if character == "\t" else "Return")
            else:
                key = ord(character.upper()) if character.isascii() else 0
                QApplication.sendEvent(
                    QApplication.focusWidget(), QKeyEvent(QEvent.Type.KeyPress, key, NO_KEY, character)
                )

    def enter(self, box, text):
        box.setFocus()
        box.selectAll()
        self.type(text + "\n")

    def paste(self, text="", html=""):
        mime = QMimeData()
        if text:
            mime.setText(text)
        if html:
            mime.setHtml(html)
        QApplication.clipboard().setMimeData(mime)
        self.press("Ctrl+V")

    def drag(self, *amounts, release=True):
        slider = self.top.slider
        points = [QPoint(round(slider.x_of(amount)), 12) for amount in amounts]
        QTest.mousePress(slider, LEFT, NO_KEY, points[0])
        for point in points:
            QTest.mouseMove(slider, point)
            QApplication.processEvents()
        if release:
            QTest.mouseRelease(slider, LEFT, NO_KEY, points[-1])

    def column(self, title):
        return [heading.title for heading in self.sheets.view.sheet.headings].index(title)

    def cells(self, title):
        """A column as shown, without the blank last row."""
        model = self.sheets.view.sheet
        rows = len(model.order) if model is self.sheets.ranking_model else model.rowCount() - 1
        return [model.index(row, self.column(title)).data() for row in range(rows)]

    def index(self, row, title):
        row = self.cells("Model").index(row) if isinstance(row, str) else row
        return self.sheets.view.sheet.index(row, self.column(title))

    def click(self, row, title="Model", modifier=NO_KEY):
        view, index = self.sheets.view, self.index(row, title)
        view.scrollTo(index)
        view.setFocus()
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())
        QApplication.processEvents()

    def click_header(self, title):
        header, column = self.sheets.view.header, self.column(title)
        at = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 10)
        QTest.mouseClick(header.viewport(), LEFT, NO_KEY, at)
        QApplication.processEvents()

    def context_menu(self, row, title="Model"):
        self.click(row, title)
        view = self.sheets.view
        at = view.visualRect(view.currentIndex()).center()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.viewport().mapToGlobal(at))
        QApplication.sendEvent(view.viewport(), event)

    def choose(self, title):
        """Pick an item of the open menu or of one of its submenus."""
        menu = QApplication.activePopupWidget()
        items = [item for each in (menu, *menu.findChildren(QMenu)) for item in each.actions()]
        next(item for item in items if item.text().replace("&", "") == title).trigger()
        menu.close()
        self.settle()
        if not QApplication.activeModalWidget():
            self.activate()

    def _labels(self):
        return [label for label in self.window.findChildren(LinkLabel) if label.isVisible()]

    def said(self):
        """What the banner, the notes and the reading bar show."""
        in_bar = [part.text() for part in self.workspace.bar.findChildren(QLabel) if part.isVisible()]
        return " ".join([*(text for label in self._labels() for text, _ in label.sentences), *in_bar])

    def parts(self):
        """The reading bar's buttons, by their words."""
        buttons = [own for own in self.workspace.bar.findChildren(QAbstractButton) if own.isVisible()]
        return {getattr(own, "words", own.text()): own for own in buttons}

    def click_part(self, words, item=None):
        """Click a part of the reading bar, and then an item of its menu."""
        QTest.mouseClick(self.parts()[words], LEFT)
        if item:
            self.choose(item)
        self.settle()

    def answer(self, *texts):
        """Fill in the open dialog, and accept it."""
        dialog = next(own for own in self.window.findChildren(QDialog) if own.isVisible())
        for box, text in zip(dialog.findChildren(QLineEdit), texts, strict=False):
            box.setText(text)
        dialog.findChild(QDialogButtonBox).accepted.emit()
        self.settle()
        self.activate()

    def follow(self, title):
        """Click a link in the banner or the notes."""
        found = [(label, n) for label in self._labels() for n, link in enumerate(label.links) if link[0] == title]
        found[0][0].linkActivated.emit(str(found[0][1]))
        self.settle()

    def will_save_to(self, path):
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))

    def will_open(self, *paths):
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path) for path in paths], ""))

    @property
    def ranked(self):
        report = self.store.report
        return report.candidates.names[report.ranking.order].tolist()

    @property
    def cursor(self):
        """The model and the column that the cursor is on."""
        view = self.sheets.view
        name = view.sheet.index(view.currentIndex().row(), view.sheet.name_column).data()
        return name, view.sheet.headings[view.currentIndex().column()].title
