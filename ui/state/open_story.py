"""The story that is open in the article pane."""

from PySide6.QtCore import QObject, Signal

from reader.model.stories import Story


class OpenStory(QObject):
    changed = Signal()  # another story is open, or this one has other members
    separation_requested = Signal(object)  # an Article that is not part of it

    def __init__(self) -> None:
        super().__init__()
        # With the marks that its articles had before it was opened. None while an article is read on its own.
        self.story: Story | None = None

    def show(self, story: Story | None) -> None:
        if story != self.story:
            self.story = story
            self.changed.emit()
