"""Commands whose handlers do not declare them yet."""

from reader.messages import tr
from ui.window.actions import Command, Standard
from ui.window.menus import Group

COMMANDS = {
    each.name: each
    for each in (
        Command("search", Group.EDIT_FIND, lambda: tr("Search articles"), "/"),
        Command("find", Group.EDIT_FIND, lambda: tr("Find in article"), Standard.Find),
        Command("zoom_in", Group.VIEW_ZOOM, lambda: tr("Zoom in"), Standard.ZoomIn),
        Command("zoom_out", Group.VIEW_ZOOM, lambda: tr("Zoom out"), Standard.ZoomOut),
        Command("zoom_reset", Group.VIEW_ZOOM, lambda: tr("Actual size"), "Ctrl+0"),
        Command("next", Group.GO_ARTICLE, lambda: tr("Next article"), "J"),
        Command("previous", Group.GO_ARTICLE, lambda: tr("Previous article"), "K"),
        Command("next_unread", Group.GO_ARTICLE, lambda: tr("Next unread"), "N"),
        Command("advance", Group.GO_ARTICLE, lambda: tr("Scroll, then next unread"), "Space"),
        Command("toggle_read", Group.ARTICLE_MARK, lambda: tr("Mark as read or unread"), "M"),
        Command("toggle_star", Group.ARTICLE_MARK, lambda: tr("Star or unstar"), "S"),
        Command("tag", Group.ARTICLE_MARK, lambda: tr("Tags…"), "T"),
        Command("open", Group.ARTICLE_OPEN, lambda: tr("Open in browser"), "V"),
        Command("full_text", Group.ARTICLE_OPEN, lambda: tr("Full text"), "F"),
        Command("copy_link", Group.ARTICLE_OPEN, lambda: tr("Copy link"), "Ctrl+Shift+C"),
        Command("mark_all", Group.ARTICLE_MARK_MANY, lambda: tr("Mark all as read"), "Shift+A"),
        Command("mark_above", Group.ARTICLE_MARK_MANY, lambda: tr("Mark above as read")),
        Command("mark_older", Group.ARTICLE_MARK_MANY, lambda: tr("Mark older as read")),
    )
}
SWITCHES = (
    Command("unread_only", Group.VIEW_LIST, lambda: tr("Unread articles only"), "U", checkable=True),
    Command("oldest_first", Group.VIEW_LIST, lambda: tr("Oldest first"), checkable=True),
    Command("compact", Group.VIEW_LAYOUT, lambda: tr("Compact list"), checkable=True),
)
