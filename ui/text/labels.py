"""Names for the library's values, shared by the window and the command line."""

from reader.messages import tr, trn
from reader.model.automation import ContentFilter, DuplicateFilter, Filter, Group, Method, Precision, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Imported, Refreshed
from reader.model.subscriptions import DAY, HOUR, Source, SourceKind

WEEK = 7 * DAY
MONTH = 30 * DAY


def method_label(method: Method) -> str:
    return {
        Method.URL: tr("Same URL"),
        Method.TITLE: tr("Same title"),
        Method.SIMILAR: tr("Near-identical titles"),
        Method.STORY: tr("Same story"),
    }[method]


def precision_label(precision: Precision) -> str:
    return {Precision.LOOSE: tr("Loose"), Precision.MODERATE: tr("Moderate"), Precision.STRICT: tr("Strict")}[precision]


def duration_label(seconds: int) -> str:
    if seconds % (365 * DAY) == 0:
        return trn("{n} year", "{n} years", seconds // (365 * DAY))
    if seconds % MONTH == 0:
        return trn("{n} month", "{n} months", seconds // MONTH)
    if seconds % WEEK == 0:
        return trn("{n} week", "{n} weeks", seconds // WEEK)
    if seconds % DAY == 0:
        return trn("{n} day", "{n} days", seconds // DAY)
    if seconds % HOUR == 0:
        return trn("{n} hour", "{n} hours", seconds // HOUR)
    return trn("{n} minute", "{n} minutes", seconds // 60)


def source_label(catalog: Catalog, source: Source) -> str:
    if not catalog.has(source):
        return ""
    match source.kind:
        case SourceKind.FEED:
            return catalog.feeds[source.id].title
        case SourceKind.FOLDER:
            return catalog.folders[source.id].name
        case SourceKind.MONITOR:
            return catalog.monitors[source.id].name
        case SourceKind.TAG:
            return catalog.tags[source.id].name
        case SourceKind.ACCOUNT:
            return catalog.accounts[source.id].name
        case SourceKind.TODAY:
            return tr("Today")
        case SourceKind.UNREAD:
            return tr("Unread")
        case SourceKind.STARRED:
            return tr("Starred")
        case SourceKind.NEWSFEED:
            return tr("Newsfeed")
        case SourceKind.TOP:
            return tr("Top stories")
        case SourceKind.RECENT:
            return tr("Recently read")


def conditions_label(group: Group) -> str:
    parts = (f"({conditions_label(m)})" if isinstance(m, Group) else str(m.describe()) for m in group.members)
    return f" {tr('and') if group.needs_all else tr('or')} ".join(parts)


def effect_label(automation: Filter | Rule) -> str:
    """A filter's method, or a rule's actions."""
    if isinstance(automation, DuplicateFilter):
        precision = f", {precision_label(automation.precision).lower()}" if automation.method.has_precision else ""
        return method_label(automation.method) + precision
    if isinstance(automation, ContentFilter):
        return tr("Keep only matching") if automation.keep else tr("Remove matching")
    actions = [
        (automation.mark_read, tr("Mark as read")),
        (automation.star, tr("Star")),
        (bool(automation.tag), tr("Tag “{name}”", name=automation.tag)),
        (automation.notify, tr("Notify")),
    ]
    return ", ".join(label for chosen, label in actions if chosen)


def name_of(catalog: Catalog, automation: Filter | Rule) -> str:
    """Its own name, or one made from what it does."""
    if automation.name:
        return automation.name
    if isinstance(automation, DuplicateFilter):
        return tr("Duplicates in {source}", source=source_label(catalog, automation.source))
    return conditions_label(automation.conditions)


def refresh_summary(result: Refreshed) -> str:
    parts = [trn("{n} new", "{n} new", result.new) if result.new else tr("No new articles")]
    if result.duplicates:
        parts.append(trn("{n} duplicate removed", "{n} duplicates removed", result.duplicates))
    if result.filtered:
        parts.append(trn("{n} filtered out", "{n} filtered out", result.filtered))
    return ", ".join(parts)


def effect_summary(hidden: int, released: int) -> str:
    parts = [
        (hidden, trn("{n} article hidden", "{n} articles hidden", hidden)),
        (released, trn("{n} article released", "{n} articles released", released)),
    ]
    return ", ".join(text for count, text in parts if count)


def import_summary(result: Imported) -> str:
    parts = [trn("{n} added", "{n} added", result.added)]
    if result.already_there:
        parts.append(trn("{n} already there", "{n} already there", result.already_there))
    if result.skipped:
        parts.append(trn("{n} skipped", "{n} skipped", len(result.skipped)))
    return ", ".join(parts)
