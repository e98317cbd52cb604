"""Holidays from a table of dates, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from functools import cache, partial
from itertools import islice

from ....models.errors import InputError, within
from ....models.spelling import date_words
from .dates import Order, Readings, is_weekday, readings
from .events import MOST_DAYS, Events

_Row = tuple[int, list[str]]  # With its line's number.

_DATE_HEADING = re.compile(
    r"((start|holiday)[ _]?)?(date|datum|fecha|data|日付)( ?\(.*\))?|start|from"
)
_END_HEADING = re.compile(r"(end|to|until|last|bis|ende)([ _]?(date|day))?")
_NAME_HEADING = re.compile(r"name|holiday$|descr|summary|subject|title|event|bezeich|feiertag|nom")


class AmbiguousDates(InputError):
    def __init__(self, line: int, cell: str, found: Readings) -> None:
        self.cell, self.readings = cell, found
        either = f"{date_words(found['day'])} or {date_words(found['month'])}"
        super().__init__(
            f'line {line}: "{cell}" could be {either}; give --day-first or --month-first'
        )


def _rows(text: str, separator: str, most: int) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
        filled = (row for row in rows if any(row[1]) and not row[1][0].startswith("#"))
        found = list(islice(filled, most))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    if separator == " ":
        return [(line, [cells[0], " ".join(cells[1:])]) for line, cells in found]
    return found


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


class _Table:
    def __init__(self, text: str, this_year: int) -> None:
        self.read = cache(partial(readings, this_year=this_year))
        # A comma may stand inside a date, so the separator is the one that leaves most dates whole.
        separator = max(",;\t| ", key=lambda each: self._dates_in(_rows(text, each, 200)).total())
        self.rows = _rows(text, separator, MOST_DAYS + 50)
        if len(self.rows) > MOST_DAYS:
            raise InputError(f"holds more than the limit of {MOST_DAYS:,} dates")
        self.has_headings = False
        self.headings = self._take_headings()
        self.first, self.last, self.others = self._date_columns()
        self.name = self._name_column()

    def _dates_in(self, rows: list[_Row]) -> Counter[int]:
        """How many each column has."""
        cells = (each for _, cells in rows for each in enumerate(cells))
        return Counter(column for column, cell in cells if self.read(cell) is not None)

    def _take_headings(self) -> list[str]:
        """Whatever is above them is a title, even where it has a date."""
        for number, row in enumerate(self.rows[:10]):
            headings = [cell.lower() for cell in row[1]]
            if any(map(_DATE_HEADING.fullmatch, headings)) and not self._dates_in([row]):
                if self._dates_in(self.rows[:number]).total() > 1:
                    break
                self.rows, self.has_headings = self.rows[number + 1 :], True
                return headings
        first = next((n for n, row in enumerate(self.rows) if self._dates_in([row])), 0)
        above = [cell.lower() for cell in self.rows[first - 1][1]] if first else []
        return [] if re.search(r"\d", "".join(above)) else above

    def _date_columns(self) -> tuple[int, int | None, list[int]]:
        counts = self._dates_in(self.rows[:200])
        if not counts:
            raise InputError("holds no date; write each like 2027-03-01, in a column of their own")
        heading = partial(_cell, self.headings)
        last = next((n for n in counts if _END_HEADING.fullmatch(heading(n))), None)
        observed = [n for n in counts if "observed" in heading(n)]
        rest = [n for n in counts if n not in (last, *observed)] or list(counts)
        rest = [n for n in rest if _DATE_HEADING.fullmatch(heading(n))] or rest
        rest = [n for n in rest if counts[n] * 2 > max(counts[n] for n in rest)]
        if len(rest) > 1:
            raise InputError('has two columns of dates; head them "Start" and "End", or keep one')
        return rest[0], last, observed

    def _name_column(self) -> int | None:
        cells = (each for _, cells in self.rows[:200] for each in enumerate(cells))
        words = {
            (column, cell)
            for column, cell in cells
            if re.search(r"[^\W\d_]", cell) and self.read(cell) is None and not is_weekday(cell)
        }
        variety = Counter(column for column, _ in words)
        named = [n for n in variety if _NAME_HEADING.search(_cell(self.headings, n))]
        return max(sorted(named or variety), key=variety.__getitem__, default=None)

    def order(self) -> Order:
        """Any one date that can be read only one way settles it for all."""
        columns = (self.first, self.last, *self.others)
        cells = [(line, _cell(cells, n)) for line, cells in self.rows for n in columns]
        dates = [(line, cell, found) for line, cell in cells if (found := self.read(cell))]
        if sure := next((found for _, _, found in dates if len(found) == 1), None):
            return next(iter(sure))
        for line, cell, found in dates:
            if found["day"] != found["month"]:
                raise AmbiguousDates(line, cell, found)
        return "day"


def read_csv(text: str, this_year: int, order: Order | None) -> Events:
    table, events = _Table(text, this_year), Events()
    order = order or table.order()
    for line, cells in table.rows:
        written = _cell(cells, table.first)
        if table.read(written) is None:
            is_a_remark = sum(map(bool, cells)) == 1 and len(re.findall(r"\d+", "".join(cells))) < 2
            if [cell.lower() for cell in cells] == table.headings:
                continue
            is_a_title = not (
                events.dates or table.has_headings or re.match(r"\d+\W+\w+\W+\d", written)
            )
            if is_a_remark or is_a_title:
                if events.dates:
                    events.warnings.append(f"Line {line} has no date, and was passed over.")
                continue
        with within(f"line {line}"):
            spans = [(written, _cell(cells, table.last) or written)]
            spans += [(other, other) for n in table.others if (other := _cell(cells, n))]
            for span in spans:
                days = [(table.read(cell) or {}).get(order) for cell in span]
                if days[0] is None or days[1] is None:
                    wrong = span[days.index(None)]
                    how = f" with the {order} first, as the others are" * bool(table.read(wrong))
                    raise InputError(f'"{wrong}" is not a date{how}; write it like 2027-03-01')
                events.add(_cell(cells, table.name), days[0], days[1])
    return events
