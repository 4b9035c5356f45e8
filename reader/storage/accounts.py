"""Reading and writing accounts."""

from reader.messages import Message
from reader.model.accounts import Account, ServerKind
from reader.storage.models.accounts import AccountRow
from reader.storage.models.catalog import FolderRow
from reader.storage.queries import among


def load() -> dict[int, Account]:
    """The accounts whose folders are in the tree, in its order."""
    if not (rows := {row.folder_id: row for row in AccountRow.select()}):
        return {}
    folders = FolderRow.select().where(among(FolderRow.id, rows) & FolderRow.removed.is_null())
    return {rows[each.id].id: _account(rows[each.id], each.name) for each in folders.order_by(FolderRow.position)}


def _account(row: AccountRow, name: str) -> Account:
    return Account(
        id=row.id,
        folder_id=row.folder_id,
        name=name,
        url=row.url,
        username=row.username,
        kind=ServerKind(row.kind),
        password_file=row.password_file,
        password_key=row.password_key,
        marks_hidden_read=row.marks_hidden_read,
        error=Message.from_json(row.error) if row.error else None,
        last_sync=row.last_sync,
        last_attempt=row.last_attempt,
        paused_until=row.paused_until,
    )


def add(account: Account) -> int:
    values = {"folder_id": account.folder_id, "marks_hidden_read": account.marks_hidden_read}
    return int(AccountRow.insert(**values, **_login(account)).execute())


def save_login(account: Account) -> None:
    """Also forgets the last failure, so that a sync is due at once."""
    _update(account.id, **_login(account), error=None, last_attempt=0, paused_until=0)


def set_marks_hidden_read(account_id: int, marks: bool) -> None:
    _update(account_id, marks_hidden_read=marks)


def delete(account_id: int) -> None:
    """Forget an account with all that is known of its server, so that nothing more is sent there."""
    AccountRow.delete().where(AccountRow.id == account_id).execute()


def record_attempt(account_id: int, now: int) -> None:
    _update(account_id, last_attempt=now)


def record_sync(account_id: int, now: int) -> None:
    _update(account_id, error=None, last_sync=now)


def record_failure(account_id: int, error: Message, paused_until: int) -> None:
    _update(account_id, error=error.to_json(), paused_until=paused_until)


def record_recovery(account_id: int) -> None:
    _update(account_id, error=None)


def _login(account: Account) -> dict[str, str]:
    return {name: str(getattr(account, name)) for name in ("url", "username", "kind", "password_file", "password_key")}


def _update(account_id: int, **values: object) -> None:
    AccountRow.update(**values).where(AccountRow.id == account_id).execute()
