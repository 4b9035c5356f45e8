"""Filters, rules and monitoring feeds as one JSON file."""

import json
from dataclasses import replace
from typing import TypeVar

from reader.library.automation import check
from reader.library.monitors import checked_monitor
from reader.library.service import Service, clean_name
from reader.library.sources import automation_source, source_name
from reader.messages import Message, WinnowError
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Imported
from reader.model.definitions import Plain, filter_from_plain, only, records, rule_from_plain, to_plain, typed
from reader.model.subscriptions import Monitor, Source, SourceKind
from reader.pipeline.restructuring import restructure
from reader.storage import catalog

FORMAT = 1
MAX_BYTES = 4 << 20
_SECTIONS = ("monitors", "filters", "rules")
_PLACING = ("source", "except")

Automated = TypeVar("Automated", Filter, Rule)


def as_record(known: Catalog, automation: Filter | Rule) -> Plain:
    record = to_plain(automation) | {"source": source_name(known, automation.source)}
    if isinstance(automation, DuplicateFilter):
        excepted = (Source(SourceKind.FEED, id) for id in sorted(automation.except_feeds))
        record["except"] = [source_name(known, source) for source in excepted if known.has(source)]
    return record


class Exchange(Service):
    """Exporting and importing the automation file."""

    def export_file(self) -> bytes:
        """Leaves out the filters and rules of a feed that a server has dropped, which wait for its return."""
        known = self._catalog()
        document = {
            "winnow": FORMAT,
            "monitors": [{"name": monitor.name, "query": monitor.query} for monitor in known.monitors.values()],
            "filters": [as_record(known, filter) for filter in known.filters.values() if known.has(filter.source)],
            "rules": [as_record(known, rule) for rule in known.rules.values() if known.has(rule.source)],
        }
        return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()

    def import_file(self, data: bytes) -> Imported:
        """Add the file's entries that are not there yet. One that cannot be used is named and skipped."""
        document = _read(data)
        return restructure(self._db, self._clock(), lambda _: self._add_all(document), check_new_filters=True).result

    def _add_all(self, document: Plain) -> Imported:
        added, skipped = [], []
        for section, add in zip(_SECTIONS, (self._add_monitor, self._add_filter, self._add_rule), strict=True):
            known = catalog.load()
            for number, record in enumerate(records(document, section), 1):
                try:
                    added.append(add(known, record))
                except WinnowError as error:
                    name = str(record.get("name") or f"{section} #{number}")
                    skipped.append(Message("{name}: {cause}", name=name, cause=error.message))
        return Imported(added.count(True), added.count(False), tuple(skipped))

    def _add_monitor(self, known: Catalog, record: Plain) -> bool:
        only(record, "name", "query")
        monitor = Monitor(0, typed(record, "name", ""), typed(record, "query", ""))
        if any(replace(other, id=0) == monitor for other in known.monitors.values()):
            return False
        known.monitors[catalog.save_monitor(checked_monitor(known, monitor))] = monitor
        return True

    def _add_filter(self, known: Catalog, record: Plain) -> bool:
        filter = _placed(known, filter_from_plain(_definition(record)), record)
        if isinstance(filter, DuplicateFilter):
            excepted = (automation_source(known, str(name)) for name in typed(record, "except", list[str]()))
            filter = replace(filter, except_feeds=frozenset(f.id for s in excepted for f in known.feeds_in(s)))
        if any(replace(other, id=0) == filter for other in known.filters.values()):
            return False
        filter = replace(filter, id=catalog.next_filter_id())
        catalog.save_filter(filter)
        known.filters[filter.id] = filter
        return True

    def _add_rule(self, known: Catalog, record: Plain) -> bool:
        rule = _placed(known, rule_from_plain(_definition(record)), record)
        rule = replace(rule, tag=rule.tag and clean_name(rule.tag))
        if any(replace(other, id=0) == rule for other in known.rules.values()):
            return False
        known.rules[catalog.save_rule(rule)] = rule
        return True


def _definition(record: Plain) -> Plain:
    return {key: value for key, value in record.items() if key not in _PLACING}


def _placed(known: Catalog, automation: Automated, record: Plain) -> Automated:
    check(automation)
    return replace(automation, source=automation_source(known, typed(record, "source", "newsfeed")))


def _read(data: bytes) -> Plain:
    if len(data) > MAX_BYTES:
        raise WinnowError(Message("The file is larger than the limit of {size} MB.", size=MAX_BYTES >> 20))
    if not data.strip():
        raise WinnowError(Message("The file is empty."))
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
        json.dumps(document, ensure_ascii=False).encode()  # an escape can spell half a character
    except json.JSONDecodeError as error:
        message = Message("Line {line} of the file is not valid JSON: {cause}.", line=error.lineno, cause=error.msg)
        raise WinnowError(message) from None
    except UnicodeError:
        raise WinnowError(Message("The file is not UTF-8 text; save it again as UTF-8.")) from None
    except (RecursionError, ValueError):
        document = None
    if not isinstance(document, dict) or "winnow" not in document:
        raise WinnowError(Message("The file does not hold Winnow’s filters and rules."))
    if typed(document, "winnow", FORMAT) > FORMAT:
        raise WinnowError(Message("The file comes from a newer Winnow; upgrade to import it."))
    only(document, "winnow", *_SECTIONS)
    return document


def _without_repeats(pairs: list[tuple[str, object]]) -> Plain:
    plain: Plain = {}
    for key, value in pairs:
        if key in plain:
            raise WinnowError(Message("“{key}” is given twice in one entry.", key=key))
        plain[key] = value
    return plain
