"""Many short byte strings in one buffer, which is far quicker to read and reorder than an object for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

_NONE = np.empty(0, np.int64)


@dataclass(frozen=True)
class PackedValues:
    """The values may lie in the buffer in any order."""

    buffer: bytes
    starts: NDArray[np.int64]
    sizes: NDArray[np.int64]

    @classmethod
    def end_to_end(cls, buffer: bytes, sizes: NDArray[np.int64]) -> Self:
        return cls(buffer, np.cumsum(sizes) - sizes, sizes)

    @classmethod
    def of(cls, values: Sequence[bytes]) -> Self:
        return cls.end_to_end(b"".join(values), np.fromiter(map(len, values), np.int64, len(values)))

    @classmethod
    def joined(cls, parts: Iterable["PackedValues"]) -> Self:
        """The values of all these, in turn. The buffer of a single part is shared, not copied."""
        buffers, starts, sizes, offset = [], [_NONE], [_NONE], 0
        for part in parts:
            buffers.append(part.buffer)
            starts.append(part.starts + offset)
            sizes.append(part.sizes)
            offset += len(part.buffer)
        return cls(b"".join(buffers), np.concatenate(starts), np.concatenate(sizes))

    def __iter__(self) -> Iterator[bytes]:
        ends = self.starts + self.sizes
        return (self.buffer[start:end] for start, end in zip(self.starts.tolist(), ends.tolist(), strict=True))

    def take(self, places: NDArray[np.int64]) -> Self:
        """The values at these places, in that order."""
        return replace(self, starts=self.starts[places], sizes=self.sizes[places])
