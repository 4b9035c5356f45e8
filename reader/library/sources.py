"""Sources by name, as the command line and exported files write them."""

from collections.abc import Iterable
from unicodedata import normalize

from reader.library.adding import feed_at
from reader.library.passwords import without_logins
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.subscriptions import Folder, Monitor, Source, SourceKind, Tag
from reader.web.addresses import normalize_address, split_credentials

AUTOMATION_FORMS = ("newsfeed", "folder:A/B", "feed:URL", "monitor:NAME", "account:NAME")
SOURCE_FORMS = (*AUTOMATION_FORMS, "starred", "tag:NAME")


def source_name(catalog: Catalog, source: Source) -> str:
    match source.kind:
        case SourceKind.FOLDER:
            return "folder:" + "/".join(catalog.path(source.id))
        case SourceKind.FEED:
            return f"feed:{catalog.feeds[source.id].url}"
        case SourceKind.MONITOR:
            return f"monitor:{catalog.monitors[source.id].name}"
        case SourceKind.TAG:
            return f"tag:{catalog.tags[source.id].name}"
        case _:
            return source.kind.value


def _names(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split("/") if name.strip())


def _is_same(first: str, second: str) -> bool:
    """macOS writes an accented letter as two characters."""
    return normalize("NFC", first) == normalize("NFC", second)


def _folder_at(catalog: Catalog, text: str) -> Folder | None:
    """The folder with this path. A folder's own name may hold a slash."""
    paths = ((folder, "/".join(_names("/".join(catalog.path(folder.id))))) for folder in catalog.folders.values())
    return next((folder for folder, path in paths if _is_same(path, "/".join(_names(text)))), None)


def folder_path(catalog: Catalog, text: str) -> tuple[str, ...]:
    folder = _folder_at(catalog, text)
    return catalog.path(folder.id) if folder else _names(text)


def _named(kind: SourceKind, among: Iterable[Monitor | Tag], name: str, missing: Message) -> Source:
    for each in among:
        if _is_same(each.name, " ".join(name.split())):
            return Source(kind, each.id)
    raise WinnowError(missing)


def named_source(catalog: Catalog, text: str) -> Source:
    """The source that a text such as “folder:A/B” names."""
    kind, _, name = (part.strip() for part in text.partition(":"))
    match kind.lower():
        case SourceKind.NEWSFEED | SourceKind.STARRED if not name:
            return Source(SourceKind(kind.lower()))
        case SourceKind.FOLDER:
            if folder := _folder_at(catalog, name):
                return folder.source
            raise WinnowError(Message("There is no folder “{name}”.", name=name))
        case SourceKind.FEED:
            if feed := feed_at(catalog, name):
                return feed.source
            address = split_credentials(normalize_address(name))[0]
            raise WinnowError(Message("You do not follow {address}.", address=address))
        case SourceKind.MONITOR:
            missing = Message("There is no monitoring feed “{name}”.", name=name)
            return _named(SourceKind.MONITOR, catalog.monitors.values(), name, missing)
        case SourceKind.TAG:
            return _named(SourceKind.TAG, catalog.tags.values(), name, Message("There is no tag “{name}”.", name=name))
        case "account":
            for account in catalog.accounts.values():
                if account.name == name:
                    return account.source
            raise WinnowError(Message("There is no account “{name}”.", name=name))
    raise WinnowError(
        Message("“{text}” is no source; write {forms}.", text=without_logins(text), forms=", ".join(SOURCE_FORMS))
    )


def automation_source(catalog: Catalog, text: str) -> Source:
    """A source that a filter or rule can work on."""
    source = named_source(catalog, text)
    if source.kind in (SourceKind.STARRED, SourceKind.TAG):
        raise WinnowError(Message("Filters and rules work on the Newsfeed, a folder, a feed or a monitoring feed."))
    return source
