"""A turn at an account's server. Turns do not overlap, even between processes, and a failure is kept on the account."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread

from reader.accounts.greader.api import Api
from reader.accounts.greader.password import password_of
from reader.accounts.greader.session import Session
from reader.accounts.local.schedule import end_of_pause
from reader.codes.web import CANCELLED
from reader.messages import Message, WinnowError
from reader.model.accounts import Account
from reader.pipeline.sync.schedule import is_paused
from reader.storage import accounts
from reader.storage.database import Database
from reader.storage.locks import job_lock
from reader.web.client import StatusError, Web

CANCEL_SECONDS = 0.05


class Connection:
    """Keeps one login for all its turns, until it is closed."""

    def __init__(self, db: Database, account: Account, clock: Callable[[], int]) -> None:
        self._db = db
        self._account = account
        self._clock = clock
        self._open = ExitStack()
        self._session: Session | None = None

    def close(self) -> None:
        self._open.close()

    def run(self, work: Callable[[Api, Account], None], cancelled: Event) -> Message | None:
        """Do work with the account as it now is, unless it has been removed. Returns why the work failed."""
        with job_lock(self._db.path.parent, f"account-{self._account.id}", cancelled) as has_lock:
            with self._db.reading():
                account = accounts.load().get(self._account.id)
            if not has_lock or not account:
                return None
            if is_paused(account, self._clock()):
                return account.error
            try:
                session = self._logged_in(account)
                with _cancelling(session, cancelled):
                    work(Api(session), account)
            except WinnowError as error:
                if not cancelled.is_set():
                    self._record(error)
                    return error.message
        return None

    def _logged_in(self, account: Account) -> Session:
        if not self._session:
            self._session = Session(self._open.enter_context(Web()), account, password_of(account))
        return self._session

    def _record(self, error: WinnowError) -> None:
        now = self._clock()
        paused_until = end_of_pause(error.status, error.retry_after, now) if isinstance(error, StatusError) else 0
        with self._db.writing():
            accounts.record_failure(self._account.id, error.message, paused_until)


@contextmanager
def _cancelling(session: Session, cancelled: Event) -> Iterator[None]:
    """Break off the session's requests as soon as the event is set."""
    finished = Event()

    def watch() -> None:
        while not finished.wait(CANCEL_SECONDS):
            if cancelled.is_set():
                session.cancel()

    if cancelled.is_set():
        raise WinnowError(CANCELLED())
    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()  # or it could still cancel the session's next turn
