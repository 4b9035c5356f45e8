from datetime import UTC, datetime

import pytest

from reader.content.dates import read_date


@pytest.mark.parametrize(
    "written",
    [
        "Tue, 14 Nov 2023 18:58:00 GMT",
        "Tue, 14 Nov 2023 19:58:00 CET",
        "tue, 14 nov 2023 10:58 PST",
        "Wed, 15 Nov 2023 05:58:00 AEDT",
        "út, 14 Nov 2023 19:58:00 +0100",
        "Tue, 14 Nov 23 19:58:00 +0100 (CET)",
        "Tue Nov 14 2023 19:58:00 GMT+0100 (Central European Time)",
        "Tue Nov 14 13:58:00 EST 2023",
        "Tuesday, November 14, 2023 6:58 PM",
        "2023-11-14T18:58:00.250Z",
        "2023-11-15T00:28:00+05:30",
        "2023-11-14 20:58:00 CEST",
        "2023/11/14 18:58",
        "14.11.2023 18:58",
    ],
)
def test_spellings_of_one_moment(written):
    assert read_date(written) == datetime(2023, 11, 14, 18, 58, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written",
    ["", "yesterday", "November 2023", "18:58:00", "01/02/2023", "2023-13-45", "0001-01-01T00:00:00Z", "1970-01-01"],
)
def test_what_names_no_certain_day_is_no_date(written):
    assert read_date(written) is None
