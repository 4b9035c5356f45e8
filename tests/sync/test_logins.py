"""Adding accounts, and where their passwords go."""

import json
from dataclasses import replace

import pytest

from reader.library.accounts import ServerLogin
from reader.messages import WinnowError
from tests.support import program
from tests.support.miniflux import PASSWORD

on_one_server = pytest.mark.parametrize("phone", ["freshrss"], indirect=True)


def test_any_page_of_the_server_leads_to_its_api(library, phone, relay):
    is_freshrss = phone.kind == "freshrss"
    pages = ["/p", "/p/i/?a=normal&get=c_2", "/p/api/", "/p/api/greader.php/"]
    for page in pages if is_freshrss else ["", "/", "/unread", "/feed/3/entry/7", "/reader/api/0/", "/v1"]:
        id = library.accounts.add("", ServerLogin(f" {relay.url(page)} ", phone.username, PASSWORD)).id
        account = library.catalog().accounts[id]
        assert account.url == relay.url("/p/api/greader.php" if is_freshrss else "")
        assert (account.name, account.kind) == (
            relay.url("").removeprefix("http://"),
            "freshrss" if is_freshrss else "miniflux",
        )
        library.accounts.remove(id)


def test_an_api_that_is_off_says_what_to_switch_on(library, phone, relay, keyring_file):
    phone.switch_api_off()
    with pytest.raises(
        WinnowError, match="Allow API access" if phone.kind == "freshrss" else "Settings > Integrations"
    ):
        library.accounts.add("Home", ServerLogin(relay.url(phone.path), phone.username, PASSWORD))
    assert (library.catalog().folders, keyring_file.exists()) == ({}, False)


def test_a_wrong_password(library, phone, relay):
    with pytest.raises(WinnowError, match="did not accept the user name and password"):
        library.accounts.add("Home", ServerLogin(relay.url(phone.path), phone.username, "wrong"))


def test_a_site_without_the_api(library, server):
    with pytest.raises(WinnowError, match="No Google Reader API was found"):
        library.accounts.add("Home", ServerLogin(server.put("/", b"<html>A blog</html>"), "me", "secret"))


@on_one_server
def test_a_machine_without_a_keyring_is_told_of_the_file(phone, relay, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    add = ("account", "add", "Home", relay.url(phone.path), "--user", phone.username)
    done = program.run(tmp_path / "data", *add, input=PASSWORD)
    assert done.returncode == 1 and "no keyring" in done.stderr and "--password-file" in done.stderr


@on_one_server
def test_a_name_or_login_is_added_once(laptop, library):
    with pytest.raises(WinnowError, match="already added, as “Home”"):
        library.accounts.add("Again", laptop.login)
    with pytest.raises(WinnowError, match="is already there"):
        library.accounts.add("Home", laptop.login)


@on_one_server
def test_the_stored_password_does_not_follow_an_edited_address(laptop, library, server):
    with pytest.raises(WinnowError, match="Enter the password"):
        library.accounts.set_login(laptop.account.id, replace(laptop.login, address=server.url("/"), password=""))
    assert server.requests == []


@on_one_server
def test_an_account_follows_its_server_to_a_new_address(phone, laptop, library, keyring_file):
    phone.publish("paper", "a")
    laptop.sync()
    library.accounts.set_login(laptop.account.id, replace(laptop.login, address=f"http://127.0.0.1:{phone.port}/p/"))
    laptop.set_read("a")
    assert (laptop.sync().new, phone.unread(), len(json.loads(keyring_file.read_text()))) == (0, set(), 1)


@pytest.mark.parametrize("phone", ["2.3"], indirect=True)
def test_an_account_cannot_be_pointed_at_other_feeds(phone, laptop, library):
    phone.publish("paper", "a")
    laptop.sync()
    with pytest.raises(WinnowError, match="other feeds"):
        library.accounts.set_login(laptop.account.id, replace(laptop.login, username=phone.user.server.add_user().name))


@on_one_server
@pytest.mark.parametrize("form", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n\r\n", "\n{}\n"])
def test_a_password_file_as_editors_save_it(library, phone, relay, tmp_path, form):
    (file := tmp_path / "password").write_bytes(form.format(PASSWORD).encode())
    library.accounts.add("Home", ServerLogin(relay.url(phone.path), phone.username, password_file=file))
    assert library.fetching.refresh().failures == ()


@pytest.mark.parametrize("content", [b"", b"one\ntwo\n", "secret".encode("utf-16"), b"x" * 10_000, None])
def test_an_unclear_password_file_is_named(library, server, tmp_path, content):
    file = tmp_path / "password"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(WinnowError, match=r"The password file .*password (must hold|cannot be read)"):
        library.accounts.add("Home", ServerLogin(server.url("/"), "me", password_file=file))


@pytest.mark.parametrize("in_file", [True, False])
def test_the_command_line(phone, relay, tmp_path, keyring_file, in_file):
    data, printed = tmp_path / "data", []

    def winnow(*arguments, **options):
        done = program.run(data, *arguments, **options)
        printed.append(done.stdout + done.stderr)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    phone.publish("paper", "a", "b")
    (tmp_path / "secret").write_text(PASSWORD + "\n")
    add = ("account", "add", "Home", relay.url(phone.path), "--user", phone.username)
    winnow(*add, *("--password-file", "secret") * in_file, input=PASSWORD + "\n", cwd=tmp_path)
    winnow("refresh")
    assert len(json.loads(winnow("articles", "--json", "--source", "account:Home"))) == 2
    [listed] = json.loads(winnow("account", "list", "--json"))
    assert (listed["name"], listed["user"], listed["feeds"], listed["error"]) == ("Home", phone.username, 1, None)
    winnow("export")
    winnow("add", phone.serve("local", "c", "d"), "--folder", "Mine")
    ids = {each["title"]: each["id"] for each in json.loads(winnow("articles", "--json"))}
    winnow("mark", "read", str(ids["a"]), str(ids["c"]))
    assert phone.unread() == {"b"}
    winnow("account", "move", "Home", "newsfeed" if in_file else "folder:Mine")
    assert (phone.unread(), phone.feeds()["local"]) == ({"b", "d"}, ("local", "Mine"))
    assert keyring_file.exists() != in_file
    token = relay.calls[-1].fields["T"][0]
    kept = b"".join(path.read_bytes() for path in data.rglob("*") if path.is_file()) + "".join(printed).encode()
    assert PASSWORD.encode() not in kept
    assert token.encode() not in kept
    winnow("account", "remove", "Home")
    assert winnow("account", "list") == ""
