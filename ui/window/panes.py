"""How the window's width is shared between the sidebar, the list and the article."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from ui.feed_tree.sidebar import Sidebar
from ui.state.preferences import Preferences
from ui.style.layout import row, splitter

NARROW_WINDOW = 1000  # pixels; below this, three panes would leave the article too little
# In a narrow window, the most that each takes of the width.
SIDEBAR_SHARE, LIST_SHARE = 0.22, 0.36


class Panes(QWidget):
    def __init__(
        self, window: QWidget, preferences: Preferences, sidebar: Sidebar, listing: QWidget, article: QWidget
    ) -> None:
        super().__init__(window)
        self._preferences = preferences
        self._sidebar = sidebar
        # From the outside in, since Qt styles a widget's whole contents again each time that it gets a new parent.
        self.pages = QStackedWidget()  # the reader, or a page that covers it
        self._outer = splitter(sidebar, self.pages, QSplitter(self))
        self.reader = QSplitter()
        self.pages.addWidget(self.reader)
        splitter(listing, article, self.reader)
        self.setLayout(row(sidebar.rail, (self._outer, 1), spacing=0))
        self._outer.splitterMoved.connect(lambda width, _: self._remember(0, width))
        self.reader.splitterMoved.connect(lambda width, _: self._remember(1, width))

    def resizeEvent(self, event: QResizeEvent) -> None:
        width, is_narrow = self.width(), self.width() < NARROW_WINDOW
        self._sidebar.set_narrow(is_narrow)
        sidebar, listing = self._chosen_widths()
        if is_narrow:
            sidebar, listing = min(sidebar, int(width * SIDEBAR_SHARE)), min(listing, int(width * LIST_SHARE))
        # The second pane of each splitter takes up whatever these leave.
        self._outer.setSizes([sidebar, 1])
        self.reader.setSizes([listing, 1])

    def _chosen_widths(self) -> list[int]:
        """Where the user dragged the dividers, or else defaults that leave the article about half of the window."""
        widths = self._preferences.pane_widths[:2]
        if [type(width) for width in widths] == [int, int]:
            return widths
        width = self.width()
        return [250, 400] if width < NARROW_WINDOW else [min(250, width * 20 // 100), min(400, width * 32 // 100)]

    def _remember(self, pane: int, width: int) -> None:
        widths = self._chosen_widths()
        widths[pane] = width
        self._preferences.pane_widths = widths
