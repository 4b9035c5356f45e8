"""Why an account could not be synced."""

from reader.messages import Code

LOGIN_REFUSED = Code(
    "sync.login_refused", "{host} did not accept the user name and API password, or its Google Reader API is off."
)
TOKEN_REFUSED = Code("sync.token_refused", "{host} accepted the password, but then refused the session.")
WEB_PAGE = Code("sync.web_page", "{host} answered with a web page, perhaps a login page, instead of its API.")
NOT_UNDERSTOOD = Code("sync.not_understood", "The answer from {host} was cut off or not in the expected form.")
HALF_LISTING = Code("sync.half_listing", "{host} listed only a part of what it holds, so nothing was changed.")
MARKS_NOT_TAKEN = Code("sync.marks_not_taken", "{host} did not keep some read or starred marks; they stay queued.")
NOT_SUBSCRIBED = Code("sync.not_subscribed", "The server could not subscribe to this feed.")
NOT_SUBSCRIBED_BECAUSE = Code("sync.not_subscribed_because", "The server could not subscribe to this feed: {cause}")
CHANGE_REFUSED = Code("sync.change_refused", "{host} refused the change to “{name}”.")
NO_PASSWORD = Code("sync.no_password", "The keyring has no password for this account; enter it again.")
PASSWORD_FILE_UNREADABLE = Code("sync.password_file_unreadable", "The password file {path} cannot be read: {cause}.")
PASSWORD_FILE_UNCLEAR = Code(
    "sync.password_file_unclear", "The password file {path} must hold the password alone, on one line of UTF-8 text."
)
