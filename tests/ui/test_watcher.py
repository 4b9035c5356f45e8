"""Views are told to read again only what a change touched."""

from functools import partial

import pytest

from reader.model.changes import Change, Changed
from tests.support.user import post


@pytest.fixture
def user(launch, stand):
    stand.publish("one", post("A"), post("B"), folder=("News",))
    stand.refresh()
    return launch()


def signals_after(user, call):
    state, heard = user.state, []
    for name in ("catalog_changed", "articles_changed", "counts_changed"):
        getattr(state, name).connect(partial(heard.append, name))
    state.write(call)
    user.wait(lambda: "counts_changed" in heard)
    return heard


def test_a_star_reads_only_the_counts_again(user, library, stand):
    assert signals_after(user, partial(library.articles.set_starred, [stand.id_of("A")], True)) == ["counts_changed"]


def test_a_folders_name_reads_no_list_again(user, library, stand):
    rename = partial(library.tree.rename_folder, stand.folder("News").id, "Papers")
    assert signals_after(user, rename) == ["catalog_changed", "counts_changed"]


def test_a_feeds_name_reaches_its_articles(user, library, stand):
    def rename():
        library.subscriptions.configure([stand.feeds["one"]], {"custom_title": "Two"})
        return Change(changed=Changed.CATALOG)

    assert "articles_changed" in signals_after(user, rename)


def test_what_another_program_writes_is_shown_unasked(user, stand):
    stand.publish("two", post("C"))
    stand.refresh()
    user.wait(lambda: user.state.counts.get(stand.source("two")) == 1)
