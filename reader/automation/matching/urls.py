"""Addresses without what does not name the page. No request is ever made."""

import base64
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

_TRACKING = re.compile(
    r"""(?:amp;)?(?:
        (?:utm|mtm|pk|piwik|matomo|hsa|trk|ns|itm|_bta|oly|vero)_\w+
        | at_(?:medium|campaign\w*|custom\d|link_\w+|format|ptr_\w+|bbc_team) | tw_(?:source|campaign|term|content|adid)
        | (?:fb|g|d|tw|y|tt|nd|msc?|ms)clid | msclkid | gclsrc | gpromocode | gqt | [gw]braid | gad_\w+ | srsltid
        | _ga | _gl | _ke | _kx | _hsenc | _hsmi | mc_[ce]id | gdfms | gdftrk | gdffi | redirect_(?:log_)?mongo_id
        | sb_referer_host | mkwid | pcrid | ef_id | s_kwcid | dm_i | epik | _branch_match_id | mkevt | mk[cr]id
        | campid | toolid | customid | igsh(?:id)? | si | sms_(?:source|click|uph) | sccid | rtid | irclickid | vmcid
        | mkt_tok | ito | traffic_source | cmp(?:id)? | ftag | [nio]cid | smid | smtyp | xtor | wpisrc | reflink
        | wt[._]z?mc(?:_id)? | sara_ref | ref_(?:src|url) | guccounter | guce_referrer(?:_sig)? | tk\.rss\w*
    )(?:=|$)
    # These names identify the page on some sites, so the value decides.
    | (?:source|src|ref|mod|from|feed|via|partner|origin|feedtype)=(?:rss|atom|feed|newsletter|twitter|facebook)
    | rss(?:=1|=true)?$""",
    re.IGNORECASE | re.VERBOSE,
)
# Too likely to name the page for Same URL, unless the path already names an article.
_REFERRAL = re.compile(r"(?:source|src|ref|referrer|mod|from|via|partner|share|feature|spm)=", re.IGNORECASE)
_VARIANT_PARAMETER = re.compile(r"(?:amp(?:=1|=true|=)?|_amp=true|(?:output(?:type)?|format)=amp|m=[01]|usqp=.*)", re.I)
_PARTS = re.compile(r"(?:https?:)?//(?:[^/?#@]*@)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.IGNORECASE | re.DOTALL)
_HOST_VARIANT = re.compile(r"^(?:(?:www\d?|m|mobile|amp)\.)+(?=.+\.)|(?<=\.)m\.(?=.+\.)|\.?:(?:80|443)$|\.$")
_PATH_VARIANT = re.compile(r"^/amp(?=/.)|(?<=.)/amp(?=/|$)|\.amp(?=\.html?$|$)|/index\.(?:html?|php)$")
_TARGET_PARAMETER = re.compile(r"(?:url|u|q|to|target|dest(?:ination)?|redirect(?:_?ur[li])?|link|uddg|r|z)=(.+)", re.I)
_REDIRECT_PATH = re.compile(
    r"/?|.*/(?:url|l|out|away|go|goto|r|link|click|apiclick|redir(?:ect)?|track|exit)(?:\.\w+)?(?:/.*)?", re.I
)
_REDIRECT_HOST = re.compile(r"(?:out|l|r|go|links?|click|redirect|track(?:ing)?)\.")
_AMP_CACHE = re.compile(r"(?:[^/]*\.cdn\.ampproject\.org/[cv]|google\.[a-z.]+/amp)/(?:s/)?(.+)")
_GOOGLE_NEWS = re.compile(r"news\.google\.com/(?:rss/)?articles/([\w-]+)", re.ASCII)
_WRAPPED_IN_PATH = re.compile(r"[/*](https?(?:://|%3A%2F%2F).+)", re.IGNORECASE)
_COUNTRY_SUFFIX = re.compile(r"\.(?:com?|org|net|gov|edu|ac)\.\w\w$")
_LONG_NUMBER = re.compile(r"\d{6,}")
_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?|[0-3]\d[0-3]\d20\d\d|\d\d(?:0[1-9]|1[0-2])[0-3]\d")
_MOST_WRAPPERS = 4


@lru_cache(4096)
def _untracked(parameters: str) -> str:
    return "&".join(parameter for parameter in parameters.split("&") if not _TRACKING.match(parameter))


def without_tracking(url: str) -> str:
    """The address less the tracking parameters of its query and fragment, otherwise byte for byte."""
    if "?" not in url and "#" not in url:
        return url
    rest, hash_mark, fragment = url.partition("#")
    address, question_mark, query = rest.partition("?")
    for mark, parameters in ((question_mark, query), (hash_mark, fragment)):
        kept = _untracked(parameters)
        if kept or not parameters:
            address += mark + kept
    return address


def page_address(url: str) -> str:
    """One spelling for a page's tracked, secure, mobile, AMP and wrapped addresses."""
    for _ in range(_MOST_WRAPPERS):
        parts = _PARTS.fullmatch(without_tracking(url))
        if not parts:
            return url
        host, path, query, fragment = parts.groups()
        host = _plain_host(host)
        url = _target(host, path, query)
        if not url:
            break
    if host == "youtu.be":
        host, path, query = "youtube.com", "/watch", f"v={path[1:]}"
    if "amp" in path or "/index." in path:
        path = _PATH_VARIANT.sub("", path)
    path = unquote(path).rstrip("/")
    names_article = path.count("-") > 1
    kept = sorted(
        parameter
        for parameter in query.split("&")
        if parameter and not (_VARIANT_PARAMETER.fullmatch(parameter) or (names_article and _REFERRAL.match(parameter)))
    )
    # A fragment may be the only thing that tells the entries of a change log or live blog apart.
    return f"{host}{path or '/'}?{'&'.join(kept)}#{'' if fragment in ('comments', 'more', 'top') else fragment}"


def article_number(address: str) -> str:
    """A page address's site and long numbers, which news sites keep when they rename an article. Empty without any."""
    numbers = [number for number in _LONG_NUMBER.findall(address) if not _DATE.fullmatch(number)]
    return " ".join([site_of(address), *numbers]) if numbers else ""


def site_of(address: str) -> str:
    """The publisher's domain in a page address, without subdomains."""
    return _domain(address.partition("/")[0])


@lru_cache(4096)
def _plain_host(host: str) -> str:
    return _HOST_VARIANT.sub("", host.lower())


@lru_cache(4096)
def _domain(host: str) -> str:
    return ".".join(host.split(".")[-3 if _COUNTRY_SUFFIX.search(host) else -2 :])


def _target(host: str, path: str, query: str) -> str:
    """The address that a redirect wrapper or AMP cache carries, or nothing."""
    if cached := _AMP_CACHE.fullmatch(host + path):
        return f"//{cached[1]}?{query}"
    if encoded := _GOOGLE_NEWS.fullmatch(host + path):
        with suppress(ValueError):
            if found := re.search(rb"https?://[!-~]+", base64.urlsafe_b64decode(encoded[1] + "==")):
                return found[0].decode()
    if wrapped := _WRAPPED_IN_PATH.search(path):
        return f"{unquote(wrapped[1])}?{query}"
    if query.startswith(("http://", "https://")):
        return query
    if "http" in query and (_REDIRECT_PATH.fullmatch(path) or _REDIRECT_HOST.match(host)):
        for parameter in query.split("&"):
            if (named := _TARGET_PARAMETER.match(parameter)) and _PARTS.match(target := unquote(named[1])):
                return target
    return ""
