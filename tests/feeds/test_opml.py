import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.content.opml import read_opml, write_opml
from reader.messages import WinnowError
from reader.model.subscriptions import Outline, Subscription

FEED = '<outline xmlUrl="https://a.example/"/>'


def opml(body):
    return f"<opml><body>{body}</body></opml>".encode()


def test_whatever_has_an_address_is_a_feed_and_the_rest_are_folders():
    outline = read_opml(
        opml(f"""<outline type="rss" text="News"><outline>{FEED}</outline><outline text="Empty"/></outline>
        <!-- {FEED} --><OUTLINE title='B' XMLURL=" feed://me:pw@b.example/ "></OUTLINE>""")
    )
    assert outline == Outline(
        (Subscription("https://a.example/", folder=("News",)), Subscription("https://me:pw@b.example/", "B")),
        (("News",), ("News", "Empty")),
    )


def test_broken_markup_is_read_and_the_rest_is_named():
    outline = read_opml(
        opml("""<outline text="R&D "weekly" > all" description="<a href="x">y</a>"
        xmlUrl="https://a.example/?a&copy=1"/>
        <outline text="Local" xmlUrl="file:///feed"/><outline text="Site" htmlUrl="https://b.example/"/>
        <outline text="Unclosed quote xmlUrl="https://c.example/"/>
        <outline text="Last" xmlUrl=https://d.example/rss />""")
    )
    assert outline.subscriptions[0] == Subscription("https://a.example/?a&copy=1", 'R&D "weekly" > all')
    assert outline.subscriptions[-1] == Subscription("https://d.example/rss", "Last")
    assert [str(message)[1:5] for message in outline.skipped] == ["Loca", "Site", "Uncl"]


def test_a_cut_off_file_says_so():
    outline = read_opml(f'<opml><body>{FEED}<outline xmlUrl="https://b.exa'.encode())
    assert len(outline.subscriptions) == 1
    assert "cut off" in str(outline.skipped[0])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "not an OPML"),
        (opml(""), "no feeds"),
        (opml('<outline text="A" xmlUrl="ftp://a.example"/>'), "“A” was skipped"),
        (opml('<outline text="A">' * 100 + FEED), "deep"),
    ],
    ids=range(5),
)
def test_never_a_silent_zero(data, cause):
    with pytest.raises(WinnowError) as refusal:
        read_opml(data)
    assert cause in str(refusal.value)


names = st.lists(st.sampled_from(["a", "ž", "&", "&amp;", '"', "'", "<", "/>", "a b=", "/"]), min_size=1).map("".join)


@given(
    st.lists(
        st.builds(
            Subscription, st.just("https://a.example/?a&b"), names, folder=st.lists(names, max_size=3).map(tuple)
        ),
        min_size=1,
    )
)
def test_export_round_trips(subscriptions):
    assert set(read_opml(write_opml(Outline(tuple(subscriptions)))).subscriptions) == set(subscriptions)
