"""Reading articles whole."""

from collections.abc import Collection

from reader.library.service import Service
from reader.model.details import ArticleDetail, Content
from reader.storage import details


class Details(Service):
    def of(self, article_id: int) -> ArticleDetail | None:
        """All that the article pane shows. None if the article is gone."""
        with self._db.reading():
            return details.detail(article_id)

    def contents(self, ids: Collection[int]) -> dict[int, Content]:
        """What the feeds sent for these articles."""
        with self._db.reading():
            return details.contents(ids)
