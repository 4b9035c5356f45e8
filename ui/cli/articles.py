"""Listing and marking articles."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from reader.library import Library
from reader.library.sources import named_source
from reader.messages import Message, WinnowError, tr
from reader.model.articles import Article, Place, Query
from reader.model.days import iso
from reader.model.stories import Story
from reader.model.subscriptions import NEWSFEED
from ui.cli.arguments import Commands, id_number, text
from ui.cli.output import Record, line, print_records

if TYPE_CHECKING:
    from reader.model.details import Content

PAGE = 20_000
CONTENTS_AT_ONCE = 500

Listed = TypeVar("Listed", Article, Story)


def declare(commands: Commands) -> None:
    parser = commands.add("articles", articles, tr("list the visible articles"))
    parser.add_source()
    parser.add_json()
    parser.add_argument("--search", type=text, default="", metavar="QUERY")
    parser.add_argument("--content", action="store_true", help=tr("with --json, add each article’s text and files"))
    parser = commands.add("mark", mark, tr("mark articles"))
    parser.add_argument("state", choices=["read", "unread", "star", "unstar"])
    parser.add_argument("ids", type=id_number, nargs="+", metavar="ID")


def article_record(article: Article) -> Record:
    record = {
        "id": article.id,
        "feed": article.feed_url,
        "title": article.title,
        "url": article.url,
        "time": iso(article.time),
        "read": article.read,
        "starred": article.starred,
        "tags": article.tags,
    }
    if copy := article.matched_copy:
        record["matched_copy"] = {"id": copy.id, "title": copy.title, "feed_title": copy.feed_title}
    return record


def article_line(record: Record) -> str:
    state = ("-" if record["read"] else "N") + ("*" if record["starred"] else "")
    cells = [record["id"], record["time"], state, record["title"], record["url"]]
    if copy := record.get("matched_copy"):
        cells.append(tr("matched by its copy “{title}” in {feed}", title=copy["title"], feed=copy["feed_title"]))
    return line(*cells)


def all_pages(read_page: Callable[[Place | None, int], list[Listed]]) -> Iterator[Listed]:
    """A whole list, read a page at a time so that memory stays small."""
    page = read_page(None, PAGE)
    yield from page
    while len(page) == PAGE:
        page = read_page(page[-1].place, PAGE)
        yield from page


def _with_contents(library: Library, listed: Iterator[Article]) -> Iterator[Record]:
    while batch := list(islice(listed, CONTENTS_AT_ONCE)):
        contents = library.details.contents([article.id for article in batch])
        for article in batch:
            if content := contents.get(article.id):  # another process may have purged it
                yield article_record(article) | _content_record(article, content)


def _content_record(article: Article, content: "Content") -> Record:
    return {
        "html": content.html,
        "text": content.text,
        "author": article.author,
        "image": article.image or None,
        "comments": content.comments or None,
        "enclosures": [
            {"url": each.url, "type": each.type, "size": each.size, "title": each.title} for each in content.enclosures
        ],
    }


def articles(library: Library, options: Namespace) -> None:
    if options.content and not options.json:
        raise WinnowError(Message("--content needs --json."))
    source = named_source(library.catalog(), options.source)
    query = Query(None if source == NEWSFEED else source, options.search)
    listed = all_pages(partial(library.articles.page, query))
    records = _with_contents(library, listed) if options.content else map(article_record, listed)
    print_records(options, records, article_line)


def mark(library: Library, options: Namespace) -> None:
    library.articles.require(options.ids)
    if options.state in ("read", "unread"):
        library.articles.set_read(options.ids, options.state == "read")
    else:
        library.articles.set_starred(options.ids, options.state == "star")
    library.accounts.send_before_quitting()
