"""Sentences with links in them, and the banner that shows errors and offers without a dialog."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton

from percorrect.ui.controls import theme

Link = tuple[str, Callable[[], object]]
Sentence = tuple[str, Sequence[Link]]


class LinkLabel(QLabel):
    """Sentences, each followed by its links, which the Tab key reaches."""

    def __init__(self) -> None:
        super().__init__()
        self.sentences: Sequence[Sentence] = ()
        self.links: list[Link] = []
        self.setWordWrap(True)
        self.setTextFormat(Qt.TextFormat.RichText)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Queued, since a link's action may replace this very label.
        self.linkActivated.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def say(self, sentences: Sequence[Sentence], between: str = " ") -> None:
        """Show these, with some markup between them."""
        self.sentences, self.links, parts = sentences, [], []
        style = f"color: {theme.colours['accent'].name()}; text-decoration: none; white-space: pre"
        for text, links in sentences:
            anchors = (
                f'<a href="{len(self.links) + n}" style="{style}">{html.escape(link[0])}</a>'
                for n, link in enumerate(links)
            )
            parts.append(f"{html.escape(text)} {' &nbsp;|&nbsp; '.join(anchors)}".strip())
            self.links += links
        self.setText(between.join(parts))

    def _follow(self, number: str) -> None:
        if int(number) < len(self.links):
            self.links[int(number)][1]()


class Banner(QFrame):
    """One message at the foot of the window, where it moves nothing, until it is answered, dismissed or replaced."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.label = LinkLabel()
        self.label.setAccessibleName("Message")
        self.text = ""
        self._lasting = False
        close = QToolButton()
        close.setText("✕")
        close.setAccessibleName("Dismiss the message")
        close.clicked.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 2, 10, 2)
        layout.addWidget(self.label, 1)
        layout.addWidget(close)
        self.hide()

    def offer(self, text: str, *links: Link, lasting: bool = False, error: bool = False) -> None:
        """Show a message. Unless `lasting`, the next change to the document takes it away."""

        def answer(run: Callable[[], object]) -> None:
            self.hide()
            run()

        self.text, self._lasting = text, lasting
        self.label.say([(text, [(title, partial(answer, run)) for title, run in links])])
        self.setProperty("error", error)
        self.style().polish(self)
        self.show()

    def complain(self, text: str) -> None:
        """Show what went wrong."""
        self.offer(text, error=True)

    def expire(self) -> None:
        """Take away a message that a change has made old."""
        if not self._lasting:
            self.hide()
