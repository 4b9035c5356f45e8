"""What only the main window's article pane has: commands with keys and menu items, and the open story."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from reader.messages import tr
from ui.article_view.pane import ArticlePane
from ui.state.app_state import AppState
from ui.window.actions import Actions, Standard, command
from ui.window.menus import Group


class ArticleCommands(QObject):
    """The main window's commands on the open article."""

    def __init__(self, pane: ArticlePane, state: AppState, actions: Actions) -> None:
        super().__init__(pane)
        self._pane = pane
        self._actions = actions
        actions.register(self)
        pane.share_menu = actions.fill(QMenu(pane), "copy_link", "email", "", "save_pdf", "save_markdown", "print")
        state.open_story.changed.connect(lambda: pane.show_story(state.open_story.story))
        pane.shown.connect(self._follow_article)
        self._follow_article()

    def _follow_article(self) -> None:
        detail = self._pane.detail
        self._actions.enable(bool(detail), "find", "save_pdf", "save_markdown", "print")
        self._actions.enable(bool(detail and detail.article.url), "full_text", "email")

    @command("find", Group.EDIT_FIND, lambda: tr("Find in article"), Standard.Find)
    def _find(self) -> None:
        self._pane.reader.find_bar.enter()

    @command("zoom_in", Group.VIEW_ZOOM, lambda: tr("Zoom in"), Standard.ZoomIn)
    def _zoom_in(self) -> None:
        self._pane.reader.browser.zoom(1)

    @command("zoom_out", Group.VIEW_ZOOM, lambda: tr("Zoom out"), Standard.ZoomOut)
    def _zoom_out(self) -> None:
        self._pane.reader.browser.zoom(-1)

    @command("zoom_reset", Group.VIEW_ZOOM, lambda: tr("Actual size"), "Ctrl+0")
    def _zoom_reset(self) -> None:
        self._pane.reader.browser.zoom(0)

    @command("full_text", Group.ARTICLE_OPEN, lambda: tr("Full text"), "F")
    def _full_text(self) -> None:
        self._pane.reader.full_text.click()

    @command("email", Group.ARTICLE_OPEN, lambda: tr("Email link"))
    def _email(self) -> None:
        self._pane.reader.sharing().email()

    @command("save_pdf", Group.FILE_ARTICLE, lambda: tr("Save as PDF…"))
    def _save_pdf(self) -> None:
        self._pane.reader.sharing().save_pdf()

    @command("save_markdown", Group.FILE_ARTICLE, lambda: tr("Save as Markdown…"))
    def _save_markdown(self) -> None:
        self._pane.reader.sharing().save_markdown()

    @command("print", Group.FILE_ARTICLE, lambda: tr("Print…"), Standard.Print)
    def _print(self) -> None:
        self._pane.reader.sharing().print()
