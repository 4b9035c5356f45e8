"""The article pane, and what it does with untrusted content."""

import struct
import zlib

import pytest
from PySide6.QtCore import QBuffer, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument

from tests.support.pane import click_words
from tests.support.user import post
from ui.article_view.links import open_link
from ui.state.preferences import Preferences
from ui.style.pictures import decode

MARKUP = "Use <b> & <script> tags"


def picture(width, height, kind="png"):
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(Qt.GlobalColor.red)
    image.save(buffer, kind)
    return bytes(buffer.data().data())


@pytest.fixture
def read(launch, stand):
    def read(*posts, remote_images=True):
        stand.publish("one", *posts)
        stand.refresh()
        preferences = Preferences(stand.library.directory)
        preferences.remote_images = remote_images
        preferences.file.sync()
        user = launch()
        user.press("J")
        return user

    return read


def shown(user, url):
    return user.window.article.reader.browser.document().resource(
        QTextDocument.ResourceType.ImageResource.value, QUrl(url)
    )


def test_pictures_are_fitted_and_cached_and_sent_no_referrer(read, server):
    url = server.put("/wide%20one.png", picture(3000, 1500))
    user = read(post("A", 1, f'<img src="{url}" width="3000" height="1500">'), post("B", 2))
    browser = user.window.article.reader.browser
    user.wait(lambda: shown(user, url).width() > 100)
    assert shown(user, url).width() < browser.viewport().width() and browser.horizontalScrollBar().maximum() == 0
    user.press("J", "K")
    user.wait(lambda: shown(user, url).width() > 100)
    [headers] = [headers for path, headers in server.requests if path.endswith(".png")]
    assert "Referer" not in headers and "Cookie" not in headers


@pytest.mark.parametrize("kind", ["png", "jpeg", "bmp", "ico"])
def test_the_usual_formats_are_read(qapp, kind):
    assert decode(picture(64, 32, kind), 16, 2).size().toTuple() == (32, 16)


def test_remote_images_can_be_turned_off(read, server):
    user = read(post("A", 1, f'Text <img src="{server.put("/a.png", picture(50, 50))}">'), remote_images=False)
    assert "Text" in user.page() and [path for path, _ in server.requests] == ["/one"]


def test_no_local_file_is_shown_or_opened(read, tmp_path, opened_links):
    secret = tmp_path / "secret.png"
    secret.write_bytes(picture(40, 40))
    user = read(
        post("A", 1, f'<img src="{secret.as_uri()}"><a href="{secret.as_uri()}">link</a><script>run()</script>')
    )
    assert "secret" not in user.window.article.reader.browser.toHtml() and "run()" not in user.page()
    assert shown(user, secret.as_uri()).width() == 1
    for url in (secret.as_uri(), "javascript:run()", "smb://host/share", "mailto:a@b.example"):
        open_link(url)
    assert opened_links == ["mailto:a@b.example"]
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{}</svg>'
    assert not decode(svg.format('<rect width="9" height="9"/>').encode(), 100, 1).isNull()
    reading = svg.format(f'<image href="{secret}" width="40" height="40"/>')
    for disguised in (
        reading.encode(),
        reading.encode("utf-16"),
        reading.encode("utf-16-le"),
        zlib.compress(reading.encode(), wbits=31),
    ):
        assert decode(disguised, 100, 1).isNull()


def test_a_picture_with_too_many_pixels_is_refused(qapp):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def blank(side):
        header, rows = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), bytes((side // 8 + 1) * side)
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")

    assert (decode(blank(800), 100, 2).width(), decode(blank(6400), 100, 2).isNull()) == (200, True)


def test_markup_in_a_title_stays_text(read):
    user = read(post(MARKUP, extra="<author>&lt;i&gt;Ann</author>"))
    tip = QTextDocument()
    tip.setHtml(user.list.articles.index(0).data(Qt.ItemDataRole.ToolTipRole))
    assert user.titles() == [tip.toPlainText()] == [MARKUP] and MARKUP in user.page()


def test_enclosures_and_videos_are_links(read):
    video = '<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe>'
    audio = '<enclosure url="https://a.example/1.mp3" type="audio/mpeg" length="2500000"/>'
    page = read(post("A", 1, video, extra=audio), remote_images=False).page()
    assert "Play audio · a.example · 2.5 MB" in page and "Play video" in page


@pytest.mark.parametrize(
    "flood",
    ["<p>Many words.</p>" * 20_000, "<table>" + "<tr><td>a</td><td>b</td></tr>" * 2500 + "</table>"],
    ids=["text", "cells"],
)
def test_an_article_too_costly_to_lay_out_is_cut_until_the_rest_is_asked_for(read, flood):
    user = read(post("A", 1, f"Start {flood} End"))
    assert "Start" in user.page() and "End" not in user.page()
    click_words(user, "Show the rest")
    assert user.page().endswith("End")


def test_zoom_and_find(read):
    user = read(post("A", 1, "<p>needle</p><p>hay</p><p>Needle</p>"))
    pane = user.window.article
    size = pane.reader.browser.document().defaultFont().pixelSize()
    user.press("Ctrl+=")
    assert pane.reader.browser.document().defaultFont().pixelSize() > size
    user.press("Ctrl+F")
    user.type(pane.reader.find_bar.text, "needle")
    found = []
    for _ in range(3):
        found.append(pane.reader.browser.textCursor().selectedText())
        user.qtbot.keyClick(pane.reader.find_bar.text, Qt.Key.Key_Return)
    assert found == ["needle", "Needle", "needle"]


@pytest.mark.parametrize("per_feed", [False, True])
def test_full_text_replaces_a_teaser(read, server, library, per_feed):
    paragraphs = "".join(
        f"<p>Paragraph {n} of the whole story, which the feed leaves out of its teaser.</p>" for n in range(9)
    )
    page = f"<html><body><article>{paragraphs}</article></body></html>".encode()
    user = read(
        post("A", 1), post("B", 2, "A teaser", server.put("/story", page, headers={"Content-Type": "text/html"}))
    )
    library.subscriptions.configure([1], {"full_text": per_feed})
    user.settle()
    user.press("J", *([] if per_feed else ["F"]))
    assert "Paragraph 8" in user.page()
    user.press("F")
    assert "Paragraph 8" not in user.page() and "A teaser" in user.page()
