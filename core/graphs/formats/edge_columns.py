"""Whether an edge list has a header, and which columns are the ends and the weight. What is in doubt is asked."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from liftlab.core.base.tables.numbers import is_count, is_number
from liftlab.core.base.tables.rows import Row
from liftlab.core.base.tables.table import TITLE_ROWS, Table
from liftlab.core.errors import Question
from liftlab.core.files import Source

ROLES = ("From", "To", "Weight")

_ENDS = [
    (re.compile(rf"({tail})(node|vertex)?(id|name)?"), re.compile(rf"({head})(node|vertex)?(id|name)?"))
    for tail, head in [
        ("source|src|from|origin", "target|tgt|dst|dest|destination|to"),
        ("start|tail|sender|parent|von", "end|head|receiver|child|nach"),
        ("(v|x|var|column|node|vertex)1", "(v|x|var|column|node|vertex)2"),
    ]
]
_WEIGHT = re.compile(r"(edge)?(weight|wt|w|value|theta|θ|cost|length|distance|strength|count|capacity|gewicht|poids)s?")
_SERIAL = re.compile(r"(edge)?(id|key|index)|unnamed\d+|")
"""These are the titles that programs write."""
_TITLE_OR_NAME = re.compile(
    r"(node|vertex|id|name|person|friend|user|actor|ego|alter|member|follower|followee|author|gene|protein|city|knoten"
    r"|character|item|first|second|left|right|neighbou?r|source|target|from|to|quelle|ziel)(id|name)?[12ab]?"
)
"""A list with spaces seldom has a header, and is asked about only if it starts with two such words."""
_NETWORKX_WEIGHT = re.compile(r"""["']weight["']:\s*(?:np\.\w+\()?([^,})]+)""")
_SEPARATORS = {None: "an edge list", "\t": "a table with tabs", "|": "a table with bars"}


@dataclass(frozen=True)
class Columns:
    """Where things stand in the rows of a table, which now knows its header."""

    table: Table
    tail: int
    head: int
    weight: int | None
    width: int | None = None
    """A longer row is a mistake."""

    @property
    def way(self) -> int | None:
        """Gephi's column that says of each edge whether it is directed."""
        titles = _plain(self.table.titles)
        return titles.index("type") if "type" in titles else None

    @property
    def reading(self) -> tuple[str, str]:
        """What the table was taken for, and where its weights come from."""
        table = self.table
        facts = [f"{_SEPARATORS.get(table.separator, 'CSV')} with {'a' if table.header else 'no'} header"]
        if table.header or (self.tail, self.head) != (0, 1):
            facts.append(f"edges from {table.title(self.tail)} to {table.title(self.head)}")
        ways = self.way is not None and {"directed", "undirected"} >= set(_plain(table.column(self.way)))
        used = (self.tail, self.head, self.weight, self.way if ways else None)
        ignored = [table.title(at) for at in range(table.width if table.header else _width(table)) if at not in used]
        if ignored:
            facts.append(f"ignoring {', '.join(ignored[:5])}{' and more' if ignored[5:] else ''}")
        return "; ".join(facts), "" if self.weight is None else f"weights from {table.title(self.weight)}"


def find_columns(table: Table) -> Columns:
    if header := _header(table):
        table = table.under(header)
    if table.source.columns is not None:
        chosen = table.chosen_columns()
        if len(chosen) not in (2, 3):
            raise table.source.error("choose two columns for the ends of an edge, and perhaps a third for its weight")
        width = table.width if table.header else None
        return Columns(table, chosen[0], chosen[1], chosen[2] if chosen[2:] else None, width)
    if table.titles in (["", "0", "1"], ["", "0", "1", "2"]):  # pandas numbers the columns that have no titles
        return Columns(table, 1, 2, 3, table.width)
    if table.header and not (all(map(is_count, table.titles)) and table.width <= 3):
        return _by_titles(table)
    beyond = [without_remarks(row.cells, table)[2:] for row in table.body]
    if len(beyond) > 1 and all(len(cells) > 1 or (cells and not is_number(cells[0])) for cells in beyond):
        raise _which_columns(table, _likely_columns(table))
    if _starts_with_row_numbers(table):
        raise _which_columns(table, [1, 2])
    return Columns(table, 0, 1, 2, width=3)


def _starts_with_row_numbers(table: Table) -> bool:
    """pandas counts its rows from 0. So do the tails of a weighted path, but those make no loops."""
    if table.separator != "," or len(table.body) < 3 or any(len(row.cells) != 3 for row in table.body):
        return False
    counting = all(row.cells[0] == str(number) for number, row in enumerate(table.body))
    return counting and all(map(is_count, table.column(2))) and any(row.cells[0] == row.cells[1] for row in table.body)


def present_choice(source: Source) -> Question:
    """The question to which the way that this edge list is read now would be the answer, for those who disagree."""
    columns = find_columns(Table.of(source))
    places = [columns.tail, columns.head]
    if columns.weight is not None and columns.weight < _width(columns.table):
        places.append(columns.weight)
    return columns.table.question("How is this table meant?", "", ROLES, places).question


def _header(table: Table) -> Row | None:
    if chosen := table.header_with_chosen_titles():
        return chosen
    if table.source.header is False or not table.sample:
        return None
    if titled := titled_header(table):
        return titled
    table = replace(table, sample=[Row(line, without_remarks(cells, table) or cells) for line, cells in table.sample])
    first = _first_full_row(table)
    if table.source.header:
        counts = table.sample[0]
        return counts if first is None or all(map(is_count, counts.cells)) else first
    if first is None or not (below := table.under(first)).body:
        return None
    ends = _likely_columns(below)[:2]
    by_numbers = table.has_header_by_numbers(first)
    if by_numbers is False or _comes_again(below, ends):
        return first if by_numbers and not first.cells[0] else None
    if by_numbers and (table.separator or len(below.titles) > 2 or len(below.column(1)) > 1):
        return first
    if table.separator is None and not all(map(_TITLE_OR_NAME.fullmatch, _plain(first.cells[:2]))):
        return None
    ask = f"Is the first row, {' and '.join(map(below.title, ends))}, a header or an edge?"
    raise below.question(ask, "Say --header or --no-header.", ROLES, _likely_columns(below))


def titled_header(table: Table) -> Row | None:
    """The row with titles such as source and target, unless they are names that come again or data stands above."""
    distinct = {tuple(row.cells) for row in table.sample}
    uses = Counter(cell for cells in distinct for cell in cells)
    for row in table.sample[:TITLE_ROWS]:
        ends = _titled_ends(row.cells)
        if ends and all(uses[row.cells[end]] == 1 for end in ends) and not any(map(is_number, row.cells[:3])):
            return row
        if len(row.cells) > 1 and row.cells[0] and uses[row.cells[0]] > 1:
            break
    return None


def _first_full_row(table: Table) -> Row | None:
    """The first row that is as wide as most are, or the first of two cells or more if that is no mere title."""
    wide = [row for row in table.sample[:TITLE_ROWS] if len(row.cells) > 1]
    if not wide:
        return None
    below = table.under(wide[0])
    if below.titles != wide[0].cells or not wide[0].cells[0] or _comes_again(below, [0, 1]):
        return wide[0]
    if table.separator is not None and len(wide[0].cells) > table.usual_width:  # the last columns are empty
        return wide[0]
    full = [row for row in wide if len(row.cells) == table.usual_width]
    if len(full) > 3 and table.has_header_by_numbers(full[0]) is None and table.has_header_by_numbers(full[1]):
        return full[1]
    return next(iter(full), wide[0])


def _comes_again(table: Table, ends: list[int]) -> bool:
    """Whether one of the header's cells in these columns is the name of a node below."""
    names = {title for end in ends for title in table.titles[end : end + 1] if title}
    if any(not names.isdisjoint(table.column(end)) for end in ends):
        return True
    if all(table.source.text.count(name) == 1 for name in names):
        return False
    return any(row.cells[end] in names for row in table.rows() for end in ends if end < len(row.cells))


def _by_titles(table: Table) -> Columns:
    titles = _plain(table.titles)
    weights = [at for at, title in enumerate(titles) if _WEIGHT.fullmatch(title)]
    weights = [at for at in weights if "weight" in titles[at]] or weights
    others = [at for at, title in enumerate(table.titles) if title and at not in weights]
    ends = _titled_ends(table.titles) or others
    if len(ends) != 2:
        raise _which_columns(table, _likely_columns(table))
    numeric = [at for at in others if at not in ends and not _SERIAL.fullmatch(titles[at])]
    candidates = weights or [at for at in numeric if any(map(is_number, table.column(at)))]
    if len(weights) == 1 or not candidates:
        return Columns(table, ends[0], ends[1], weights[0] if weights else None, len(titles))
    pair = ",".join(_as_option(table, end) for end in ends)
    ask = f"Is {' or '.join(map(table.title, candidates[:5]))} the weight of an edge?"
    advice = f"If so, say --columns {pair},{_as_option(table, candidates[0])}, and else --columns {pair}."
    raise table.question(ask, advice, ROLES, ends)


def _which_columns(table: Table, likely: list[int]) -> Exception:
    advice = f"Say so, as in --columns {','.join(_as_option(table, place) for place in likely)}."
    return table.question(
        "Which columns are the ends of an edge, and which, if any, its weight?", advice, ROLES, likely
    )


def _likely_columns(table: Table) -> list[int]:
    """The chosen columns, or as a suggestion the two that share most names, with a column of numbers after them."""
    if table.source.columns is not None and len(table.source.columns) > 1:
        return table.chosen_columns()
    names = [set(table.column(place)) for place in range(min(max(table.width, 2), 12))]
    places = [place for place in range(len(names)) if table.titles[place : place + 1] != [""]]
    pairs = [[one, other] for one in places for other in places if one < other] or [[0, 1]]
    ends = max(pairs, key=lambda pair: bool(names[pair[0]] & names[pair[1]]))
    return [*ends, ends[1] + 1] if table.width == ends[1] + 2 and table.is_numeric(ends[1] + 1) else ends


def _as_option(table: Table, place: int) -> str:
    title = "".join(table.titles[place : place + 1])
    return title if re.fullmatch(r"[^\W\d]\w{0,30}", title) and table.titles.count(title) == 1 else str(place + 1)


def _plain(titles: list[str]) -> list[str]:
    """Without case, signs and units."""
    return [re.sub(r"\(.*\)|[\W_]", "", title[:100].lower()) for title in titles]


def _titled_ends(cells: list[str]) -> list[int]:
    titles = _plain(cells)
    for pair in _ENDS:
        tails, heads = ([at for at, title in enumerate(titles) if word.fullmatch(title)] for word in pair)
        if tails and heads:
            return [tails[0], heads[0]]
    return []


def _width(table: Table) -> int:
    return max((len(without_remarks(row.cells, table)) for row in table.body), default=0)


def without_remarks(cells: list[str], table: Table) -> list[str]:
    """Drop a comment at the end of the line, and reduce NetworkX's `{'weight': 2}` to the weight."""
    if len(cells) > 2 and cells[2].startswith("{") and cells[-1].endswith("}") and not table.header:
        return cells[:2] + _NETWORKX_WEIGHT.findall((table.separator or " ").join(cells[2:]))[:1]
    if table.separator is None:
        for place, cell in enumerate(cells):
            if cell == "#" or (place > 1 and cell.startswith("#")):
                return cells[:place]
    return cells
