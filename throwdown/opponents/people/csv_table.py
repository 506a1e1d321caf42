"""The rows of a CSV file, as a spreadsheet may have saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from throwdown.opponents.people.rounds import NotARecording
from throwdown.support.errors import InputError


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class CsvTable(NamedTuple):
    path: Path
    headings: list[str]
    rows: list[Row]

    def column(self, names: Sequence[str]) -> str | None:
        """The first of these names that is a heading, if any is."""
        found = next((name for name in map(as_heading, names) if name and name in self.headings), None)
        if found and self.headings.count(found) > 1:
            raise InputError(f'{self.path}: there are two columns named "{found}"')
        return found

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {message}")


def read_table(path: Path, text: str, needed: Sequence[Sequence[str]]) -> CsvTable:
    """The headings are the first row that has a name of each `needed` column. Rows above them are a title."""
    # Files that were joined end to end have a byte order mark before each one's headings.
    text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    choices = [set(map(as_heading, names)) for names in needed]
    for delimiter in ",;\t|":
        reader, headings = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), None
        try:
            rows = (list(map(as_heading, cells)) for cells in reader)
            if headings := next((row for row in rows if all(names.intersection(row) for names in choices)), None):
                return CsvTable(path, headings, list(_rows_under(headings, reader, path)))
        except csv.Error as error:
            if headings:
                raise InputError(f"{path}, line {reader.line_num}: {error}; is a quotation mark left open?") from error
    if not text.strip():
        raise NotARecording(f"{path} is empty")
    first_line = text.lstrip().partition("\n")[0][:120]
    raise NotARecording(
        f"{path} should be a CSV file with the columns {' and '.join(names[0] for names in needed)}, and it begins "
        f'"{first_line}"; name its own as in {path.name}:person=COLUMN,bot=COLUMN'
    )


def as_heading(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower()) if len(cell) < 100 else cell


def _rows_under(headings: list[str], reader: Any, path: Path) -> Iterator[Row]:
    for cells in reader:
        # A spreadsheet puts an apostrophe before text that starts with a minus.
        row = [cell.strip().removeprefix("'") for cell in cells] + [""] * (len(headings) - len(cells))
        if any(row[len(headings) :]):
            raise InputError(f"{path}, line {reader.line_num}: there are more cells than headings")
        if any(as_heading(cell) != heading for cell, heading in zip(row, headings, strict=False)):
            yield Row(reader.line_num, dict(zip(headings, row, strict=False)))
