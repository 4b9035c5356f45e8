"""Why a password could not be kept or found."""

from reader.messages import Code

NO_KEYRING = Code("passwords.no_keyring", "This system has no keyring in which to keep the password.")
REFUSED = Code("passwords.refused", "The system keyring is locked or refused access to the password.")
