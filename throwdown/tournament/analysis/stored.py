"""Reading a folder of results for analysis. It takes no lock and changes nothing, so a run may be under way."""

import functools
import json
import logging
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from throwdown.game.payoffs import Game
from throwdown.support.errors import InputError
from throwdown.support.files import decode, read_text
from throwdown.tournament.analysis.results import Moves, Pairing, Results
from throwdown.tournament.outputs import RESULTS_FILE
from throwdown.tournament.store import DAMAGE, LOG_FILE, SETTINGS_FILE, Settings, read_settings, stored_result

MAX_EVALUATION_BYTES = 500_000_000
_CROSS_TABLE = b'"cross_table":'

Names = tuple[str, str]


class _Line(NamedTuple):
    net: float
    outcome: float
    seed: int
    offset: int


def holds_results(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).is_file() and (folder / LOG_FILE).is_file()


def read_results(folder: Path) -> Results:
    """The matches behind the folder's tables. The log also keeps those of entries that have changed or left."""
    if not holds_results(folder) or (settings := read_settings(folder)) is None:
        raise InputError(f"{folder} holds no results; give the --out folder of a tournament or an evaluation")
    versions, latest = _read_log(folder / LOG_FILE, settings)
    is_tournament = settings.kind == "tournament"
    table = _cross_table(folder / RESULTS_FILE) if is_tournament else {}
    weights = {} if is_tournament else _weights(folder / RESULTS_FILE)
    pairings = []
    for names in weights or sorted(versions):
        if names not in versions or (table and names not in table):
            continue
        current = (latest[names[0]], latest[names[1]]) if is_tournament else next(iter(versions[names]))
        key = _current_version(versions[names], current, table.get(names, math.nan))
        if lines := [line for _, line in sorted(versions[names].get(key, {}).items())]:
            nets, outcomes, seeds, offsets = zip(*lines, strict=True)
            read_moves = functools.partial(_read_moves, folder / LOG_FILE, settings.rules.game, offsets)
            weight = weights.get(names, 1.0)
            pairings.append(Pairing(*names, np.array(nets), np.array(outcomes), seeds[0], key, read_moves, weight))
    if not pairings:
        raise InputError(f"{folder} holds no finished match")
    return Results(settings.kind, settings.rules, pairings)


def _read_log(path: Path, settings: Settings) -> tuple[dict[Names, dict[Names, dict[int, _Line]]], dict[str, str]]:
    """The lines by players, fingerprints and number; and each player's latest fingerprint."""
    versions: dict[Names, dict[Names, dict[int, _Line]]] = defaultdict(lambda: defaultdict(dict))
    latest: dict[str, str] = {}
    offset = damaged = 0
    with path.open("rb") as log:
        for line in log:
            try:
                stored = json.loads(decode(line))
                match = stored_result(stored, settings.rules.game)
                (first, second), (one, other) = map(str, match.players), map(str, stored["entries"])
                net = float(match.score[0] - match.score[1])
                outcome = {None: 0.5, 0: 1.0, 1: 0.0}[match.winner]
                # An evaluation's further matches were played because of how the first ones went.
                if 0 <= stored["number"] < settings.matches and math.isfinite(net):
                    versions[first, second][one, other][stored["number"]] = _Line(net, outcome, match.seed, offset)
                    latest |= {first: one, second: other}
            except DAMAGE:
                damaged += bool(line.strip())
            offset += len(line)
    if damaged:
        logging.getLogger("throwdown").info(f"Ignoring damaged or unfinished lines of {path}: {damaged:,}")
    return versions, latest


def _current_version(versions: dict[Names, dict[int, _Line]], latest: Names, tabled_net: float) -> Names:
    """An entry that was changed and then changed back is not the latest in the log, but the table has its net."""
    fitting = [key for key, lines in versions.items() if math.isclose(_mean(lines), tabled_net)]
    return fitting[-1] if fitting and latest not in fitting else latest


def _mean(lines: dict[int, _Line]) -> float:
    return math.fsum(line.net for line in lines.values()) / len(lines)


def _cross_table(path: Path) -> dict[Names, float]:
    """Empty while the tournament is unfinished. The table has a line to itself, ahead of millions of matches."""
    try:
        with path.open("rb") as file:
            line = next(line for line in map(bytes.strip, file) if line.startswith(_CROSS_TABLE))
        rows = json.loads(line.removeprefix(_CROSS_TABLE).rstrip(b","))
        return {(player, opponent): float(net) for player, row in rows.items() for opponent, net in row.items()}
    except (FileNotFoundError, StopIteration, *DAMAGE):
        return {}


def _weights(path: Path) -> dict[Names, float]:
    """Each pairing of a finished evaluation, in its order, with the opponent's weight."""
    try:
        evaluations: Any = json.loads(read_text(path, MAX_EVALUATION_BYTES))
        return {
            (evaluation["player"], opponent): float(score.get("weight", 1))
            for evaluation in evaluations
            for opponent, score in evaluation["opponents"].items()
        }
    except DAMAGE:
        return {}


def _read_moves(path: Path, game: Game, offsets: tuple[int, ...]) -> Iterator[Moves]:
    with path.open("rb") as log:
        for offset in offsets:
            log.seek(offset)
            yield stored_result(json.loads(decode(log.readline())), game).moves
