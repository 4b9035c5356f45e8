"""Sources by name, as the command line and exported files write them."""

from reader.library.subscriptions import feed_at
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.subscriptions import NEWSFEED, Folder, Source, SourceKind
from reader.web.addresses import split_credentials


def source_name(catalog: Catalog, source: Source) -> str:
    match source.kind:
        case SourceKind.FOLDER:
            return "folder:" + "/".join(catalog.path(source.id))
        case SourceKind.FEED:
            return f"feed:{catalog.feeds[source.id].url}"
        case SourceKind.MONITOR:
            return f"monitor:{catalog.monitors[source.id].name}"
        case _:
            return source.kind.value


def _names(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split("/") if name.strip())


def _folder_at(catalog: Catalog, text: str) -> Folder | None:
    """A folder's own name may hold a slash."""
    return next((f for f in catalog.folders.values() if _names("/".join(catalog.path(f.id))) == _names(text)), None)


def folder_path(catalog: Catalog, text: str) -> tuple[str, ...]:
    folder = _folder_at(catalog, text)
    return catalog.path(folder.id) if folder else _names(text)


def named_source(catalog: Catalog, text: str) -> Source:
    kind, _, name = (part.strip() for part in text.partition(":"))
    match kind.lower():
        case SourceKind.NEWSFEED if not name:
            return NEWSFEED
        case SourceKind.FOLDER:
            if folder := _folder_at(catalog, name):
                return folder.source
            raise WinnowError(Message("There is no folder “{name}”.", name=name))
        case SourceKind.FEED:
            if feed := feed_at(catalog, name):
                return feed.source
            raise WinnowError(Message("You do not follow {address}.", address=split_credentials(name)[0]))
        case SourceKind.MONITOR:
            for monitor in catalog.monitors.values():
                if monitor.name == name:
                    return Source(SourceKind.MONITOR, monitor.id)
            raise WinnowError(Message("There is no monitoring feed “{name}”.", name=name))
    raise WinnowError(
        Message("“{text}” is no source; write newsfeed, folder:A/B, feed:URL or monitor:NAME.", text=text)
    )
