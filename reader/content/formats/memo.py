"""The hashes of the items of one parse, by a hash of their bytes, so that the next parse can skip them."""

import struct
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from reader.model.fetching import Fingerprint

_HEAD = struct.Struct("<q")
_RECORD = struct.Struct("<12s7q")


class Memo(NamedTuple):
    home: int  # the link hash of the feed's site, on which the items' hashes depend
    fingerprints: Mapping[bytes, Fingerprint]

    def to_bytes(self) -> bytes:
        return _HEAD.pack(self.home) + b"".join(_RECORD.pack(key, *hashes) for key, hashes in self.fingerprints.items())

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Memo":
        if len(stored) % _RECORD.size != _HEAD.size:
            return cls(0, {})
        records = _RECORD.iter_unpack(stored[_HEAD.size :])
        return cls(_HEAD.unpack_from(stored)[0], {key: Fingerprint(*hashes) for key, *hashes in records})


def keys_of(items: Iterable[memoryview], context: bytes) -> list[bytes]:
    """`context` is whatever else decides how these bytes are read."""
    salt = sha256(context).digest()
    return [sha256(salt + item).digest()[:12] for item in items]
