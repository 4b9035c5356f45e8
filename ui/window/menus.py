"""The menu bar's outline: the menus, and the groups of commands that separators divide them into."""

from enum import Enum, auto

from reader.messages import tr


class Group(Enum):
    FILE_ADD = auto()
    FILE_TRANSFER = auto()
    FILE_ARTICLE = auto()
    FILE_UPKEEP = auto()
    FILE_QUIT = auto()
    EDIT_UNDO = auto()
    EDIT_FIND = auto()
    EDIT_PREFERENCES = auto()
    VIEW_LIST = auto()
    VIEW_LAYOUT = auto()
    VIEW_SIDEBAR = auto()
    VIEW_ZOOM = auto()
    GO_ARTICLE = auto()
    GO_SOURCE = auto()
    FEED_REFRESH = auto()
    FEED_ARRANGE = auto()
    FEED_RANK = auto()
    FEED_DETAILS = auto()
    ARTICLE_MARK = auto()
    ARTICLE_OPEN = auto()
    ARTICLE_STORY = auto()
    ARTICLE_DUPLICATE = auto()
    ARTICLE_MARK_MANY = auto()
    AUTOMATE_PAGES = auto()
    AUTOMATE_ADD = auto()
    AUTOMATE_TRANSFER = auto()
    HELP = auto()


def _starting(prefix: str) -> list[Group]:
    return [group for group in Group if group.name.startswith(prefix)]


ON_ARTICLES = {Group.FILE_ARTICLE, Group.EDIT_FIND, Group.GO_ARTICLE, *_starting("ARTICLE")}


def menus() -> dict[str, list[Group]]:
    return {
        tr("&File"): _starting("FILE"),
        tr("&Edit"): _starting("EDIT"),
        tr("&View"): _starting("VIEW"),
        tr("&Go"): _starting("GO"),
        tr("Fee&ds"): _starting("FEED"),
        tr("A&rticle"): _starting("ARTICLE"),
        tr("&Automate"): _starting("AUTOMATE"),
        tr("&Help"): _starting("HELP"),
    }
