"""From a file, a folder, `FORMAT:path` or a URL to entrants. Nothing is run."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from throwdown.formats.entries import isolation
from throwdown.formats.entries.contests import FORMAT_NAMES, detect, format_named, is_entry
from throwdown.formats.entries.contests.python import PythonFormat, syntax_error
from throwdown.formats.entries.contests.python2 import suits_python2
from throwdown.formats.entries.entry import BrokenEntrant, FileEntrant
from throwdown.formats.entries.entry_files import gather, visible_names
from throwdown.formats.entries.format import Format, Likeness
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.entries.source import Source, language_of
from throwdown.game.entrant import Entrant
from throwdown.support.errors import InputError, option, unknown

MAX_FOLDER_FILES = 5000
MAX_FOLDER_DEPTH = 4

_log = logging.getLogger(__name__)
_caveats_given: set[str] = set()


class NotPlayable(InputError):
    """A file that was named exists, but cannot be an entry. `check` reports it rather than stopping."""

    def __init__(self, entrant: BrokenEntrant) -> None:
        super().__init__(f"{entrant.path} cannot play: {entrant.reason}")
        self.entrant = entrant

    def __reduce__(self) -> tuple[type, tuple[BrokenEntrant]]:
        return NotPlayable, (self.entrant,)


def load_entries(spec: str, options: LoadOptions = LoadOptions()) -> list[Entrant]:  # noqa: B008 (frozen)
    """The entrants of the bot file, folder or URL that `spec` names. `options` say how they are run."""
    if url := re.fullmatch(r"(?:http:)?(https?://.*)", spec, re.IGNORECASE):
        from throwdown.formats.entries.http.client import HttpEntrant

        return [HttpEntrant(url[1], options)]
    format_name, path, class_name = _split(spec)
    if path.is_dir():
        entrants = _load_folder(path, format_name, options)
    else:
        entrants = _load_named_file(path, format_name, class_name, options)
    for entrant in entrants:
        if isinstance(entrant, FileEntrant):
            _require_isolation(entrant)
            if (caveat := _caveat(entrant)) and caveat not in _caveats_given:
                _caveats_given.add(caveat)
                _log.warning("Note: %s", caveat)
    return entrants


def _require_isolation(entrant: FileEntrant) -> None:
    if not entrant.in_process and not isolation.is_available():
        remedy = (
            f"if you trust it, add {option('in-process')}" if isinstance(entrant.contest, PythonFormat) else "try WSL"
        )
        raise InputError(f"{entrant.path} must run in isolation, which needs a POSIX system such as Linux; {remedy}")


def _caveat(entrant: FileEntrant) -> str:
    if entrant.options.other_python and isinstance(entrant.contest, PythonFormat) and not entrant.python:
        return f"{entrant.path.name} imports Throwdown's own modules, so it runs on Throwdown's Python, not on yours"
    return entrant.contest.caveat()


def _split(spec: str) -> tuple[str, Path, str]:
    """`[FORMAT:]path[:Class]` in its three parts."""
    format_name, place, class_name = "", spec, ""
    prefix, _, rest = spec.partition(":")
    if prefix.lower() == "http":
        raise InputError(f'"{spec}" is not a URL; write it like http://localhost:8000')
    if rest and prefix.lower() in FORMAT_NAMES and not _exists(spec):
        format_name, place = prefix.lower(), rest
    if not _exists(place) and _exists(place.rpartition(":")[0]):
        place, _, class_name = place.rpartition(":")
    if not _exists(place):
        if _exists(rest):
            raise unknown("format", prefix, FORMAT_NAMES)
        raise InputError(f"there is no file or folder {place}")
    # Not resolved: an entry that is a link keeps its own name.
    return format_name, Path(os.path.abspath(os.path.expanduser(place))), class_name  # noqa: PTH100, PTH111


def _exists(place: str) -> bool:
    return os.path.exists(os.path.expanduser(place))  # noqa: PTH110, PTH111 (these never raise)


def _load_named_file(path: Path, format_name: str, class_name: str, options: LoadOptions) -> list[Entrant]:
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file")
    source = Source(path, language_of(path.name))
    contest = _format_for(source, format_name) if format_name else detect(source)[0]
    entrants = _entrants(Source(path, contest.language), contest, options) if contest else []
    if not entrants:
        advice = "it has no subclass of Player" if format_name else "if it is one, say which with FORMAT:path"
        problem = syntax_error(source) or f"{advice} ({', '.join(FORMAT_NAMES[:-1])})"
        raise NotPlayable(BrokenEntrant(path, f"it is not a bot in {format_name or 'any known'} format; {problem}"))
    if missing := entrants[0].contest.missing_runtime(path.name):
        raise NotPlayable(BrokenEntrant(path, missing, entrants[0].format))
    chosen: list[Entrant] = [each for each in entrants if class_name.lower() in ("", each.class_name.lower())]
    if not chosen:
        raise unknown("class", class_name, filter(None, (each.class_name for each in entrants)), f"in {path}")
    return chosen


def _format_for(source: Source, format_name: str) -> Format:
    contest = format_named(format_name, source.language)
    # A name without a known suffix says nothing; only a library is known by its suffix to have no language.
    return contest if contest.language or contest.likeness(source) else format_named(format_name, "c")


def _entrants(source: Source, contest: Format, options: LoadOptions) -> list[FileEntrant]:
    contest = contest.variant_for(source, options)
    entry_files, author = gather(source, is_entry), contest.author(source)
    return [
        FileEntrant(class_name or source.path.stem, author, contest, entry_files, class_name, options)
        for class_name in contest.classes(source, entry_files)
    ]


@dataclass
class _Candidate:
    path: Path
    entrants: list[Entrant] = field(default_factory=list)
    certain: bool = False
    uses: tuple[Path, ...] = ()


def _load_folder(folder: Path, format_name: str, options: LoadOptions) -> list[Entrant]:
    paths = []
    for path in _files_under(folder, MAX_FOLDER_DEPTH):
        paths.append(path)
        if len(paths) > MAX_FOLDER_FILES:
            raise InputError(f"{folder} holds more than {MAX_FOLDER_FILES:,} files; name a folder of just the bots")
    candidates = [each for path in paths if (each := _consider(path, format_name, options)).entrants]
    helpers = {path for candidate in candidates for path in candidate.uses}
    entries = [each for each in candidates if each.certain or each.path not in helpers]
    if not entries:
        raise InputError(f"{folder} holds no bots in a known format ({', '.join(FORMAT_NAMES[:-1])})")
    accounted_for = helpers | {entry.path for entry in entries}
    if others := [path.relative_to(folder) for path in paths if language_of(path.name) and path not in accounted_for]:
        listed = ", ".join(map(str, others[:10])) + (f" and {len(others) - 10} more" if len(others) > 10 else "")
        _log.info("Passed over in %s, as neither bots nor their helpers: %s", folder.name, listed)
    _name_after_subfolders(entries, folder)
    return [entrant for entry in entries for entrant in entry.entrants]


def _files_under(folder: Path, depth: int) -> Iterator[Path]:
    for name in visible_names(folder):
        path = folder / name
        if path.is_file():
            yield path
        elif depth > 1 and not (path / "pyvenv.cfg").exists():
            yield from _files_under(path, depth - 1)


def _consider(path: Path, format_name: str, options: LoadOptions) -> _Candidate:
    source = Source(path, language_of(path.name))
    try:
        contest, likeness = detect(source)
        if likeness < Likeness.CERTAIN and _is_referee(source):
            return _Candidate(path)
        if format_name:
            forced = format_named(format_name, source.language)
            contest = forced if forced.language == source.language else None
            likeness = max(likeness, Likeness.LIKELY) if contest and contest.likeness(source) else likeness
        # Where players are classes, having some is the test.
        if contest and (likeness >= Likeness.LIKELY or contest.name == "player"):
            entrants = _entrants(source, contest, options)
            if entrants:
                uses = entrants[0].entry_files.originals[1:]
                return _Candidate(path, list(entrants), likeness == Likeness.CERTAIN, uses)
        # A file in no format may be an entry with a typo, unless it is sound Python 2.
        if (problem := syntax_error(source)) and suits_python2(source):
            problem = ""
    except InputError as error:
        problem = str(error)
    return _Candidate(path, [BrokenEntrant(path, problem)] if problem else [])


def _is_referee(source: Source) -> bool:
    """Whether it calls the entries of a dilemma contest, as the referee in a teacher's folder does, and is not one."""
    calls = source.language == "python" and source.has(r"[\w\]]\.(?:move|strategy)\((?:[^()]|\([^()]*\))*,")
    return calls and not source.has(r"\bdef[ \t]+(?:move|strategy|choose)\b")


def _name_after_subfolders(entries: list[_Candidate], folder: Path) -> None:
    """With a folder for each author, the files are all called RPS.py or main.py."""
    places = [entry.path.relative_to(folder).with_suffix("").parts for entry in entries]
    tops, ends = Counter(place[0] for place in places), Counter(place[-2:] for place in places)
    for entry, place in zip(entries, places, strict=True):
        for entrant in entry.entrants:
            if len(place) > 1 and entrant.name == entry.path.stem:
                telling = place[:1] if tops[place[0]] == 1 else place[-2:] if ends[place[-2:]] == 1 else place
                entrant.name = "/".join(telling)
