"""Every sentence in the source has its Czech, and no sentence bypasses translation."""

import ast
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

from reader import codes
from reader.messages import Code, Message, set_language, trn
from tools.translations import catalogue

ROOT = Path(__file__).parent.parent
CZECH = catalogue("cs")
# Calls whose first argument is shown to the user.
SHOWING = {"label", "heading", "button", "check_box", "line_edit", "search_box", "addAction", "addMenu", "WinnowError"}
SHOWING |= {"setText", "setToolTip", "setWindowTitle", "setAccessibleName", "setPlaceholderText", "Choice", "Switch"}
NAMES = {"Winnow", "User-Agent"}


def calls():
    for path in (path for package in ("reader", "ui") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args and path.name != "messages.py":
                yield getattr(node.func, "id", None) or getattr(node.func, "attr", ""), node.args


def sentences():
    """(text, plural or ""). A template that is not a literal could not be found, and fails here."""
    marked = ((name, arguments) for name, arguments in calls() if name in ("tr", "trn", "Message"))
    plain = {(arguments[0].value, arguments[1].value if name == "trn" else "") for name, arguments in marked}
    return plain | {(code.template, "") for _, code in declared_codes()}


def declared_codes():
    """(name of the module, code)"""
    for found in pkgutil.iter_modules(codes.__path__):
        module = importlib.import_module(f"reader.codes.{found.name}")
        yield from ((found.name, value) for value in vars(module).values() if isinstance(value, Code))


def test_each_code_is_declared_once_in_the_module_that_it_names():
    names = [arguments[0].value for name, arguments in calls() if name == "Code"]
    assert sorted(names) == sorted(code.name for _, code in declared_codes())
    assert len(set(names)) == len(names)
    assert [code.name for module, code in declared_codes() if not code.name.startswith(f"{module}.")] == []


def test_the_catalogue_has_every_sentence_and_no_other():
    translated, wanted = {(entry.msgid, entry.msgid_plural) for entry in CZECH.translated_entries()}, sentences()
    assert (wanted - translated, translated - wanted) == (set(), set())


def test_translations_keep_their_placeholders_and_have_three_plural_forms():
    for entry in CZECH:
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(forms) == (3 if entry.msgid_plural else 1)
        english = [set(re.findall(r"{\w+}", text)) for text in (entry.msgid, entry.msgid_plural or entry.msgid)]
        for form, wanted in zip(forms, (*english, english[1]), strict=False):
            assert set(re.findall(r"{\w+}", form)) == wanted, form


def test_no_literal_text_is_shown():
    first = (arguments[0] for name, arguments in calls() if name in SHOWING)
    literals = {argument.value for argument in first if isinstance(argument, ast.Constant)}
    assert {text for text in literals if re.search("[A-Za-z]", str(text))} == NAMES


@pytest.fixture
def czech():
    set_language("cs")
    yield
    set_language("en")


def test_czech_plurals_and_stored_messages(czech):
    forms = [trn("{n} day", "{n} days", n) for n in (1, 2, 5)]
    stored = Message("Not met: {condition}", condition=Message("Title")).to_json()
    assert (forms, str(Message.from_json(stored))) == (["1 den", "2 dny", "5 dní"], "Nesplněno: Název")
