"""A keyring in a file, so that tests and their child processes share it and never touch the real one."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 1

    @property
    def path(self):
        return Path(os.environ["WINNOW_TEST_KEYRING"])

    def stored(self):
        return json.loads(self.path.read_text()) if self.path.exists() else {}

    def get_password(self, service, username):
        return self.stored().get(f"{service} {username}")

    def set_password(self, service, username, password):
        self.path.write_text(json.dumps(self.stored() | {f"{service} {username}": password}))

    def delete_password(self, service, username):
        self.path.write_text(json.dumps({k: v for k, v in self.stored().items() if k != f"{service} {username}"}))
