"""Importing whatever another reader exports: subscriptions, starred articles, or a ZIP of both."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from reader.messages import Message
from reader.model.changes import Imported
from reader.model.subscriptions import Outline

if TYPE_CHECKING:
    from reader.library import Library


class ImportedFile(NamedTuple):
    """What an import brought. None stands for a kind that the file did not hold."""

    feeds: Imported | None
    articles: Imported | None

    @property
    def skipped(self) -> tuple[Message, ...]:
        return tuple(message for part in (self.feeds, self.articles) if part for message in part.skipped)


def import_export(library: "Library", data: bytes) -> ImportedFile:
    """Import what another reader exported.

    The whole file is read before anything is stored, and importing it again adds nothing.
    """
    from reader.content.exports import read_export

    export = read_export(data)
    if not export.article_lists:
        return ImportedFile(library.subscriptions.import_outline(_joined(export.outlines, export.skipped)), None)
    feeds = library.subscriptions.import_outline(_joined(export.outlines)) if export.outlines else None
    articles = library.kept.import_lists(export.article_lists, export.outlines)
    return ImportedFile(feeds, replace(articles, skipped=export.skipped))


def _joined(outlines: tuple[Outline, ...], skipped: tuple[Message, ...] = ()) -> Outline:
    return Outline(
        tuple(subscription for outline in outlines for subscription in outline.subscriptions),
        tuple(folder for outline in outlines for folder in outline.folders),
        (*(message for outline in outlines for message in outline.skipped), *skipped),
    )
