import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.accounts.local.identity import identify
from reader.model.fetching import Fingerprint

LETTERS = dict(zip("gltdc", Fingerprint._fields, strict=False))


class History:
    """What storage does with the answers."""

    def __init__(self):
        self.fingerprints, self.listed = {}, set()

    def fetch(self, fetched):
        new, known = result = identify(fetched, self.fingerprints, self.listed)
        assert len(set(known.values())) == len(known)
        assert not known.keys() & set(new)
        ids = known | {position: len(self.fingerprints) + n for n, position in enumerate(new)}
        self.fingerprints |= {id: fetched[position] for position, id in ids.items()}
        self.listed = set(ids.values())
        return result


def post(n, missing="", changed="", shared=""):
    """Marks are named by their first letters. A changed link has a new path, and changed content new words."""
    values = {letter: 0 if letter in missing else 1 if letter in shared else 10 + n for letter in LETTERS}
    hashes = [value + 1000 if value and letter in changed else value for letter, value in values.items()]
    return Fingerprint(*hashes, path=hashes[1], words=hashes[4])


def is_recognised(changed, missing, neighbours):
    history, others = History(), [post(n, missing) for n in range(1, neighbours + 1)]
    history.fetch([post(0, missing), *others])
    return not history.fetch([post(0, missing, changed), *others]).new


@pytest.mark.parametrize("neighbours", [0, 3])
@pytest.mark.parametrize(
    ("changed", "missing"),
    [
        *((letter, "") for letter in "gltdc"),
        *((changed, "") for changed in ("gl", "td", "tc", "dc", "tdc", "lt", "ltc", "gc", "gt")),
        *(("t", "ldc"), ("td", "lc"), ("c", "ltd"), ("g", "dc")),
        *(("t", "g"), ("c", "g"), ("d", "g"), ("tc", "g"), ("c", "gd"), ("c", "gl"), ("l", "g")),
    ],
)
def test_an_edited_entry_is_the_same_article(changed, missing, neighbours):
    assert is_recognised(changed, missing, neighbours)


@pytest.mark.parametrize("neighbours", [0, 3])
@pytest.mark.parametrize(
    ("changed", "missing"),
    [
        *(("ltdc", ""), ("lt", "dc"), ("tdc", "l")),  # a GUID used again
        *(("gtdc", ""), ("tdc", "g"), ("gdc", ""), ("gd", "c")),  # a link used again
        *(
            ("gldc", ""),
            ("gld", ""),
            ("gl", "d"),
            ("l", "gd"),
            ("ld", "g"),
            ("lc", "g"),
            ("dc", "gl"),
            ("gl", "dc"),
        ),  # a recurring title
        ("glt", "c"),  # only the date in common
    ],
)
def test_a_successor_is_a_new_article(changed, missing, neighbours):
    assert not is_recognised(changed, missing, neighbours)


def test_entries_that_differ_only_in_lasting_guids_are_all_kept():
    history = History()
    history.fetch([post(n, "ld", shared="tc") for n in (1, 0)])
    assert history.fetch([post(n, "ld", shared="tc") for n in (2, 1)]).new == [0]


def test_guids_that_all_turn_up_on_other_items_are_places_not_names():
    history = History()
    history.fetch([post(n, "ld") for n in range(2)])
    assert history.fetch([post(n, "ld", "tc") for n in range(2)]).new == [0, 1]


def test_a_rerun_with_a_new_date_is_new_once_the_first_has_left_the_feed():
    history = History()
    history.fetch([post(0, "g"), post(1, "g")])
    history.fetch([post(1, "g")])
    assert history.fetch([post(0, "g", changed="d"), post(1, "g")]).new == [0]


def test_guids_that_count_positions_do_not_shift_the_articles():
    def file(*numbers):
        return [post(n, "ld")._replace(guid=position + 1) for position, n in enumerate(numbers)]

    history = History()
    history.fetch(file(3, 2, 1))
    assert history.fetch(file(4, 3, 2)) == ([0], {1: 0, 2: 1})


def test_only_an_exact_repeat_within_a_file_is_dropped():
    assert identify([post(0), post(0, changed="c"), post(0)], {}, set()) == ([0, 1], {})


small_marks = st.builds(Fingerprint, *[st.integers(0, 3)] * 7)


@given(st.lists(st.lists(small_marks, max_size=8), min_size=1, max_size=4))
def test_every_distinct_entry_gets_an_article_and_the_same_file_again_adds_nothing(files):
    history = History()
    for fetched in files:
        new, known = history.fetch(fetched)
        assert {fetched[p]._replace(guid=0) for p in [*new, *known]} == {hashes._replace(guid=0) for hashes in fetched}
        assert history.fetch(fetched).new == []


@given(
    st.fixed_dictionaries({letter: st.sampled_from(["own", "missing", "shared", "rewritten"]) for letter in "gld"}),
    st.booleans(),
)
def test_a_rolling_feed_gives_each_post_once_whatever_it_does_with_guids_links_and_dates(habits, has_content):
    def letters(habit):
        return "".join(letter for letter in habits if habits[letter] == habit)

    rewritten, history = letters("rewritten"), History()
    # A new date with a new link, or with only the title in common, is how recurring posts look.
    only_title_stays = habits["l"] != "own" and habits["g"] == "rewritten" and not has_content
    may_repeat = "d" in rewritten and habits["g"] != "own" and ("l" in rewritten or only_title_stays)
    for turn in range(4):
        posts = [
            post(n, letters("missing") + ("" if has_content else "c"), shared=letters("shared"))
            for n in range(turn, turn + 5)
        ]
        fetched = [p._replace(**{LETTERS[x]: getattr(p, LETTERS[x]) + 100 * turn for x in rewritten}) for p in posts]
        titles = {id: hashes.title for id, hashes in history.fingerprints.items()}
        new, known = history.fetch(fetched)
        assert all(titles[id] == fetched[position].title for position, id in known.items())
        assert may_repeat or turn == 0 or new == [4]
