"""What an article says survives the way from a feed into the library: plain text, formulas, notes and pictures."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.content.lead_picture import lead_picture
from reader.content.sanitize import html_from_text, sanitize
from reader.model.fetching import Enclosure
from tests.support.server import item

BASE = "https://site.example/post"
HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
TEX = r'<annotation encoding="application/x-tex">\frac{1}{2}</annotation>'
PLACEHOLDER = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


@pytest.fixture
def stored(stand):
    def stored(text):
        stand.publish("one", item("Post", BASE, text=text))
        stand.refresh()
        return stand.library.details.of(stand.id_of("Post")).content

    return stored


def pictures(markup):
    return re.findall('<img src="([^"]*)"', sanitize(markup, BASE).html)


def group(element, *content):
    return f'<g data-mml-node="{element}">{"".join(content)}</g>'


def glyph(element, code):
    return group(element, f'<use data-c="{code}"></use>')


def drawn_by_mathjax(*content):
    return f'<mjx-container jax="SVG"><svg width="3ex"><g>{group("math", *content)}</g></svg></mjx-container>'


def test_plain_text_keeps_its_lines_and_brackets_and_gets_links(stored):
    content = stored("Line one\nWrite to Ann <ann@site.example> if x<y holds\n\nSee https://site.example/a?b=1&c=2.")
    assert content.html == (
        '<p>Line one<br>Write to Ann &lt;<a href="mailto:ann@site.example">ann@site.example</a>&gt; if x&lt;y holds</p>'
        '<p>See <a href="https://site.example/a?b=1&amp;c=2">https://site.example/a?b=1&amp;c=2</a>.</p>'
    )


@pytest.mark.parametrize(
    "text",
    [
        "a<b and c>d",
        "List<String> and Map<K, V>",
        "0<i<n",
        "see <https://site.example/x>",
        "I <3 you",
        "<unknown> said",
    ],
)
def test_what_only_looks_like_a_tag_is_text(text):
    assert sanitize(text, BASE).text == text
    if not text.startswith("a<b"):  # among real tags, a browser too would take that for one
        assert sanitize(f"<p>{text}</p>", BASE).text == text


@given(st.text("ab <>&\n@.:/$", max_size=40))
def test_no_character_of_a_plain_text_is_lost(text):
    if text.count("$") < 2:
        assert sanitize(html_from_text(text), BASE).text == " ".join(text.split())


@pytest.mark.parametrize("mark", ['style="white-space: pre-wrap"', 'style="white-space:pre"', 'xml:space="preserve"'])
def test_white_space_that_is_marked_as_significant_stays(mark):
    assert "one<br>&nbsp; two" in sanitize(f"<div {mark}>one\n  two</div>", BASE).html


@pytest.mark.parametrize(
    "written",
    [
        f"<math>{HALF}</math>",
        f"<m:math>{HALF.replace('<m', '<m:m').replace('</m', '</m:m')}</m:math>",
        f'<span class="katex"><span class="katex-mathml"><math><semantics>{HALF}{TEX}</semantics></math></span>'
        '<span class="katex-html" aria-hidden="true">21</span></span>',
        f"<mjx-container><svg><path/></svg><mjx-assistive-mml><math>{HALF}</math></mjx-assistive-mml></mjx-container>",
        f'<span class="mwe-math-element"><span style="display: none"><math>{HALF}</math></span><img src="/h"></span>',
        r'<span class="MathJax_Preview">half</span><script type="math/tex">\frac{1}{2}</script>',
        r'<img class="latex" src="https://s0.wp.com/latex.php?latex=x" alt="\frac{1}{2}">',
        r'<img class="quicklatex-auto-format" src="/q.png" alt="\[\frac{1}{2}\]" title="Rendered by QuickLaTeX">',
        r'<span class="math inline">\(\frac{1}{2}\)</span>',
        r'<span class="math">\frac{1}{2}</span>',
        r'<span class="katex-eq" data-katex-display="false">\frac{1}{2}</span>',
        r'<code class="language-math math-inline">\frac{1}{2}</code>',
        r'<span data-math-style="inline">\frac{1}{2}</span>',
        r"<d-math>\frac{1}{2}</d-math>",
        r'<img class="math" src="/_images/math/1.png" alt="\frac{1}{2}">',
        '<img src="https://latex.codecogs.com/png.latex?%5Cfrac{1}{2}">',
        drawn_by_mathjax(group("mfrac", glyph("mn", "31"), glyph("mn", "32"), "<rect></rect>")),
        r"$\frac{1}{2}$",
        r"$$\frac{1}{2}$$",
        r"\[\frac{1}{2}\]",
        r"$latex \frac{1}{2}$",
        r"[latex]\frac{1}{2}[/latex]",
        r"\begin{equation}\frac{1}{2}\end{equation}",
        r"""<span class="latex-rendered" data-attrs='{"persistentExpression":"\\frac{1}{2}"}'></span>""",
    ],
)
def test_a_formula_from_any_generator_comes_once_and_can_be_read(written):
    article = sanitize(f"<p>Half is {written} here.</p>", BASE)
    assert article.text == "Half is 1/2 here."
    assert article.html.count("<mfrac>") == 1 and "<img" not in article.html


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"$$\newcommand{\half}[1]{\frac{#1}{2}}$$ Take $\half{a+b} - \half c$", "Take (a+b)/2−c/2"),
        (r"\(\def\E{\mathbb{E}} \DeclareMathOperator{\tr}{tr}\) $\E \in \R$, $\tr A$", "𝔼 ∈ ℝ, tr A"),
        (r"$$\def\a{\a\a} \a$$", r"$$\def\a{\a\a} \a$$"),
        (r"$$\newcommand{\a}{b$$", r"$$\newcommand{\a}{b$$"),
    ],
)
def test_an_articles_own_macros_are_expanded_unless_they_have_no_end(written, text):
    assert sanitize(written, BASE).text == text


def test_a_drawing_by_mathjax_is_read_in_the_right_order():
    scripts = group("msubsup", glyph("mi", "1D465"), glyph("mn", "32"), glyph("mi", "1D456"))
    root = group("msqrt", f"<g>{glyph('mn', '37')}</g>", glyph("mo", "221A"))
    assert sanitize(drawn_by_mathjax(scripts, glyph("mo", "2B"), root), BASE).text == "x_i^2+√7"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("def f():\n  a = 1\n  return a", "<p>def f():<br>&nbsp; a = 1<br>&nbsp; return a</p>"),
        ("Laid out\n      by the\n      feed", "<p>Laid out<br>by the<br>feed</p>"),
        ("?a=1&copy=2 &copy; us", "?a=1&amp;copy=2 © us"),
        ("<b>Run</b>\n```sh\nif a\n  b\n```\nDone", "<b>Run</b>\n<pre>if a\n  b\n</pre>Done"),
        ("<i>A</i>\nb\n\nc\n- d\n\ne<br>f\n\ng", "<i>A</i>\nb<br><br>c<br>- d<br><br>e<br>f<br><br>g"),
        ("a<br>\n\nb<br>\n- c", "a<br>\n\nb<br>\n- c"),
        ('<p class="math">Sums are hard</p>', "<p>Sums are hard</p>"),
        ('<p class="whitespace-pre-wrap">a\nb</p>', "<p>a<br>b</p>"),
        ('<p style="text-decoration: line-through">old <b>price</b></p>', "<p><s>old <b>price</b></s></p>"),
    ],
)
def test_the_shape_of_a_text_survives(text, expected):
    assert sanitize(text, BASE).html == expected


@pytest.mark.parametrize(
    ("title", "text"), [("42", "42"), ("Well-thought-out", "Well-thought-out"), ("my-cat-2", ""), ("IMG_0042", "")]
)
def test_a_title_counts_unless_it_is_the_name_of_the_file(title, text):
    assert sanitize(f'<img src="/my-cat-2-300x200.jpg" title="{title}">', BASE).text == text


def test_a_counting_picture_is_no_content(stand):
    content = '<content:encoded><![CDATA[<img src="/c.gif" width="1" height="1">]]></content:encoded>'
    stand.publish("one", item("Post", BASE, text="The teaser", extra=content))
    stand.refresh()
    assert stand.library.details.of(1).content.text == "The teaser"


@pytest.mark.parametrize(
    "text",
    [
        'cd "$HOME_DIR"; a=$(pwd)',
        "From $5 to $10 a month",
        "US$3 or $4.50",
        "$AAPL and $TSLA",
        "Rated $$ or $$$",
        "<code>$a_b$</code>",
    ],
)
def test_money_and_code_are_no_formulas(text):
    assert sanitize(f"<p>{text}</p>", BASE).html == f"<p>{text}</p>"


@pytest.mark.parametrize("link", ["#n1", f"{BASE}#n1", "/post/#n1"])
def test_a_footnote_link_stays_within_the_article(link):
    note = (
        f'<p>A claim.<a href="{link}">1</a> <a href="#gone">2</a></p><ol><li id="n1">Source</li><li id="x">B</li></ol>'
    )
    assert sanitize(note, BASE).html == (
        f'<p>A claim.<a href="#n1">1</a> <a href="{BASE}#gone">2</a></p>'
        '<ol><li><a id="n1"></a>Source</li><li>B</li></ol>'
    )


@pytest.mark.parametrize(
    "written",
    [
        '<img data-srcset="/small.png 75w, /medium.png 640w, /real.png 1024w, /huge.png 4000w">',
        '<img src="/small.png" srcset="/small.png 150w,/real.png 1200w">',
        f'<img src="{PLACEHOLDER}" data-lazy-src="/real.png">',
        f'<img src="{PLACEHOLDER}" data-src="/real.png" width="1" height="1">',
        f'<img src="{PLACEHOLDER}" class="lazy"><noscript><img src="/real.png"></noscript>',
        '<noscript><img src="/real.png"></noscript><img data-src="/real.png">',
        '<picture><source srcset="/real.png 1000w"><img alt=""></picture>',
        '<img src="/small.png" srcset="/small.png 75w, /real.png 500w">',
        f'<img src="{PLACEHOLDER}" data-slider-lazyload="/real.png">',
        '<img src="/real.png" data-avatar="/other.png">',
        '<object data="/real.png">No picture</object>',
        '<picture><source srcset="/real.png 1200w, /small.png 300w"><img src="/small.png"></picture>',
        '<picture><source srcset="/other.webp"><img src="/real.png"></picture>',
        '<amp-img src="/real.png"><noscript><img src="/real.png"></noscript></amp-img>',
        '<img src="/lazy-placeholder.gif" data-original="/real.png" style="display:none">',
    ],
)
def test_a_lazy_picture_comes_once_and_large_enough(written):
    assert pictures(written) == ["https://site.example/real.png"]


def test_embedded_pictures_and_drawings_stay_and_icons_go():
    drawing = '<svg width="300" height="90"><text>Plan</text></svg><svg width="16"><path d="M0 0"/></svg>'
    [picture, svg] = pictures(f'<img src="data:image/png;base64,{"A" * 99}"><img src="{PLACEHOLDER}">{drawing}')
    assert picture.startswith("data:image/png") and svg.startswith("data:image/svg+xml")


def test_quotations_struck_text_and_links_to_other_programs(stored):
    content = stored('<p><q>a <q>b</q></q> <strike>old</strike> <a href="magnet:?xt=urn:btih:abc">get</a></p>')
    assert content.text == "“a ‘b’” old get"
    assert "<s>old</s>" in content.html and '<a href="magnet:?xt=urn:btih:abc">' in content.html


def test_a_list_keeps_its_lettering_and_its_ticks():
    written = '<ol type="a"><li><input checked type="checkbox"> Done</li><li><input type=checkbox> Not</li></ol>'
    assert sanitize(written, BASE).html == '<ol type="a"><li>☑ Done</li><li>☐ Not</li></ol>'


def test_the_lead_picture_is_no_face_button_or_divider():
    tags = ['src="https://gravatar.com/1"', 'src="https://a.example/2" width="600" height="4"', f'src="{BASE}.jpg"']
    markup = "".join(f"<img {tag}>" for tag in tags)
    assert lead_picture(markup, []) == f"{BASE}.jpg"
    assert lead_picture(markup, [Enclosure("https://a.example/3", "image/png")]) == "https://a.example/3"


def test_markdown_keeps_structure_and_lets_no_text_become_markup(stand):
    text = (
        f"<h2>Part</h2><p>{html.escape('<b> *not* [a](b)')} is <math>{HALF}</math></p><pre>if a:\n    b</pre>"
        '<a href="/a (1)"><img src="/p.png" alt="x]y"></a>'
    )
    stand.publish("one", item("On <b> & *stars*", BASE, text=text))
    stand.refresh()
    detail = stand.library.details.of(1)
    lines = stand.library.details.as_markdown(detail, detail.content.html).splitlines()
    assert lines[0] == r"# On \<b\> \& \*stars\*" and f"<{BASE}>" in lines
    assert [line for line in lines[lines.index("## Part") + 1 :] if line] == [
        r"\<b\> \*not\* \[a\](b) is 1/2",
        *("```", "if a:", "    b", "```"),
        r"[![x\]y](https://site.example/p.png)](https://site.example/a%20%281%29)",
    ]
