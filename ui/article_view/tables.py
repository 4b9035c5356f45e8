"""Tables of sanitised HTML: those that only arrange a newsletter give way, and those with data stay readable."""

import re
from dataclasses import dataclass, field

_PART = re.compile(r"<(/?)(table|caption|thead|tbody|tfoot|tr|th|td)\b[^>]*>")
_CELL = re.compile(r"<(t[dh])\b([^>]*)>(.*?)(?=</?t[dhr]\b|<table)", re.S)
_ROW = re.compile(r"<tr\b.*?</tr>", re.S)
_TAG = re.compile("<[^>]*>")
_MANY_COLUMNS = 5
_PROSE_LENGTH = 40
_PROSE_WIDTH = 200


@dataclass
class _Table:
    """What tells whether a table holds data or only arranges a page."""

    tags: list[re.Match[str]] = field(default_factory=list)
    cells_in_rows: list[int] = field(default_factory=list)
    has_headings: bool = False
    holds_table: bool = False

    def is_layout(self, html: str) -> bool:
        if self.has_headings:
            return False
        if self.holds_table or max(self.cells_in_rows, default=0) <= 1:
            return True
        is_one_row = sum(cells > 1 for cells in self.cells_in_rows) == 1
        return is_one_row and html.find("<img", self.tags[0].start(), self.tags[-1].end()) >= 0


def without_layout_tables(html: str) -> str:
    """The text with the cells of such tables as blocks, one under another."""
    enclosing: list[_Table] = []
    unwanted: set[int] = set()  # where their tags begin
    for tag in _PART.finditer(html):
        if tag[0].startswith("<table"):
            for outer in enclosing[-1:]:
                outer.holds_table = True
            enclosing.append(_Table())
        if not enclosing:
            continue
        table = enclosing[-1]
        table.tags.append(tag)
        match tag[1] + tag[2]:
            case "tr":
                table.cells_in_rows.append(0)
            case "td" | "th" if table.cells_in_rows:
                table.cells_in_rows[-1] += 1
                table.has_headings |= tag[2] == "th"
            case "/table" if enclosing.pop().is_layout(html):
                unwanted.update(each.start() for each in table.tags)

    def rewritten(tag: re.Match[str]) -> str:
        if tag.start() not in unwanted:
            return tag[0]
        return f"<{tag[1]}div>" if tag[2] in ("td", "caption") else ""

    return _PART.sub(rewritten, html) if unwanted else html


def with_room_for_prose(html: str) -> str:
    """The text with a width for cells of sentences, which Qt would narrow to a word among many columns."""

    def widened_cell(cell: re.Match[str]) -> str:
        is_prose = len(_TAG.sub("", cell[3])) > _PROSE_LENGTH and "colspan" not in cell[2]
        return f"<{cell[1]}{cell[2]} width={_PROSE_WIDTH}>{cell[3]}" if is_prose else cell[0]

    def widened_row(row: re.Match[str]) -> str:
        return _CELL.sub(widened_cell, row[0]) if len(_CELL.findall(row[0])) >= _MANY_COLUMNS else row[0]

    return _ROW.sub(widened_row, html)
