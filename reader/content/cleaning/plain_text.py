"""Text that is not markup: its lines, its angle brackets and its bare addresses."""

import html
import re
import textwrap
from collections.abc import Set

from reader.web.addresses import absolute

_ELEMENTS = frozenset(
    """a abbr acronym address area article aside audio b base bdi bdo big blink blockquote body br button canvas caption
    center cite code col colgroup data dd del details dfn dialog dir div dl dt em embed fieldset figcaption figure font
    footer form frame h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img input ins kbd label legend li link
    main map mark math menu meta nav nobr noembed noscript object ol optgroup option p param picture pre q rb rp rt ruby
    s samp script section select small source span strike strong style sub summary sup svg table tbody td template
    textarea tfoot th thead time title tr track tt u ul var video wbr""".split()  # noqa: SIM905
)
_TAG_NAME = re.compile(r"<([a-zA-Z][^\s/>]*)")
_WHOLE_TAG = re.compile(r"<([^\s/>]+)(?:[^<>]*/>|\s+[\w:-]+\s*=[^<>]*>)")
_CLOSING_TAG = re.compile(r"</([^\s<>]+)")
# What text never has by chance, unlike "a<b and c>d".
_SIGN_OF_MARKUP = re.compile(
    r"</[a-z][\w:-]*\s*>|<(?:br|p|hr|li|div|ul|ol|pre|table|blockquote|h[1-6]|b|i|em|strong)\s*/?>"
    r"|<[a-z][\w:-]*+(?:\s+[\w:-]++)+\s*=\s*[\"'\w/#]|<[a-z][\w:-]*\s*/>|<!--|<!\[CDATA|<!doctype",
    re.I,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n(?:[ \t\r]*\n)*")
_FENCED_CODE = re.compile(r"^```[\w+-]* *\n((?:(?!```)[^<])*+)``` *$\n*", re.M)  # as Markdown writes it
_BEFORE_LIST_ITEM = re.compile(r"(?<!<br>)\n(?= *(?:[-*•]|\d{1,2}\.) )")
_SPACES = re.compile(r"^ +| {2,}", re.M)
_ADDRESS = re.compile(
    r"<a\b.*?</a>|<code>.*?</code>|<pre\b.*?</pre>|<math\b.*?</math>|<[^>]*>|"
    r"(?P<web>(?:https?://|(?<![\w@./-])www\.)[\w\[](?:&amp;|[^\s<>&\"“”«»\u3000-\u303f\uff00-\uffef])+)|"
    r"(?P<mail>(?<![\w.+/:-])[\w.+-]{1,64}@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)*\.[a-zA-Z]{2,}\b)",
    re.S | re.A,
)
_DOMAIN_AFTER_AT = re.compile(r"@(?<=\w@)[\w-]+\.\w")


def tag_names(markup: str) -> set[str]:
    """What a browser would take for the names of elements, in lower case."""
    return {name.lower() for name in set(_TAG_NAME.findall(markup))}


def is_markup(text: str) -> bool:
    """Whether a text is HTML, which feeds do not say reliably."""
    return bool(_SIGN_OF_MARKUP.search(text))


def escape_false_tags(markup: str, names: Set[str]) -> str:
    """Keep as text what only begins like a tag, such as <ann@site.example>, List<String> and x<y."""
    unknown = names - _ELEMENTS
    if not unknown:
        return markup
    unknown -= {name.lower() for name in _CLOSING_TAG.findall(markup)}

    def escaped(start: re.Match[str]) -> str:
        name = start[1].lower()
        is_text = name in unknown and (name.endswith(":") or not _WHOLE_TAG.match(markup, start.start()))
        return "&lt;" + _escaped_rest(start[1]) if is_text else start[0]

    return _TAG_NAME.sub(escaped, markup) if unknown else markup


def _escaped_rest(name: str) -> str:
    """A false tag's name as text, up to a real tag that it runs into, as in "0<i<n<br>"."""
    text, bracket, last = name.rpartition("<")
    return text.replace("<", "&lt;") + (bracket if len(last) != 1 else bracket and "&lt;") + last


def lines_as_html(escaped_text: str) -> str:
    """Paragraphs and line breaks for a text's lines, less the indentation that the feed's layout gave them all."""
    first, _, rest = escaped_text.replace("\r\n", "\n").replace("\r", "\n").strip().partition("\n")
    opens_block = first.rstrip().endswith((":", "{", "(", "["))
    if rest.count("\n") and rest[:1] in " \t\n" and not opens_block:
        rest = textwrap.dedent(rest)
    paragraphs = _BLANK_LINE.split(f"{first}\n{rest}".rstrip())
    return "".join("<p>" + keep_spaces(paragraph).replace("\n", "<br>") + "</p>" for paragraph in paragraphs)


def keep_spaces(text: str) -> str:
    """Indentation and columns, in spaces that HTML does not collapse."""
    if "  " not in text and "\t" not in text and "\n " not in text:
        return text
    return _SPACES.sub(lambda run: "\xa0" * (len(run[0]) - 1) + " " if run[0] != " " else "\xa0", text.expandtabs(4))


def relies_on_line_ends(cleaned: str) -> bool:
    """Whether a text without paragraph tags is divided by its own lines rather than by br tags."""
    return "\n" in cleaned and ("<br>" not in cleaned or len(_BLANK_LINE.findall(cleaned)) > 2 * cleaned.count("<br>"))


def separate_paragraphs(cleaned: str) -> str:
    """Add breaks to a text with links or emphasis but no paragraph tags, as blog editors store it."""
    parts = _FENCED_CODE.split(cleaned.strip())
    return "".join(f"<pre>{part}</pre>" if n % 2 else _with_breaks(part) for n, part in enumerate(parts))


def _with_breaks(prose: str) -> str:
    return _BEFORE_LIST_ITEM.sub("<br>", _BLANK_LINE.sub("<br><br>", prose))


def has_addresses(text: str) -> bool:
    return "://" in text or "www." in text or ("@" in text and bool(_DOMAIN_AFTER_AT.search(text)))


def link_addresses(cleaned: str) -> str:
    """Make links of the web and mail addresses in sanitised HTML, outside its links and code."""
    return _ADDRESS.sub(_linked, cleaned)


def _linked(found: re.Match[str]) -> str:
    if found["mail"]:
        return f'<a href="mailto:{found[0]}">{found[0]}</a>'
    if not found["web"] or found[0].endswith(("...", "…")):  # a shortened address leads nowhere
        return found[0]
    written = found[0].replace("&amp;", "&")
    address = written.rstrip(".,;:!?'’*")
    for opening, closing in ("()", "[]"):
        if address.endswith(closing) and address.count(closing) > address.count(opening):
            address = address[:-1].rstrip(".,;:!?")
    url = absolute(address if address.startswith("http") else f"https://{address}")
    if not url:
        return found[0]
    after = html.escape(written[len(address) :], quote=False)
    return f'<a href="{html.escape(url)}">{html.escape(address, quote=False)}</a>{after}'
