"""The file formats, one module a contest, and telling them apart."""

from pathlib import Path

from throwdown.formats.entries.contests.axelrod import AxelrodFormat
from throwdown.formats.entries.contests.c import CFormat, LibraryFormat
from throwdown.formats.entries.contests.carykh import CarykhFormat
from throwdown.formats.entries.contests.csharp import CSharpFormat
from throwdown.formats.entries.contests.fcc import FccFormat
from throwdown.formats.entries.contests.kaggle import KaggleFormat
from throwdown.formats.entries.contests.player import PlayerFormat
from throwdown.formats.entries.contests.pltw import PltwFormat
from throwdown.formats.entries.contests.rpscontest import RpsContestFormat
from throwdown.formats.entries.contests.ruby import RubyFormat
from throwdown.formats.entries.contests.softwire import SoftwireJavaScriptFormat, SoftwirePythonFormat
from throwdown.formats.entries.format import Format, Likeness
from throwdown.formats.entries.source import Source, language_of

# Of two formats that fit a file equally well, the earlier wins.
FORMATS: tuple[Format, ...] = (
    PlayerFormat(),
    AxelrodFormat(),
    KaggleFormat(),
    PltwFormat(),
    CarykhFormat(),
    RpsContestFormat(),
    FccFormat(),
    RubyFormat(),
    CFormat(),
    CSharpFormat(),
    LibraryFormat(),
    SoftwireJavaScriptFormat(),
    SoftwirePythonFormat(),
)
FORMAT_NAMES = (*dict.fromkeys(known.name for known in FORMATS), "http")


def detect(source: Source) -> tuple[Format | None, Likeness]:
    fits = [(known, known.likeness(source)) for known in FORMATS if known.language == source.language]
    best, likeness = max(fits, key=lambda fit: fit[1], default=(None, Likeness.NONE))
    return (best if likeness else None), likeness


def is_entry(path: Path) -> bool:
    return detect(Source(path, language_of(path.name)))[1] >= Likeness.LIKELY


def format_named(name: str, language: str) -> Format:
    """The variant of a format for a language, or failing that its usual one."""
    variants = [known for known in FORMATS if known.name == name]
    return next((known for known in variants if known.language == language), variants[0])
