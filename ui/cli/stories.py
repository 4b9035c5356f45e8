"""Listing stories."""

from argparse import Namespace
from collections.abc import Iterator

from reader.library import Library
from reader.library.sources import named_source
from reader.messages import tr, trn
from reader.model.articles import Query
from reader.model.stories import Story
from reader.model.subscriptions import NEWSFEED
from ui.cli.arguments import Commands
from ui.cli.articles import PAGE, article_line, article_record
from ui.cli.output import Record, line, print_records


def declare(commands: Commands) -> None:
    parser = commands.add("stories", stories, tr("list the visible articles, folded into stories"))
    parser.add_source()
    parser.add_json()
    parser.add_argument("--top", action="store_true", help=tr("the last 24 hours, the most widely covered first"))


def story_record(story: Story) -> Record:
    return {
        "id": story.id,
        "lead": article_record(story.lead),
        "articles": [article_record(article) for article in story.articles],
        "publishers": story.publishers,
    }


def story_lines(record: Record) -> str:
    """The lead, then the other articles indented."""
    lead = article_line(record["lead"])
    if record["publishers"] > 1:
        lead += "\t" + line(trn("{n} publisher", "{n} publishers", record["publishers"]))
    others = (article_line(article) for article in record["articles"] if article != record["lead"])
    return "\n  ".join([lead, *others])


def stories(library: Library, options: Namespace) -> None:
    source = named_source(library.catalog(), options.source)
    query = Query(None if source == NEWSFEED and not options.top else source)

    def all_pages() -> Iterator[Story]:
        page = library.stories.page(query, None, PAGE)
        yield from page
        while len(page) == PAGE:
            page = library.stories.page(query, page[-1].place, PAGE)
            yield from page

    found = library.stories.top(query=query) if options.top else all_pages()
    print_records(options, map(story_record, found), story_lines)
