"""A formula as one line of text, such as e^(kt) or (a+b)/2, for snippets, search and copying."""

import re
from xml.etree.ElementTree import Element

TOKENS = ("mi", "mn", "mo", "mtext", "ms")

_INVISIBLE = dict.fromkeys([0x2062, 0x2063, 0x2064, 0x200B]) | {0x2061: " "}
_RELATIONS = frozenset("=<>≤≥≠≈≡∼→⇒⇔↦∈∉⊂⊆")
_SCRIPT_END = "\u2060"  # becomes a space before a letter or digit, which would seem part of the script
_SINGLE = re.compile(r"[\d.]+|.|\([^()]*\)")
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "¯": "\u0304", "―": "\u0304", "→": "\u20d7"}
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}


def readable(math: Element) -> str:
    text = re.sub(rf"{_SCRIPT_END}(?=\w)", " ", _text(math).translate(_INVISIBLE))
    return " ".join(text.replace(_SCRIPT_END, "").split())


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _SINGLE.fullmatch(text) else f"({text})"


def _text(element: Element) -> str:
    name = element.tag
    if name in TOKENS:
        text = element.text or ""
        return f" {text} " if text in _RELATIONS or (name != "mn" and len(text) > 1 and text.isalpha()) else text
    parts = [_text(child) for child in element]
    match name, parts:
        case "mfrac", [above, below]:
            is_stack = element.get("linethickness", "").rstrip("ptxem.") in ("0", "0.0")
            return f"{above}, {below}" if is_stack else f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [radicand, degree]:
            return f"{_grouped(radicand)}^(1/{_grouped(degree)})"
        case "mover", [base, accent] if accent.strip() in _ACCENTS:
            return _grouped(base) + _ACCENTS[accent.strip()]
        case _, [base, *scripts] if name in _SCRIPTS:
            base = _grouped(base) if element[0].tag == "mfrac" or len(element[0]) > 2 else base.rstrip()
            marked = (mark + _grouped(script) for mark, script in zip(_SCRIPTS[name], scripts, strict=False))
            return base + "".join(marked).replace("^′", "′") + _SCRIPT_END
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mspace" | "mphantom", _:
            return " "
    return "".join(parts)
