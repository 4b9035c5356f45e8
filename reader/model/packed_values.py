"""Many short byte strings in one buffer, which is far quicker to read and reorder than an object for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray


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

    def take(self, places: NDArray[np.int64]) -> Self:
        """The values at these places, in that order."""
        return replace(self, starts=self.starts[places], sizes=self.sizes[places])
