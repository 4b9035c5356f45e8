"""Taking commands back."""

from reader.library.service import LibraryContext, Service
from reader.messages import Message, WinnowError
from reader.model.changes import Change, UndoStep


def too_late() -> WinnowError:
    """What a step raises when the things that it would bring back are gone."""
    return WinnowError(Message("This can no longer be undone."))


class Undoing(Service):
    """Applies the undo steps that commands return."""

    def __init__(self, context: LibraryContext) -> None:
        super().__init__(context)
        self._library = context.library

    def apply(self, step: UndoStep, generation: int | None = None) -> Change:
        """Take a command back.

        `generation` is the catalog's at the time of the command: a step from before a restore is refused.
        """
        if generation not in (None, self._catalog().generation):
            raise too_late()
        return step.apply(self._library)
