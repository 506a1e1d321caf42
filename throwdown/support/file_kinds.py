"""Other programs' files, which people bring in place of a table or a game file."""

from pathlib import Path
from typing import NamedTuple


class FileKind(NamedTuple):
    name: str
    suffixes: str
    starts: tuple[bytes, ...]
    to_csv: str = ""
    """How to save it as a CSV file, if it holds a table."""


_FROM_PANDAS = "save it as CSV, as with pandas.read_{}(FILE).to_csv('games.csv')".format
_KINDS = (
    FileKind("an archive", ".zip .gz .tgz .bz2 .xz .7z .rar", (), "unpack it, and name the CSV file inside"),
    FileKind(
        "a spreadsheet",
        ".xlsx .xlsm .xlsb .xls .ods .numbers",
        (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
        'save its sheet as "CSV UTF-8"',
    ),
    FileKind(
        "an R data file",
        ".rds .rda .rdata",
        (b"RDX2\n", b"RDX3\n"),
        "load it in R, and save its table as CSV with write.csv(TABLE, 'games.csv')",
    ),
    FileKind("an R script", ".r .rmd", (), "save the table that it makes as CSV, with write.csv(TABLE, 'games.csv')"),
    FileKind("a Stata file", ".dta", (b"<stata_dta>",), _FROM_PANDAS("stata")),
    FileKind("an SPSS file", ".sav", (b"$FL2", b"$FL3"), _FROM_PANDAS("spss")),
    FileKind("a Parquet file", ".parquet", (b"PAR1",), _FROM_PANDAS("parquet")),
    FileKind("a Gambit game", ".nfg .efg .gbt", (b"NFG 1 ", b"EFG 2 ")),
)


def kind_by_name(path: Path) -> FileKind | None:
    return next((kind for kind in _KINDS if path.suffix.lower() in kind.suffixes.split()), None)


def kind_of(path: Path) -> FileKind | None:
    """By its name, or since files get renamed, by its first bytes. None if it is none of these, or no file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(16)
    except OSError:
        return None
    return kind_by_name(path) or next((kind for kind in _KINDS if start.startswith(kind.starts)), None)
