"""The pane shows all of an article: formulas, notes, code, tables and pictures. And it sends the article on."""

import base64
import io
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QTextDocument, QWheelEvent
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication

from tests.support.pane import click_words, is_in_view, point_at
from tests.support.user import post
from ui.article_view.saving import file_name
from ui.state.preferences import Preferences

FILLER = "<p>Filler.</p>" * 80


def saved(image, kind="png", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def red(width=200, height=100):
    return Image.new("RGB", (width, height), "red")


@pytest.fixture
def read(launch, stand):
    def read(text, extra="", title="A", **preferences):
        stand.publish("one", post(title, 1, text, "https://site.example/a?b=1&c=2", extra))
        stand.refresh()
        stored = Preferences(stand.library.directory)
        for name, value in preferences.items():
            setattr(stored, name, value)
        stored.file.sync()
        user = launch()
        user.press("J")
        user.browser = user.window.article.reader.browser
        return user

    return read


def pictures(user):
    document, kind = user.browser.document(), QTextDocument.ResourceType.ImageResource.value
    found = [document.resource(kind, QUrl(slot.name)) for slot in document.slots]
    return [each.toImage() if hasattr(each, "toImage") else each for each in found]


def wait_for_pictures(user):
    user.wait(lambda: all(image.width() > 1 for image in pictures(user)))


def lines(user):
    """As they are laid out."""
    found, block = [], user.browser.document().begin()
    user.browser.document().size()
    while block.isValid():
        laid_out = map(block.layout().lineAt, range(block.layout().lineCount()))
        found += [block.text()[line.textStart() :][: line.textLength()].rstrip(" \u2028") for line in laid_out]
        block = block.next()
    return found


def test_a_formula_is_drawn_and_copied_as_text(read):
    user = read(r"<p>Half is \(\frac{1}{2}\), and <math><mtext>東京</mtext></math> stays text.</p>")
    wait_for_pictures(user)
    [formula] = pictures(user)
    assert any(formula.pixelColor(x, y).alpha() for x in range(formula.width()) for y in range(formula.height()))
    user.browser.selectAll()
    user.browser.copy()
    assert "Half is 1/2, and 東京 stays text." in QApplication.clipboard().text()
    QApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("written", "same"),
    [
        ("<mi>a</mi><mo>+</mo><mi>b</mi><mo>-</mo><mi>c</mi>", "<mi>a</mi><mo>+</mo><mi>b</mi><mo>−</mo><mi>c</mi>"),
        ("<mn>1</mn><mo>+</mo><mn>-2</mn>", "<mn>1</mn><mo>+</mo><mn>−2</mn>"),
        (
            "<msup><mstyle><mi>a</mi><mi>b</mi></mstyle><mn>2</mn></msup>",
            "<msup><mrow><mi>a</mi><mi>b</mi></mrow><mn>2</mn></msup>",
        ),
    ],
)
def test_no_part_of_a_formula_is_left_out_of_its_picture(read, written, same):
    user = read(f"<p><math>{written}</math> and <math>{same}</math></p>")
    wait_for_pictures(user)
    first, second = pictures(user)
    assert first == second


def test_the_sentence_after_a_displayed_formula_stays_together(read):
    user = read(r"<p>Take $$a=b$$ $x$, then</p><ul><li>$$c=d$$ $y$, now</li></ul>")
    wait_for_pictures(user)
    shown = [line.strip("\u200b") for line in lines(user) if line]
    assert shown[-5:] == ["Take", "\ufffc", "\ufffc, then", "\ufffc", "\ufffc, now"]


def test_readings_titles_and_comments_are_shown(read, server, opened_links):
    picture = f'<img src="{server.put("/p", saved(red()))}" title="The second punchline.">'
    user = read(
        f"<p><ruby>東京<rt>とうきょう</rt></ruby>で</p>{picture}", "<comments>https://forum.example/12</comments>"
    )
    assert "東京(とうきょう)で" in user.page() and "The second punchline." in lines(user)
    click_words(user, "Comments")
    assert opened_links == ["https://forum.example/12"]


@pytest.mark.parametrize(
    "note", ['<ol><li id="n">{}</li></ol>', '<ol><li id="n">\n<p>{}</p></li></ol>', '<a name="n"></a><p>{}</p>']
)
def test_a_footnote_leads_there_and_back(read, opened_links, note):
    claim = '<p>Claim<sup id="r"><a href="#n">[1]</a></sup></p>'
    user = read(FILLER + claim + FILLER + note.format('Source <a href="#r">return</a>'))
    for go_back in (lambda: click_words(user, "return"), lambda: user.click(user.browser.way_back)):
        click_words(user, "[1]")
        assert is_in_view(user.browser, "Source") and not is_in_view(user.browser, "Claim")
        go_back()
        assert is_in_view(user.browser, "Claim") and not user.browser.way_back.isVisible()
    assert opened_links == []


