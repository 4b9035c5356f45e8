import keyring
import pytest
from keyring.backends import fail

from reader.messages import WinnowError
from reader.web.addresses import address_key, host_of, normalize_address, split_credentials
from reader.web.credentials import forget_password, get_password, set_password


@pytest.mark.parametrize(
    ("pasted", "url"),
    [
        ("http://Site.example/Feed?a=%20#x", "http://Site.example/Feed?a=%20#x"),
        (" \u200bsite.example/my feed\n", "https://site.example/my%20feed"),
        ("localhost:8080/rss", "https://localhost:8080/rss"),
        ("feed://site.example/rss", "https://site.example/rss"),
        ("<FEED:HTTP://site.example>", "http://site.example"),
        ("me:secret@[::1]:81/", "https://me:secret@[::1]:81/"),
    ],
)
def test_what_people_paste(pasted, url):
    assert normalize_address(pasted) == url


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "two words",
        "file:///x",
        "/x",
        "mailto:a@b.example",
        "ftp://me:secret@b.example",
        "http://",
        "http://a:99999",
        "http://[",
    ],
)
def test_what_is_no_web_address(pasted):
    with pytest.raises(WinnowError) as refusal:
        normalize_address(pasted)
    assert "secret" not in str(refusal.value)


def test_credentials_are_split_off():
    assert split_credentials("https://m%40e:p@ss@site.example/@x") == ("https://site.example/@x", "m@e", "p@ss")


def test_spellings_of_one_subscription():
    assert address_key("http://SITE.example:80#top") == address_key("https://site.example/")
    others = [
        "https://site.example/a",
        "https://site.example/A",
        "https://site.example/a?b",
        "https://site.example:81/a",
    ]
    assert len(set(map(address_key, others))) == 4
    assert host_of(others[-1]) == "site.example:81"


def test_a_password_belongs_to_its_origin():
    set_password("https://site.example/a", "me", "secret")
    assert get_password("https://SITE.example:443/b", "me") == "secret"
    assert get_password("http://site.example/a", "me") is None
    for _ in range(2):
        forget_password("https://site.example/a", "me")
    assert get_password("https://site.example/a", "me") is None


def test_a_missing_keyring_is_named(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    with pytest.raises(WinnowError, match="no keyring"):
        set_password("https://site.example/", "me", "secret")
