"""Saving monitoring feeds."""

from dataclasses import replace

from reader.library.service import Service, clean_name
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Change, Undo
from reader.model.subscriptions import Monitor, Source, SourceKind
from reader.storage import catalog, search
from reader.storage.judge_queries import JudgeQueries


def checked_monitor(known: Catalog, monitor: Monitor) -> Monitor:
    name, query = clean_name(monitor.name), monitor.query.strip()
    if not search.has_terms(query):
        raise WinnowError(Message("A monitoring feed needs words to search for."))
    if any(other.name == name and other.id != monitor.id for other in known.monitors.values()):
        raise WinnowError(Message("A monitoring feed named “{name}” already exists.", name=name))
    return Monitor(monitor.id, name, query)


class Monitors(Service):
    def save(self, monitor: Monitor) -> Change:
        with self._restructuring() as known:
            source = Source(SourceKind.MONITOR, catalog.save_monitor(checked_monitor(known, monitor)))
            filters = [filter.id for filter in known.filters.values() if filter.source == source]
            hidings = [hiding for id in filters for hiding in JudgeQueries(self._db).hidden_by(id)]
            return replace(self._reviewed(hidings, Undo()), id=source.id, undo=None)