def test_sections_start_closed_and_open_by_a_click_or_a_search(read):
    user = read("<details open><summary><b>Spoiler</b></summary>Butler<details>Dagger</details></details>After")
    assert "After" in user.page() and "Butler" not in user.page()
    click_words(user, "Spoiler")
    assert "Butler" in user.page() and "Dagger" not in user.page()
    click_words(user, "Spoiler")
    assert "Butler" not in user.page()
    user.press("Ctrl+F")
    user.type(user.window.article.reader.find_bar.text, "dagger")
    assert user.browser.textCursor().selectedText() == "Dagger"


@pytest.mark.parametrize(
    "form",
    [
        "<pre><code>{}\n{}\n</code></pre>",
        "<pre><div>{}</div><div>{}</div></pre>",
        "<pre>{}<br>{}</pre>",
        "<p><code>{}\n{}</code></p>",
    ],
)
def test_code_keeps_its_lines_and_indentation(read, form):
    code = ["if a:", "    return " + " + ".join(["something"] * 10)]
    shown = lines(read(form.format(*code)))
    assert shown[shown.index(code[0]) :][:2] == code


def test_a_wide_table_keeps_its_words_whole_and_scrolls(read):
    headings = [f"Column{n}" for n in range(20)]
    user = read(f"<table><tr>{''.join(f'<th>{each}</th>' for each in headings)}</tr></table>")
    assert set(headings) <= set(lines(user))
    user.wait(user.browser.horizontalScrollBar().isVisible)


@pytest.mark.parametrize(
    "form",
    [
        "<p>Before</p>{}After",
        "<p>Before {} After</p>",
        "<blockquote><ul><li>Before{}After</li></ul></blockquote>",
        "<table><tr><td>Before</td><td><table><tr><td>{}</td><td>After</td></tr></table></td></tr></table>",
    ],
)
def test_a_large_picture_has_its_own_line_and_fits(read, server, form):
    user = read(form.format(f'<img src="{server.put("/p", saved(red(2000, 500), "webp"))}">'))
    wait_for_pictures(user)
    assert [line for line in lines(user) if line][-3:] == ["Before", "\ufffc", "After"]
    assert user.browser.horizontalScrollBar().maximum() == 0


def test_a_picture_that_cannot_be_shown_leaves_its_description_and_a_link(read, server, opened_links):
    damaged = server.put("/damaged", b"\x89PNG and no more")
    user = read(f'<img src="{server.url("/gone")}" alt="Floor plan" width="600" height="400"> <img src="{damaged}">')
    user.wait(lambda: "[Floor plan] [Picture]" in user.page())
    click_words(user, "Floor plan")
    assert opened_links == [server.url("/gone")] and "\ufffc" not in user.page()


def test_an_embedded_picture_of_any_size_needs_no_network(read, server):
    noise = base64.b64encode(saved(Image.effect_noise((700, 600), 99))).decode()
    remote = f'<img src="{server.put("/p", saved(red()))}" alt="Remote">'
    user = read(f'<img src="data:image/png;base64,{noise}">{remote}<p>End</p>', remote_images=False)
    wait_for_pictures(user)
    assert len(noise) > 300_000 and len(pictures(user)) == 1 and "[Remote]\nEnd" in user.page()
    assert [path for path, _ in server.requests] == ["/one"]


def test_a_dark_drawing_gets_a_light_page_in_the_dark_theme(read, server):
    drawing = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(drawing).line((0, 99, 299, 0), "black", 2)
    user = read(f'<img src="{server.put("/p", saved(drawing))}">', theme="light")
    wait_for_pictures(user)
    assert pictures(user)[0].pixelColor(5, 5).alpha() == 0
    user.state.preferences.theme = "dark"
    user.wait(lambda: pictures(user)[0].width() > 1 and pictures(user)[0].pixelColor(5, 5).lightness() > 200)
    user.state.preferences.theme = "light"


def test_a_white_drawing_gets_a_dark_page_in_the_light_theme(read, server):
    drawing = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(drawing).line((0, 99, 299, 0), "white", 2)
    user = read(f'<img src="{server.put("/p", saved(drawing))}">', theme="light")
    wait_for_pictures(user)
    corner = pictures(user)[0].pixelColor(5, 5)
    assert corner.alpha() == 255 and corner.lightness() < 60


def test_a_gif_moves(read, server):
    gif = saved(red(), "gif", save_all=True, append_images=[Image.new("RGB", (200, 100), "blue")], duration=60)
    user = read(f'<img src="{server.put("/p", gif)}">')
    wait_for_pictures(user)
    point = point_at(user.browser, user.browser.document().slots[0].cursor)
    for colour in ("#0000ff", "#ff0000", "#0000ff"):
        user.wait(lambda colour=colour: user.browser.viewport().grab().toImage().pixelColor(point).name() == colour)


