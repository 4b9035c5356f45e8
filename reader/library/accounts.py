"""Adding, changing and removing accounts on sync servers, and sending changes to them between refreshes."""

import time
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple

from reader.library import passwords
from reader.library.account_rules import refuse, why_not_give
from reader.library.passwords import Login
from reader.library.removal import with_contents
from reader.library.service import Service, clean_name, require
from reader.messages import Message, WinnowError
from reader.model.accounts import Account
from reader.model.catalog import Catalog
from reader.model.changes import Change, Changed, Position
from reader.model.subscriptions import Folder, Source, SourceKind
from reader.storage import accounts, catalog, hidden_marks, outbox, remote_feeds, removal
from reader.web.addresses import host_of, normalize_address, origin_of, split_credentials

if TYPE_CHECKING:
    from reader.web.client import Web

QUIT_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class ServerLogin:
    """What the user gives for an account. With a file, only its path is stored."""

    address: str
    username: str
    password: str = field(default="", repr=False)
    password_file: Path | None = None


class Unsent(NamedTuple):
    """What an account's server has yet to learn."""

    marks: int  # in the outbox
    has_hidings: bool  # articles were hidden or released
    has_tree_changes: bool
    has_unsubscriptions: bool


class Accounts(Service):
    def add(self, name: str, login: ServerLogin, marks_hidden_read: bool = True) -> Change:
        """Find the server's API and log in there. Without a name, the account takes the host's."""
        name = clean_name(name.strip() or host_of(normalize_address(login.address)))
        _check_name(self._catalog(), name)
        account = self._verified(Account(0, 0, name, "", "", marks_hidden_read=marks_hidden_read), login)
        try:
            with self._db.writing():
                _check_name(known := catalog.load(), name)
                _check_not_added(known, account)
                folder_id = catalog.add_folder(name, None, catalog.next_position())
                return Change(id=accounts.add(replace(account, folder_id=folder_id)), changed=Changed.CATALOG)
        except WinnowError:
            passwords.forget(self._directory, [_keyring_entry(account)])
            raise

    def set_login(self, account_id: int, login: ServerLogin) -> Change:
        """Change the password, or follow a server to a new address. Without a password, the stored one is tried."""
        from reader.accounts.greader.password import password_of

        old = _account(self._catalog(), account_id)
        if not login.password and not login.password_file:
            if origin_of(normalize_address(login.address)) != origin_of(old.url):
                raise WinnowError(Message("Enter the password for the new address."))
            login = replace(login, password=password_of(old))
        new = self._verified(old, login)
        with self._db.writing():
            accounts.save_login(new)
        passwords.forget(self._directory, [_keyring_entry(old)])
        return Change(changed=Changed.CATALOG)

    def set_marks_hidden_read(self, account_id: int, marks: bool) -> Change:
        with self._db.writing():
            accounts.set_marks_hidden_read(account_id, marks)
        return Change(changed=Changed.CATALOG)

    def remove(self, account_id: int) -> Change:
        """Forget an account with its feeds. Starred and tagged articles stay, and nothing changes on the server."""

        def remove(known: Catalog) -> Account:
            account = _account(known, account_id)
            accounts.delete(account_id)
            removal.remove(with_contents(known, [account.source]), self._clock())
            return account

        done = self._restructure(remove)
        passwords.forget(self._directory, [_keyring_entry(done.result)])
        return done.change

    def move_feeds(self, sources: Sequence[Source], account_id: int) -> Change:
        """Give local feeds and folders to an account. The next sync subscribes there, and takes their marks along."""

        def move(known: Catalog) -> None:
            account = _account(known, account_id)
            for source in sources:
                require(known, source)
            refuse(why_not_give(known, sources, account))
            _move(known, sources, account)

        return self._restructure(move).change

    def unsent(self, known: Catalog) -> dict[int, Unsent]:
        """By account."""
        from reader.pipeline.sync.tree_changes import tree_changes

        found = {}
        with self._db.reading():
            for id, account in known.accounts.items():
                has_hidings = hidden_marks.has_changes(account)
                tree = tree_changes(known, account)
                found[id] = Unsent(outbox.count(id), has_hidings, tree.is_waiting, bool(tree.unsubscribed))
        return found

    def send_marks(self, account_ids: Collection[int]) -> Change:
        """Send the outbox now. A failure is kept on the account, and the marks wait."""
        from reader.pipeline.sync.sending import send_changes

        for id, account in self._catalog().accounts.items():
            if id in account_ids:
                send_changes(self._db, account, self._clock, False, Event())
        return Change(changed=Changed.CATALOG)

    def send_before_quitting(self, seconds: float = QUIT_SECONDS) -> None:
        """Send what the servers take in this time. The rest waits for the next sync."""
        with self._db.reading():
            if not accounts.load():
                return
        known, out_of_time = self._catalog(), Event()
        unsent = self.unsent(known)
        waiting = [each for id, each in known.accounts.items() if any(unsent[id]) and not each.needs_new_login]
        # Daemons, because nothing can interrupt a name look-up or the keyring.
        threads = [Thread(target=self._send_all, args=(account, out_of_time), daemon=True) for account in waiting]
        deadline = time.monotonic() + seconds
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
        out_of_time.set()

    def _send_all(self, account: Account, cancelled: Event) -> None:
        from reader.pipeline.sync.sending import send_changes

        with closing(self._db):
            send_changes(self._db, account, self._clock, True, cancelled)

    def _verified(self, account: Account, login: ServerLogin) -> Account:
        """The account with a login that has just worked, and its password in the keyring unless it is in a file."""
        from reader.accounts.greader.discovery import discover
        from reader.accounts.greader.password import read_password_file
        from reader.web.client import Web

        if self._catalog().settings.demo_started:
            raise WinnowError(Message("The demo cannot have accounts."))
        file = login.password_file and _full_path(login.password_file)
        password = read_password_file(file) if file else login.password
        username = login.username.strip() or split_credentials(normalize_address(login.address))[1]
        if not username or not password:
            raise WinnowError(Message("An account needs a user name and a password."))
        pasted = replace(account, url=login.address, username=username, password_file=str(file or ""), password_key="")
        with Web() as web:
            found = discover(web, pasted, password)
            _check_not_added(self._catalog(), found)
            if account.id:
                self._check_same_feeds(web, found, password)
        if file:
            return found
        try:
            return replace(found, password_key=passwords.store(self._directory, _keyring_entry(found), password).key)
        except WinnowError as error:
            advice = Message("{cause} Keep the password in a file instead (--password-file).", cause=error.message)
            raise WinnowError(advice) from error

    def _check_same_feeds(self, web: "Web", account: Account, password: str) -> None:
        """Another server's ids mean other articles, so queued marks would land on the wrong ones."""
        from reader.accounts.greader.api import Api
        from reader.accounts.greader.session import Session

        theirs = {(feed.remote_id, feed.url) for feed in Api(Session(web, account, password)).feeds()}
        with self._db.reading():
            feeds, links = catalog.feeds(), remote_feeds.followed_links(account.id)
        ours = {(remote_id, feeds[link.feed_id].url) for remote_id, link in links.items()}
        old = _account(self._catalog(), account.id)
        if (old.url, old.username) != (account.url, account.username) and len(ours & theirs) * 2 < len(ours):
            raise WinnowError(Message("That login has other feeds, so add it as a new account."))


