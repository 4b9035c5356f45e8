"""Filters and their log."""

from argparse import Namespace
from pathlib import Path

from reader.library import Library
from reader.library.exchange import as_record
from reader.library.log import LogQuery
from reader.library.sources import AUTOMATION_FORMS, automation_source
from reader.messages import Message, WinnowError, tr
from reader.model.automation import (
    BY_USER,
    PERIODS,
    Condition,
    ContentFilter,
    DuplicateFilter,
    Filter,
    Group,
    Method,
    Precision,
)
from ui.cli.arguments import Commands, id_number, text
from ui.cli.articles import article_line, article_record
from ui.cli.output import Record, line, print_records, write_output
from ui.text import labels


def declare(commands: Commands) -> None:
    filters = commands.group("filter", tr("add, list or remove filters"))
    parser = filters.add("add", add_filter, tr("add a filter and print its id"))
    parser.add_source(AUTOMATION_FORMS)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--method", choices=[method.value for method in Method])
    kind.add_argument("--remove", type=text, metavar="TEXT", help=tr("hide articles that contain it"))
    kind.add_argument("--keep", type=text, metavar="TEXT", help=tr("hide articles that do not contain it"))
    parser.add_argument("--precision", choices=[precision.value for precision in Precision])
    parser.add_argument("--period", choices=list(PERIODS))
    parser.add_argument("--older", action="store_true", help=tr("also check older articles"))
    filters.add("list", list_filters, tr("list the filters")).add_json()
    parser = filters.add("remove", remove_filter, tr("delete a filter and release what it hid"))
    parser.add_argument("id", type=id_number, metavar="ID")
    parser = commands.add("log", log, tr("list originals with their filtered duplicates"))
    parser.add_json()
    parser.add_argument("--filter", type=id_number, metavar="ID")
    parser.add_argument("--csv", type=Path, metavar="FILE", help=tr("write it to a CSV file instead"))


def add_filter(library: Library, options: Namespace) -> None:
    source = automation_source(library.catalog(), options.source)
    words = options.keep if options.remove is None else options.remove
    filter: Filter
    if words is None:
        method, precision = Method(options.method or Method.URL), Precision(options.precision or Precision.MODERATE)
        filter = DuplicateFilter(
            source=source, method=method, precision=precision, period=PERIODS[options.period or "1d"]
        )
    elif options.precision or options.period:
        raise WinnowError(Message("--precision and --period belong to duplicate filters, not to --remove or --keep."))
    else:
        filter = ContentFilter(source=source, conditions=Group((Condition(value=words),)), keep=options.remove is None)
    print(library.automation.save_filter(filter, options.older).id)


def list_filters(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    today, _ = library.log.counts_today(catalog)
    records = (
        {"id": id} | as_record(catalog, filter) | {"name": labels.name_of(catalog, filter), "removed_today": today[id]}
        for id, filter in catalog.filters.items()
        if catalog.has(filter.source)
    )

    def as_text(record: Record) -> str:
        effect, state = labels.effect_label(catalog.filters[record["id"]]), tr("On") if record["enabled"] else tr("Off")
        return line(record["id"], state, record["source"], effect, record.get("period", ""), record["name"])

    print_records(options, records, as_text)


def remove_filter(library: Library, options: Namespace) -> None:
    library.removal.remove(filters=[options.id])
    library.accounts.send_before_quitting()


def log(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    if options.filter is not None and options.filter not in catalog.filters:
        raise WinnowError(Message("There is no filter {id}.", id=options.filter))
    query = LogQuery(None if options.filter is None else [options.filter])
    names = {id: labels.name_of(catalog, filter) for id, filter in catalog.filters.items()}
    if options.csv:
        write_output(options.csv, library.log.as_csv(query, names))
        return
    records = (
        {
            "filter": None if group.filter_id == BY_USER else group.filter_id,
            "original": group.original and article_record(group.original),
            "duplicates": [article_record(entry.article) | {"reason": str(entry.reason)} for entry in group.entries],
        }
        for group in library.log.groups(query)
    )

    def as_text(record: Record) -> str:
        head = article_line(record["original"]) if record["original"] else line(names[record["filter"]])
        return "\n  ".join([head, *(f"{article_line(c)}\t{line(c['reason'])}" for c in record["duplicates"])])

    print_records(options, records, as_text)
