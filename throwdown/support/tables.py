"""A table of text, for a terminal, a notebook, a paper or a spreadsheet. Its cells are shown as text, never obeyed."""

import csv
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from throwdown.support.files import write_whole
from throwdown.support.text import safe

_NUMBER = re.compile(r"\*?[-+±]?\d[\d.,]*(e[-+]\d+)?%?( ± \S+)?|-?")
_UNLIMITED_WIDTH = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@")
_LATEX = str.maketrans(
    {each: f"\\{each}" for each in "&%$#_{}"}
    | {each: f"{{{each}}}" for each in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]

    def text(self, for_terminal: bool = False) -> str:
        """Columns of numbers align right and stay whole. Others wrap only in a terminal that is too narrow."""
        from rich import box, table
        from rich.console import Console
        from rich.text import Text

        drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        drawn.padding = 0, 1, 0, 0
        for title, numeric in zip(self.headings, self._numeric(), strict=True):
            justify: Any = "right" if numeric else "left"
            drawn.add_column(Text(safe(title, lines=True)), justify=justify, no_wrap=numeric, overflow="fold")
        for row in self.rows:
            drawn.add_row(*(Text(safe(cell)) for cell in row))
        plain = Console(width=_UNLIMITED_WIDTH, color_system=None, force_jupyter=False)
        terminal = Console() if for_terminal else plain
        with terminal.capture() as captured:
            terminal.print(drawn)
        return "\n".join(line.rstrip() for line in captured.get().splitlines())

    def html(self) -> str:
        return self._frame().to_html(index=False, border=0)

    def latex(self, **options: Any) -> str:
        columns = "".join("r" if numeric else "l" for numeric in self._numeric())
        # pandas would leave some characters of a name for LaTeX to obey.
        frame = self._frame(lambda cell: safe(cell).translate(_LATEX) if options.get("escape", True) else safe(cell))
        return frame.to_latex(**{"index": False, "column_format": columns} | options | {"escape": False})

    def _numeric(self) -> list[bool]:
        return [all(_NUMBER.fullmatch(str(row[index])) for row in self.rows) for index in range(len(self.headings))]

    def _frame(self, spelt: Callable[[object], str] = safe) -> Any:
        from pandas import DataFrame

        titles = [spelt(title.replace("\n", " ")) for title in self.headings]
        return DataFrame([list(map(spelt, row)) for row in self.rows], columns=titles)


def write_records(path: Path, records: Sequence[dict[str, Any]]) -> None:
    write_csv(path, records[0], (record.values() for record in records))


def write_csv(path: Path, headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    def lines() -> Iterator[str]:
        writer = csv.writer(_LineReturner())
        yield writer.writerow(map(_cell, headings))
        for row in rows:
            yield writer.writerow([_cell(cell) if isinstance(cell, str) else cell for cell in row])

    write_whole(path, lines())


@functools.lru_cache(1024)
def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return ("'" if text.lstrip().startswith(_FORMULA_STARTS) else "") + safe(text, lines=True)


class _LineReturner:
    """Makes a CSV writer return each line."""

    def write(self, line: str) -> str:
        return line
