"""Reading and writing accounts."""

from reader.messages import Message
from reader.model.accounts import Account, ServerKind
from reader.storage.models.accounts import AccountRow
from reader.storage.models.catalog import FolderRow


def load() -> dict[int, Account]:
    """The accounts whose folders are in the tree, in its order."""
    rows = (
        AccountRow.select(AccountRow, FolderRow.name)
        .join(FolderRow, on=FolderRow.id == AccountRow.folder_id)
        .where(FolderRow.removed.is_null())
        .order_by(FolderRow.position)
    )
    return {
        row.id: Account(
            id=row.id,
            folder_id=row.folder_id,
            name=row.name,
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
        for row in rows.namedtuples()
    }


def save(account: Account) -> int:
    """Store an account's login and switch, and forget its last failure. Id 0 adds one."""
    values = {
        AccountRow.folder_id: account.folder_id,
        AccountRow.url: account.url,
        AccountRow.username: account.username,
        AccountRow.kind: account.kind.value,
        AccountRow.password_file: account.password_file,
        AccountRow.password_key: account.password_key,
        AccountRow.marks_hidden_read: account.marks_hidden_read,
        AccountRow.error: None,
        AccountRow.last_attempt: 0,
    }
    if not account.id:
        return int(AccountRow.insert(values).execute())
    AccountRow.update(values).where(AccountRow.id == account.id).execute()
    return account.id


def delete(account_id: int) -> None:
    """Forget an account with all that is known of its server, so that nothing more is sent there."""
    AccountRow.delete().where(AccountRow.id == account_id).execute()


def record_sync(account_id: int, now: int) -> None:
    values = {AccountRow.error: None, AccountRow.last_sync: now, AccountRow.last_attempt: now}
    AccountRow.update(values).where(AccountRow.id == account_id).execute()


def record_failure(account_id: int, error: Message, now: int, paused_until: int) -> None:
    values = {AccountRow.error: error.to_json(), AccountRow.last_attempt: now, AccountRow.paused_until: paused_until}
    AccountRow.update(values).where(AccountRow.id == account_id).execute()
