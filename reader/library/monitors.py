"""Saving monitoring feeds."""

from dataclasses import replace

from reader.library.service import Service, clean_name
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Monitor
from reader.storage import catalog, search


def checked_monitor(known: Catalog, monitor: Monitor) -> Monitor:
    name, query = clean_name(monitor.name), monitor.query.strip()
    if not search.has_terms(query):
        raise WinnowError(Message("A monitoring feed needs words to search for."))
    if any(other.name == name and other.id != monitor.id for other in known.monitors.values()):
        raise WinnowError(Message("A monitoring feed named “{name}” already exists.", name=name))
    return Monitor(monitor.id, name, query)


class Monitors(Service):
    """Adding and editing monitoring feeds."""

    def save(self, monitor: Monitor) -> Change:
        done = self._restructure(lambda known: catalog.save_monitor(checked_monitor(known, monitor)))
        return replace(done.change, id=done.result)
