"""Reading articles whole."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reader.library.service import Service
from reader.library.undo import too_late
from reader.model.changes import NO_CHANGE, Change, Changed, UndoStep
from reader.model.details import ArticleDetail, Content
from reader.storage import details

if TYPE_CHECKING:
    from reader.library import Library


@dataclass(frozen=True)
class KeepFormerVersion(UndoStep):
    """Takes back accepting a publisher's newer text."""

    article_id: int
    former: details.Versions

    def apply(self, library: "Library") -> Change:
        return library.details.keep_former_version(self)


class Details(Service):
    """Whole articles, with their texts and copies."""

    def of(self, article_id: int) -> ArticleDetail | None:
        """All that the article pane shows. None if the article is gone."""
        with self._db.reading():
            return details.detail(article_id)

    def contents(self, ids: Collection[int]) -> dict[int, Content]:
        """What the feeds sent for these articles."""
        with self._db.reading():
            return details.contents(ids)

    def take_newer(self, article_id: int) -> Change:
        """Replace the text that a starred or tagged article kept with its publisher's newer one."""
        with self._db.writing():
            former = details.take_newer(article_id)
        if not former:
            return NO_CHANGE
        return Change(marked=(article_id,), undo=KeepFormerVersion(article_id, former), changed=Changed.CONTENT)

    def keep_former_version(self, step: KeepFormerVersion) -> Change:
        with self._db.writing():
            if not details.restore_versions(step.article_id, step.former):
                raise too_late()
        return Change(marked=(step.article_id,), changed=Changed.CONTENT)

    def as_markdown(self, detail: ArticleDetail, html: str) -> str:
        """An article as a document of its own, with one of its texts."""
        from reader.content.markdown import as_markdown

        return as_markdown(detail.article, html, detail.content.enclosures)