def test_a_picture_is_enlarged_copied_and_saved(read, server, chosen_file):
    original = saved(red(3000, 1000), "avif")
    user = read(f'<a href="{server.put("/large.avif", original)}"><img src="{server.put("/p", saved(red()))}"></a>')
    wait_for_pictures(user)
    view, point = user.browser.viewport(), point_at(user.browser, user.browser.document().slots[0].cursor)
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point)))
    user.choose(QApplication.activePopupWidget(), "Copy picture")
    user.wait(lambda: QApplication.clipboard().image().width() == 3000)
    QApplication.clipboard().clear()
    user.click(view, point)
    viewer = user.dialog()
    assert 200 < viewer.picture.width() <= viewer.width()
    user.click(viewer.picture)
    assert viewer.picture.width() == 3000
    user.click(viewer.save)
    user.wait(lambda: chosen_file.exists() and chosen_file.read_bytes() == original)


def test_a_trackpad_zooms_no_faster_than_a_wheel(read):
    user = read("Text")
    for _ in range(31):
        turn = (QPoint(), QPoint(0, 8), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier)
        event = QWheelEvent(QPointF(9, 9), QPointF(9, 9), *turn, Qt.ScrollPhase.ScrollUpdate, False)
        QApplication.sendEvent(user.browser.viewport(), event)
    assert user.state.preferences.zoom == 2


def test_font_and_line_width_are_followed(read):
    user = read("word " * 200, line_width=20)
    narrow = len(lines(user))
    user.state.preferences.line_width = 0
    assert len(lines(user)) < narrow
    user.state.preferences.article_font = "Some Serif"
    assert user.browser.document().find("word").charFormat().font().family() == "Some Serif"


def test_an_article_is_saved_as_pdf_and_markdown_and_printed(read, server, chosen_file, monkeypatch):
    undrawn = "<math><mtext>東京</mtext></math>"
    user = read(f'<img src="{server.put("/p", saved(red(321, 100)))}"><details>{FILLER}{undrawn}</details>')

    def is_whole_pdf():
        pdf = chosen_file.read_bytes()
        return pdf.startswith(b"%PDF") and b"/Subtype /Image" in pdf and pdf.count(b"/Type /Page\n") > 1

    user.menu("File", "Save as PDF…")
    user.settle()
    assert is_whole_pdf()
    user.menu("File", "Save as Markdown…")
    user.settle()
    assert chosen_file.read_text().startswith("# A\n") and f"![]({server.url('/p')})" in chosen_file.read_text()
    target = chosen_file.with_suffix(".pdf")
    monkeypatch.setattr(QPrintDialog, "exec", lambda dialog: dialog.printer().setOutputFileName(str(target)) or 1)
    user.press("Ctrl+P")
    target.replace(chosen_file)
    assert is_whole_pdf()


def test_a_title_adds_nothing_to_an_email_but_its_subject(read, monkeypatch):
    links = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: links.append(url.toEncoded().data().decode()))
    title = "Žluť 100% &bcc=x@site.example"
    read("Text", title=title).menu("Article", "Email link")
    assert parse_qs(urlsplit(links[0]).query) == {"subject": [title], "body": ["https://site.example/a?b=1&c=2"]}


@pytest.mark.parametrize("cancels", [False, True])
def test_an_attached_file_is_downloaded_with_progress(read, server, chosen_file, cancels):
    rest, half = threading.Event(), bytes(1 << 20)

    def drip(handler):
        handler.send_response(200)
        handler.send_header("Content-Length", str(2 * len(half)))
        handler.end_headers()
        handler.wfile.write(half)
        rest.wait(30)
        handler.wfile.write(half)

    server.routes["/1.mp3"] = drip
    user = read("Notes", f'<enclosure url="{server.url("/1.mp3")}" type="audio/mpeg"/>')
    downloads = user.window.article.reader.downloads
    user.click(user.browser.viewport(), point_at(user.browser, user.browser.document().find("Download")))
    user.wait(lambda: downloads.lines[0].amount.text() == "1.0 MB of 2.1 MB")
    assert not chosen_file.exists()
    if cancels:
        user.click(downloads.lines[0].cancel)
    else:
        rest.set()
    user.wait(lambda: not downloads.lines)
    rest.set()
    assert [file.stat().st_size for file in chosen_file.parent.glob("chosen*")] == ([] if cancels else [2 * len(half)])


@pytest.mark.parametrize(
    ("stem", "name"),
    [("../../.profile", "profile.md"), ('a/b: "c"?', "a b c.md"), ("NUL", "_NUL.md"), ("ž" * 99, "ž" * 75 + ".md")],
)
def test_a_suggested_file_name_is_harmless(stem, name):
    assert file_name(stem, ".md") == name
