"""The rows of a CSV file, as a spreadsheet may have saved it, or of a DataFrame."""

import csv
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throwdown.opponents.people.rounds import NotARecording
from throwdown.support.errors import InputError

MOST_TITLE_LINES = 1000

Row = tuple[int, list[str]]
"""Its line, and its cells."""


@dataclass(frozen=True)
class Sheet:
    path: Path | None
    """None for a DataFrame."""
    headings: list[str]
    cells: Callable[[list[int]], Iterator[Row]]
    """Reads the columns at these places. A large file's other columns are never kept."""

    def __str__(self) -> str:
        return str(self.path or "the DataFrame")

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return self.cells(list(map(self.headings.index, columns)))

    def column(self, names: Sequence[str]) -> str | None:
        """The first of these names that is a heading, if any is."""
        found = next((name for name in map(as_heading, names) if name and name in self.headings), None)
        if found and self.headings.count(found) > 1:
            raise InputError(f'{self}: there are two columns named "{found}"')
        return found

    def place(self, line: int) -> str:
        return f"{self}, {'line' if self.path else 'row'} {line}"

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.place(line)}: {message}")

    def option(self, **values: str) -> str:
        """How this caller would name columns."""
        if self.path is None:
            return f"columns={values}"
        return f"{self.path.name}:{','.join(f'{key}={value}' for key, value in values.items())}"


def frame_table(frame: Any) -> Sheet:
    frame = frame.reset_index(drop=not all(name and name not in frame.columns for name in frame.index.names))

    def cells(places: list[int]) -> Iterator[Row]:
        columns = (frame.iloc[:, place].astype("string").fillna("").str.strip().tolist() for place in places)
        return enumerate(map(list, zip(*columns, strict=True)))

    return Sheet(None, [as_heading(str(name)) for name in frame.columns], cells)


def csv_table(path: Path, text: str, needed: Sequence[Sequence[str]]) -> Sheet:
    """The headings are the first row that has a name of each `needed` column. Rows above them are a title."""
    # Files that were joined end to end have a byte order mark before each one's headings.
    text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    choices = [set(map(as_heading, names)) for names in needed]
    for delimiter in ",;\t|":
        try:
            for skipped, cells in enumerate(itertools.islice(_reader(text, delimiter), MOST_TITLE_LINES), 1):
                headings = list(map(as_heading, cells))
                if all(names.intersection(headings) for names in choices):
                    return Sheet(path, headings, functools.partial(_rows, path, text, delimiter, skipped, headings))
        except csv.Error:
            continue
    if not text.strip():
        raise NotARecording(f"{path} is empty")
    first_line = text.lstrip()[:120].partition("\n")[0]
    raise NotARecording(
        f"{path} should be a CSV file with the columns {' and '.join(names[0] for names in needed)}, and it begins "
        f'"{first_line}"; name its own as in {path.name}:person=COLUMN,bot=COLUMN, or if each player has a row, '
        f"{path.name}:move=COLUMN,player=COLUMN"
    )


@functools.lru_cache(maxsize=1024)
def as_heading(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower()) if len(cell) < 100 else cell


def _reader(text: str, delimiter: str) -> Any:
    # A StringIO would hold a second copy of the text, at four bytes a letter.
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _rows(path: Path, text: str, delimiter: str, skipped: int, headings: list[str], places: list[int]) -> Iterator[Row]:
    reader, width = _reader(text, delimiter), len(headings)
    try:
        for cells in itertools.islice(reader, skipped, None):
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    raise InputError(f"{path}, line {reader.line_num}: there are more cells than headings")
                cells = cells[:width] + [""] * (width - len(cells))
            if as_heading(cells[places[0]]) != headings[places[0]] or list(map(as_heading, cells)) != headings:
                # A spreadsheet puts an apostrophe before text that starts with a minus.
                yield reader.line_num, [cells[place].strip().removeprefix("'") for place in places]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}; is a quotation mark left open?") from error
