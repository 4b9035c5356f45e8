"""Dates as feeds and servers write them."""

import re
from datetime import UTC, datetime

_ZONES_BY_OFFSET = {
    "-1000": "HST",
    "-0900": "AKST",
    "-0800": "PST AKDT",
    "-0700": "MST PDT",
    "-0600": "CST MDT",
    "-0500": "EST CDT",
    "-0400": "AST EDT",
    "-0330": "NST",
    "-0300": "ADT ART BRT",
    "-0230": "NDT",
    "+0000": "GMT UT UTC WET Z",
    "+0100": "BST CET MET MEZ SEČ WAT WEST",
    "+0200": "CAT CEDT CEST EET MEST MESZ SAST SELČ",
    "+0300": "EAT EEST IDT MSK TRT",
    "+0400": "MSD",
    "+0500": "PKT",
    "+0530": "IST",
    "+0700": "ICT WIB",
    "+0800": "AWST HKT MYT PHT SGT",
    "+0900": "JST KST",
    "+0930": "ACST",
    "+1000": "AEST",
    "+1030": "ACDT",
    "+1100": "AEDT",
    "+1200": "NZST",
    "+1300": "NZDT",
}
_ZONES = {name: offset for offset, names in _ZONES_BY_OFFSET.items() for name in names.split()}
_MONTHS = {name: f"{n:02}" for n, name in enumerate(re.findall("...", "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"), 1)}
_LONGEST = 80

_WEEKDAY = re.compile(r"^[^\W\d]+\.?, ?")  # in any language
_RFC_822 = re.compile(r"(\d\d?) ([A-Z]{3}) (\d{4}) (\d\d:\d\d:\d\d) ([+-]\d{4})")
_NAME_AFTER_OFFSET = re.compile(r"(?<=[+-]\d{4}) (?:\(.*\)|[A-Z]+)$")
_NAME_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")
_ZONE_NAME = re.compile(r"(?<![^\W\d])[^\W\d]{1,4}\b")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d")


def read_date(written: str) -> int | None:
    """Seconds since 1970. A date without a zone is in UTC; one that is unreadable or a placeholder is None."""
    if not 8 <= len(written) <= _LONGEST:
        return None
    try:
        moment = _read(_WEEKDAY.sub("", " ".join(written.upper().split())))
        seconds = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    except (ValueError, OverflowError):
        return None
    # Generators write the year 1, or the first day of 1970, for a date that they lack.
    return None if moment.year < 1000 or abs(seconds) < 86400 else seconds


def _read(text: str) -> datetime:
    start, _, last = text.rpartition(" ")
    usual = _RFC_822.fullmatch(f"{start} {_ZONES.get(last, last)}")
    if usual and usual[2] in _MONTHS:
        text = f"{usual[3]}-{_MONTHS[usual[2]]}-{usual[1]:0>2}T{usual[4]}{usual[5]}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _read_unusual(text)


def _read_unusual(text: str) -> datetime:
    from dateutil.parser import parse

    numbers = _DAY_OR_MONTH_FIRST.match(text)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise ValueError("the day cannot be told from the month")
    # dateutil knows few zone names, and reads GMT+1 as an hour behind.
    text = _NAME_BEFORE_OFFSET.sub(" ", _NAME_AFTER_OFFSET.sub("", text))
    text = _ZONE_NAME.sub(lambda name: f" {_ZONES[name[0]]}" if name[0] in _ZONES else name[0], text)
    first, second = (
        parse(text, default=default, dayfirst=bool(re.match(r"\d\d?\.", text)), tzinfos=lambda _, offset: offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError("the year, month or day is missing")
    return first
