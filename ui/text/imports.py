"""What an import did, in words."""

from reader.library.imports import ImportedFile
from reader.messages import tr
from ui.text.labels import import_summary


def file_summary(result: ImportedFile) -> str:
    feeds, articles = (import_summary(part) if part else "" for part in result)
    if feeds and articles:
        return tr("Feeds: {feeds}. Articles: {articles}.", feeds=feeds, articles=articles)
    return feeds or tr("Articles: {articles}.", articles=articles)
