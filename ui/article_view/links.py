"""Links in the article pane: those that leave it for another program, and those that act within it."""

from enum import StrEnum
from html import escape
from urllib.parse import quote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from reader.model.articles import Article
from reader.model.details import APPLICATION_SCHEMES


class Action(StrEnum):
    """The scheme of a link that the pane handles; its path is a number. Sanitising lets none of them through."""

    SHOW_ARTICLE = "article"
    NOT_DUPLICATE = "not-duplicate"
    SHOW_INSTEAD = "show-instead"
    LIST_COPIES = "list-copies"
    SWITCH_VERSION = "switch-version"
    TAKE_NEWER = "take-newer"
    TOGGLE_SECTION = "toggle-section"
    SHOW_REST = "show-rest"
    DOWNLOAD = "download"


def link(url: str, text: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)


def action_link(action: Action, number: int, text: str) -> str:
    return link(f"{action}:{number}", text)


def is_external(url: str | QUrl) -> bool:
    """Whether a link may be handed to another program. Other schemes could run one or show a local file."""
    return QUrl(url).scheme() in ("http", "https", *APPLICATION_SCHEMES)


def open_link(url: str | QUrl) -> None:
    if is_external(url):
        QDesktopServices.openUrl(QUrl(url))


def email_link(article: Article) -> None:
    """Begin a message in the user's mail program."""
    subject, body = (quote(text, safe="", errors="replace") for text in (article.title, article.url))
    open_link(QUrl.fromEncoded(f"mailto:?subject={subject}&body={body}".encode()))