def account_named(known: Catalog, name: str) -> Account:
    for account in known.accounts.values():
        if account.name == " ".join(name.split()):
            return account
    raise WinnowError(Message("There is no account “{name}”.", name=name))


def _account(known: Catalog, account_id: int) -> Account:
    if account_id not in known.accounts:
        raise WinnowError(Message("That account no longer exists."))
    return known.accounts[account_id]


def _full_path(file: Path) -> Path:
    """Cron and the window run in other folders. Links stay, since a secrets manager may point them elsewhere."""
    try:
        return file.expanduser().absolute()
    except RuntimeError:  # ~name of no user
        return file.absolute()


def _keyring_entry(account: Account) -> Login:
    return Login(account.url, account.username, account.password_key)


def _check_name(known: Catalog, name: str) -> None:
    if any(folder.name == name and folder.parent_id is None for folder in known.folders.values()):
        raise WinnowError(Message("A folder or account named “{name}” is already there.", name=name))


def _check_not_added(known: Catalog, new: Account) -> None:
    for account in known.accounts.values():
        if account.id != new.id and (account.url, account.username) == (new.url, new.username):
            raise WinnowError(Message("This login is already added, as “{name}”.", name=account.name))


def _move(known: Catalog, sources: Sequence[Source], account: Account) -> None:
    """Each feed goes to a folder named as its own. A chosen folder goes along itself, with its filters, if it can."""
    places = {f.name: id for id, f in known.folders.items() if f.parent_id == account.folder_id}
    positions = count(catalog.next_position())
    chosen = [
        node for source in sources if source.kind is SourceKind.FOLDER for node in _with_subfolders(known, source.id)
    ]
    for folder in chosen:
        if places.setdefault(folder.name, folder.id) == folder.id:
            catalog.place([Position(folder.source, account.folder_id, next(positions))])
    for feed in {feed.id: feed for source in sources for feed in known.feeds_in(source)}.values():
        name = "".join(known.path(feed.folder_id)[-1:])
        if name and name not in places:
            places[name] = catalog.add_folder(name, account.folder_id, next(positions))
        catalog.update_feed(
            feed.id, folder_id=places.get(name, account.folder_id), position=next(positions), error=None
        )
    for folder in chosen:  # one whose name was taken stays behind, and must not be inside one that went
        if places[folder.name] != folder.id:
            catalog.place([Position(folder.source, None, next(positions))])


def _with_subfolders(known: Catalog, folder_id: int) -> list[Folder]:
    return [known.folders[folder_id], *(node for node in known.below(folder_id) if isinstance(node, Folder))]
