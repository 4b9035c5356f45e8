import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.automation.conditions import Findings
from reader.automation.expressions import fault_of, fault_of_group
from reader.model.automation import TEXT_END, Condition, Field, Group, Operator, TextBatch

ARTICLE = {
    "title": "Žlutý kůň v Łodzi…",
    "content": "It’s 5 € (or a+b)",
    "author": "Café Desk",
    "url": "https://a.example/x?y=1",
    "category": "Sport\nWorld News",
    "attachment": "yes",
}


def batch(**texts):
    return TextBatch([1], {Field(name): text.encode() + TEXT_END for name, text in (ARTICLE | texts).items()})


def meets(wanted, **texts):
    group = wanted if isinstance(wanted, Group) else Group((wanted,))
    return Findings([group], [batch(**texts)]).meeting(group) == {1}


@pytest.mark.parametrize(
    ("field", "operator", "value", "exact", "expected"),
    [
        ("title", "contains", "ZLUTY KUN", False, True),
        ("title", "contains", "lodzi", False, True),
        ("title", "contains", "žlutý", True, False),
        ("title", "contains", "Z\u030clutý", True, True),
        ("title", "not_contains", "kůň", False, False),
        ("title", "begins", "kůň", False, False),
        ("title", "begins", "zluty", False, True),
        ("title", "ends", "lodzi...", False, True),
        ("title", "regex", r"^žlut. k\w+ v", False, True),
        ("title", "regex", "Łodz…", False, False),
        ("content", "contains", "it's 5 €", False, True),
        ("content", "contains", "(or a+b)", False, True),
        ("title", "regex", "[Á-Ž]{2}", False, True),
        ("url", "regex", "[á-ž]", False, False),
        ("content", "contains", "kůň", False, False),
        ("title_or_content", "contains", "a+b", False, True),
        ("title_or_content", "not_contains", "a+b", False, False),
        ("author", "is", "cafe desk", False, True),
        ("author", "is", "cafe", False, False),
        ("author", "is_not", "cafe", False, True),
        ("url", "ends", "?y=1", False, True),
        ("category", "is", "world news", False, True),
        ("category", "is_not", "sport", False, False),
        ("category", "contains", "sport world", False, False),
        ("attachment", "is", "", False, True),
        ("attachment", "is_not", "", False, False),
    ],
)
def test_one_condition(field, operator, value, exact, expected):
    assert meets(Condition(Field(field), Operator(operator), value, exact)) is expected


letters = st.text("abAB.*\\( ", min_size=1, max_size=3).filter(lambda text: text == text.strip() and "  " not in text)
leaves = st.builds(
    Condition, st.just(Field.TITLE), st.sampled_from([o for o in Operator if o != "regex"]), letters, st.booleans()
)
groups = st.recursive(
    leaves, lambda inner: st.builds(Group, st.lists(inner, min_size=1, max_size=3).map(tuple), st.booleans())
)


def plainly(wanted, title):
    if isinstance(wanted, Group):
        return (all if wanted.needs_all else any)(plainly(member, title) for member in wanted.members)
    text, value = (title, wanted.value) if wanted.exact else (title.lower(), wanted.value.lower())
    outcomes = {
        "contains": value in text,
        "is": text == value,
        "begins": text.startswith(value),
        "ends": text.endswith(value),
    }
    return (outcomes | {"not_contains": value not in text, "is_not": text != value})[wanted.operator]


@given(groups, st.text("abAB.*\\( ", max_size=5))
def test_groups_mix_all_and_any(wanted, title):
    assert meets(wanted, title=title) == plainly(wanted, title)


def test_a_pathological_expression_gives_an_answer():
    assert not meets(Condition(Field.CONTENT, Operator.REGEX, "^(a+)+$"), content="a" * 100_000 + "!")


@pytest.mark.parametrize(
    ("expression", "explanation"),
    [
        ("(a", "“(” is never closed"),
        ("a)", "“)” closes nothing"),
        ("[a", "“[” is never closed"),
        ("*a", "nothing before it"),
        ("a\\", "lone backslash"),
        ("a(?!b)", "Look-ahead"),
        (r"(a)\1", "not supported"),
        (r"\pL{1000}", "too large"),
        ("a.{900}b", "too large"),
        (" ", "Type the text"),
    ],
)
def test_an_invalid_expression_is_explained(expression, explanation):
    assert explanation in str(fault_of(Condition(operator=Operator.REGEX, value=expression)))


def test_groups_must_be_filled_and_not_too_deep():
    group = Group((Condition(value="a"),))
    assert fault_of_group(group) is None
    assert "at least one" in str(fault_of_group(Group((group, Group()))))
    for _ in range(8):
        group = Group((group,))
    assert "groups deep" in str(fault_of_group(group))


def test_the_reason_names_the_conditions_that_decided():
    kun, cow = Condition(Field.TITLE, value="kun"), Condition(Field.TITLE, value="cow")
    either, both = Group((cow, kun), needs_all=False), Group((cow, kun))
    findings = Findings([either, both], [batch()])
    assert str(findings.reasons(either, [1])[1]) == "Title contains “kun”"
    assert str(findings.reasons(both, [1])[1]) == "Not met: Title contains “cow”"
