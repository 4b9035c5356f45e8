"""The cross-encoder, and the pieces of words that it reads."""

import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.automation.matching.same_story.cross_encoder import encode, opinions
from reader.automation.matching.same_story.word_pieces import pieces_of, vocabulary
from reader.model.features import Content, ContentPair
from reader.model.subscriptions import HOUR

REPORT = "Northgate council fires its police chief over leaked files"
REWORDINGS = [
    "Police chief sacked by Northgate council over file leak",
    "Northgate dismisses top police officer after files leaked",
    "Northgate police chief is ousted over leak of files",
]
ANGLES = [
    "Wife of fired Northgate police chief pleads for privacy",
    "What the firing of Northgate's police chief means for you",
    "Union threatens strike over fired Northgate police chief",
]


def after_report(title, text="", hours=1):
    return ContentPair(Content(REPORT, "", "", ""), Content(title, "", "", text), hours * HOUR)


def spelled(numbers):
    pieces = list(vocabulary())
    return " ".join(pieces[number] for number in numbers)


def test_every_rewording_is_likelier_than_every_other_angle():
    rewordings, angles = (opinions(list(map(after_report, titles))) for titles in (REWORDINGS, ANGLES))
    assert min(rewordings) > max(angles)


def test_every_polish_rewording_is_likelier_than_every_other_angle():
    report = Content("Burmistrz Lipowa odwołał komendanta straży po wycieku akt", "", "", "")
    rewordings = ["Komendant straży w Lipowie zwolniony za wyciek dokumentów", "Szef straży w Lipowie stracił pracę"]
    angles = [
        "Żona odwołanego komendanta z Lipowa prosi o spokój",
        "Związkowcy grożą strajkiem po odwołaniu komendanta",
    ]
    same, other = (
        opinions([ContentPair(report, report._replace(title=title), HOUR) for title in titles])
        for titles in (rewordings, angles)
    )
    assert min(same) > max(other)


def test_an_opinion_does_not_depend_on_the_other_pairs():
    pairs = list(map(after_report, REWORDINGS + ANGLES))
    assert opinions(pairs * 3) == [opinions([pair])[0] for pair in pairs] * 3


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Biden’s CAFÉ, in 2023!", "bid ##en ' s cafe , in 202 ##3 !"),
        ("a 🙂 b", "a [UNK] b"),
        ("x" * 1000, "[UNK]"),
        ("[SEP]", "[ sep ]"),
    ],
)
def test_words_are_split_into_known_pieces(text, pieces):
    assert spelled(pieces_of(text)) == pieces


def test_a_text_loses_its_addresses_its_title_and_its_filler():
    text = "Chief sacked Article URL: https://post.example/1 He left the force, today"
    pieces, is_later = encode(after_report("Chief sacked", text, hours=5))
    assert spelled(pieces[is_later == 1]) == "4 chief sacked | he left force today [SEP]"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_polish_is_read_in_english_however_its_accents_are_written(form):
    article = Content(unicodedata.normalize(form, "Pożar w Gdańsku"), "", "", "")
    pieces, is_later = encode(ContentPair(article, article, 0))
    assert spelled(pieces[is_later == 1]) == "0 fire in gdansk ~ [SEP]"


def test_a_long_title_leaves_room_for_the_text():
    pieces, _ = encode(after_report("word " * 5000, "He left " * 5000))
    assert len(pieces) < 100 and "| he left" in spelled(pieces)


@settings(max_examples=30)
@given(st.text(), st.text(), st.integers(0, 48))
def test_any_text_gets_an_opinion(title, text, hours):
    assert -20 < opinions([after_report(title, text, hours)])[0] < 20


def test_the_runtime_is_loaded_with_its_reporting_switched_off(tmp_path):
    """It reads the variable as it starts, and with reporting on it would store an identifier in the user's home."""
    script = """if True:
        import os, sys
        seen = []
        def note(event, arguments):
            if event == "import" and arguments[0] == "onnxruntime":
                seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
                assert seen == ["1"]
        sys.addaudithook(note)
        from tests.automation.same_story.judged import Content, ContentPair, opinions
        opinions([ContentPair(*[Content("A title", "", "", "")] * 2, 0)])
        assert seen == ["1"]
    """
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    subprocess.run([sys.executable, "-c", script], env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
