"""Emptying the outbox. A mark leaves it only once the server is seen to have it, and no step is blindly repeated."""

from collections.abc import Container

from reader.accounts.greader import marks
from reader.accounts.greader.api import Api
from reader.codes import sync as codes
from reader.messages import WinnowError
from reader.model.accounts import Account, Mark
from reader.storage import hidden_marks, outbox
from reader.storage.database import Database
from reader.storage.outbox import QueuedMark

ATTEMPTS = 3  # at a mark that another client keeps setting in the same moment


def send_marks(
    db: Database, api: Api, account: Account, just_compared: bool = False, checked: Container[int] = ()
) -> None:
    """With `just_compared`, the server's state is known, which spares a request.

    A duplicate's mark is taken back if its shown copy turns out to be read too, unless it is among the `checked` items.
    """
    with db.reading():
        waiting = outbox.waiting(account.id)
    for mark in Mark:
        queued = [each for each in waiting if each.mark is mark and not each.value]
        api.edit_tag([each.remote_id for each in queued if each.on_server or not just_compared], mark, add=False)
        _confirm(db, queued)
    additions = [each for each in waiting if each.value]
    if not additions:
        return
    with db.reading():
        relying = {id: shown for id, shown in hidden_marks.relying_on_unread(account).items() if id not in checked}
    lacking, unread = _add(api, additions, just_compared, set(relying.values()))
    withdrawn = {item_id for item_id, shown in relying.items() if shown not in unread}
    with db.writing():
        hidden_marks.withdraw(withdrawn)
        _confirm(db, [each for each in additions if each.remote_id not in lacking[each.mark]])
    if any(lacking.values()):
        raise WinnowError(codes.MARKS_NOT_TAKEN(host=api.host))
    if withdrawn:
        send_marks(db, api, account)


def _add(
    api: Api, additions: list[QueuedMark], just_compared: bool, shown: set[str]
) -> tuple[dict[Mark, set[str]], set[str]]:
    """Returns the items that still lack their mark, and those of `shown` that are unread afterwards."""
    lacking = {
        mark: {each.remote_id for each in additions if each.mark is mark and not (just_compared and each.on_server)}
        for mark in Mark
    }
    if api.may_toggle and not just_compared:
        lacking = marks.lacking(api, lacking, just_added=False)
    for _ in range(ATTEMPTS):
        for mark, ids in lacking.items():
            api.edit_tag(sorted(ids), mark, add=True)
        added = lacking if api.may_toggle else {mark: set() for mark in Mark}
        found = marks.lacking(api, added | {Mark.READ: added[Mark.READ] | shown}, just_added=True)
        lacking = {mark: found[mark] & added[mark] for mark in Mark}
        if not any(lacking.values()):
            break
    return lacking, found[Mark.READ]


def _confirm(db: Database, sent: list[QueuedMark]) -> None:
    if sent:
        with db.writing():
            for mark, value in {(each.mark, each.value) for each in sent}:
                outbox.confirm([each.item_id for each in sent if (each.mark, each.value) == (mark, value)], mark, value)
