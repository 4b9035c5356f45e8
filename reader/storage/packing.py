"""Whole columns that SQLite joins into one value, which crosses into Python far faster than rows."""

import numpy as np
from numpy.typing import NDArray
from peewee import SQL, Cast, ColumnBase, fn

from reader.model.automation import TEXT_END


def numbers_in(listed: str | None) -> NDArray[np.int64]:
    """What `group_concat` made of a column of integers."""
    return np.fromstring(listed or "", np.int64, sep=",")


def packed_texts(text: ColumnBase) -> ColumnBase:
    """The aggregate of a column as packed texts."""
    end = SQL(f"x'{TEXT_END.hex()}'")
    return Cast(fn.coalesce(fn.group_concat(text, end).concat(end), ""), "BLOB")
