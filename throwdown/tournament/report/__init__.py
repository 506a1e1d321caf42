"""The report: one HTML file that needs nothing else."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from throwdown.game.moves import LETTERS, MOVES
from throwdown.game.referee import outcome_of
from throwdown.tournament.evaluation.scorecard import Evaluation
from throwdown.tournament.intervals import Estimate
from throwdown.tournament.result import MatchResult
from throwdown.tournament.series import Series
from throwdown.tournament.standings import RANKINGS, Standing
from throwdown.tournament.store import LOG_FILE, Store

MAX_EMBEDDED_BYTES = 32_000_000
"""Past this the page holds each pairing's first matches, and reads any other from the log when asked."""
_BYTES_BESIDE_MOVES = 200


def tournament_report(
    standings: Sequence[Standing], ranking: str, all_series: Sequence[Series], store: Store
) -> Iterator[str]:
    nets = {standing.player: standing.nets for standing in standings}
    return _render("tournament.html", nets, list(nets), all_series, store, standings=standings, key=RANKINGS[ranking])


def evaluation_report(evaluations: Sequence[Evaluation], all_series: Sequence[Series], store: Store) -> Iterator[str]:
    nets = {
        evaluation.player: {opponent: score.net for opponent, score in evaluation.opponents.items()}
        for evaluation in evaluations
    }
    return _render("evaluation.html", nets, list(evaluations[0].opponents), all_series, store, evaluations=evaluations)


def _render(
    template: str,
    nets: dict[str, dict[str, Estimate]],
    columns: list[str],
    all_series: Sequence[Series],
    store: Store,
    **tables: Any,
) -> Iterator[str]:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""), autoescape=True, undefined=jinja2.StrictUndefined
    )
    data = {
        "rules": asdict(store.settings.rules),
        "letters": LETTERS,
        "outcomes": [[outcome_of(mine, theirs) for theirs in MOVES] for mine in MOVES],
        "rows": list(nets),
        "columns": columns,
        "nets": [[_rounded(row.get(column)) for column in columns] for row in nets.values()],
        "pairings": [series.names for series in all_series],
    }
    embedded = _embedded_matches(all_series)
    return environment.get_template(template).generate(
        settings=store.settings,
        total_matches=sum(map(len, all_series)),
        log_file=LOG_FILE,
        data=data,
        pairings=(_pairing(series, embedded, store) for series in all_series),
        **tables,
    )


def _rounded(net: Estimate | None) -> list[float | None] | None:
    return None if net is None else [round(net.value, 1), net.ci95 and round(net.ci95, 1)]


def _embedded_matches(all_series: Sequence[Series]) -> int:
    """How many matches of each series fit in the page."""
    sizes = np.zeros(max(map(len, all_series)), np.int64)
    for series in all_series:
        sizes[: len(series)] += series.records["rounds"] + _BYTES_BESIDE_MOVES
    return int(np.searchsorted(sizes.cumsum(), MAX_EMBEDDED_BYTES, side="right"))


def _pairing(series: Series, embedded: int, store: Store) -> Iterator[str]:
    """JSON in pieces, safe inside a script element."""
    yield f'{{"count": {len(series)}, "entries": {json.dumps(store.entries(series))}, "matches": ['
    for number, offset in enumerate(series.records["offset"][:embedded].tolist()):
        match = store.read(offset)
        text = json.dumps({**match.to_json(), "packed": _packed_moves(match)})
        yield ("," if number else "") + text.replace("<", "\\u003c")
    yield "]}"


def _packed_moves(match: MatchResult) -> str:
    """One letter a round, from `a`: five times the first player's move, plus the second's."""
    first, second = (np.frombuffer(moves, np.uint8) for moves in match.moves)
    return (first * len(MOVES) + second + ord("a")).tobytes().decode()
