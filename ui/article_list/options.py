"""The switches of a list: All or Unread, order, folding and layout. Each source remembers its own."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QActionGroup

from reader.messages import tr
from reader.model.articles import Article, Query
from reader.model.subscriptions import NEWSFEED, SourceKind
from ui.article_list.listing import Listing
from ui.state.preferences import Layout, ListOptions, Preferences, source_key
from ui.window.actions import Actions, command
from ui.window.menus import Group

LAYOUT_COMMANDS = {Layout.LIST: "roomy", Layout.COMPACT: "compact", Layout.CARDS: "cards"}
# Kept articles are there to be read again, and the others choose for themselves.
_WITHOUT_UNREAD_SWITCH = (SourceKind.STARRED, SourceKind.TAG, SourceKind.UNREAD, SourceKind.RECENT, SourceKind.TOP)
_CAPTION_LENGTH = 60


def is_mostly_pictures(articles: Sequence[Article]) -> bool:
    """Whether these are videos or captioned pictures. A podcast is not: its episodes share one picture."""

    def is_visual(article: Article) -> bool:
        return bool(article.duration) or "youtube.com/" in article.url or len(article.snippet) < _CAPTION_LENGTH

    pictures = {article.image for article in articles if article.image and is_visual(article)}
    return len(pictures) >= max(3, 0.8 * len(articles))


class Options(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, actions: Actions) -> None:
        super().__init__()
        self._preferences = preferences
        self._actions = actions
        self.source = NEWSFEED
        self.search = ""
        self.is_everywhere = False  # concerns only a search
        self.shows_hidden = False
        actions.register(self)
        layouts = QActionGroup(self)
        layouts.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name in LAYOUT_COMMANDS.values():
            layouts.addAction(actions[name])

    @property
    def has_unread_switch(self) -> bool:
        return not (self._searches_everything or self.shows_hidden or self.source.kind in _WITHOUT_UNREAD_SWITCH)

    @property
    def can_fold(self) -> bool:
        return not self.shows_hidden and (self._searches_everything or self.source.kind is not SourceKind.RECENT)

    def listing(self) -> Listing:
        chosen = self._chosen
        query = Query(
            None if self._searches_everything else self.source,
            self.search,
            chosen.unread_only and self.has_unread_switch,
            chosen.oldest_first,
            self.shows_hidden,
        )
        folded = self._preferences.fold_searches if self.search else chosen.folded or self.source.kind is SourceKind.TOP
        return Listing(query, folded and self.can_fold)

    def layout_for(self, first_articles: Sequence[Article]) -> Layout:
        """A feed of videos or pictures has cards until the user chooses otherwise."""
        remembered = self._preferences.lists.get(source_key(self.source))
        is_open = self.source.kind is SourceKind.FEED and not (isinstance(remembered, dict) and "layout" in remembered)
        if is_open and self._preferences.remote_images and is_mostly_pictures(first_articles):
            return Layout.CARDS
        return self._chosen.layout

    def show_in_menus(self, layout: Layout) -> None:
        listing, actions = self.listing(), self._actions
        for name, is_on, is_enabled in (
            ("unread_only", listing.query.unread_only, self.has_unread_switch),
            ("oldest_first", listing.is_oldest_first, listing.is_by_date),
            ("folded", listing.folded, self.can_fold and not listing.is_ranked),
            ("show_hidden", self.shows_hidden, True),
            (LAYOUT_COMMANDS[layout], True, True),
        ):
            actions[name].setChecked(is_on)
            actions.enable(is_enabled, name)

    @property
    def _searches_everything(self) -> bool:
        return bool(self.search) and self.is_everywhere

    @property
    def _chosen(self) -> ListOptions:
        return self._preferences.list_options(self.source)

    def _choose(self, **choices: Layout | bool) -> None:
        self._preferences.set_list_options(self.source, **choices)
        self.changed.emit()

    @command("unread_only", Group.VIEW_LIST, lambda: tr("Unread articles only"), "U", checkable=True)
    def set_unread_only(self, on: bool) -> None:
        self._choose(unread_only=on)

    @command("oldest_first", Group.VIEW_LIST, lambda: tr("Oldest first"), checkable=True)
    def _set_oldest_first(self, on: bool) -> None:
        self._choose(oldest_first=on)

    @command("folded", Group.VIEW_LIST, lambda: tr("Fold stories"), "G", checkable=True)
    def _set_folded(self, on: bool) -> None:
        if self.search:
            self._preferences.fold_searches = on
            self.changed.emit()
        else:
            self._choose(folded=on)

    @command("show_hidden", Group.VIEW_LIST, lambda: tr("Hidden articles"), "H", checkable=True)
    def _set_shows_hidden(self, on: bool) -> None:
        self.shows_hidden = on
        self.changed.emit()

    @command("roomy", Group.VIEW_LAYOUT, lambda: tr("List"), checkable=True)
    def _use_list(self, _: bool) -> None:
        self._choose(layout=Layout.LIST)

    @command("compact", Group.VIEW_LAYOUT, lambda: tr("Compact list"), checkable=True)
    def _use_compact(self, on: bool) -> None:
        self._choose(layout=Layout.COMPACT if on else Layout.LIST)

    @command("cards", Group.VIEW_LAYOUT, lambda: tr("Cards"), checkable=True)
    def _use_cards(self, on: bool) -> None:
        self._choose(layout=Layout.CARDS if on else Layout.LIST)
