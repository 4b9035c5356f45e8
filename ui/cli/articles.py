"""Listing and marking articles."""

from argparse import Namespace
from collections.abc import Iterator

from reader.library import Library
from reader.library.sources import named_source
from reader.messages import tr
from reader.model.articles import Article, Query
from reader.model.days import iso
from reader.model.subscriptions import NEWSFEED
from ui.cli.arguments import Commands, id_number, text
from ui.cli.output import Record, line, print_records

PAGE = 20_000


def declare(commands: Commands) -> None:
    parser = commands.add("articles", articles, tr("list the visible articles"))
    parser.add_source()
    parser.add_json()
    parser.add_argument("--search", type=text, default="", metavar="QUERY")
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


def articles(library: Library, options: Namespace) -> None:
    source = named_source(library.catalog(), options.source)
    query = Query(None if source == NEWSFEED else source, options.search)

    def all_pages() -> Iterator[Article]:
        page = library.articles.page(query, None, PAGE)
        yield from page
        while len(page) == PAGE:
            page = library.articles.page(query, page[-1].place, PAGE)
            yield from page

    print_records(options, map(article_record, all_pages()), article_line)


def mark(library: Library, options: Namespace) -> None:
    library.articles.require(options.ids)
    if options.state in ("read", "unread"):
        library.articles.set_read(options.ids, options.state == "read")
    else:
        library.articles.set_starred(options.ids, options.state == "star")
