"""The matches of a tournament or an evaluation, in the one form that every analysis reads."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, unknown
from throwdown.support.seeds import derive_seed
from throwdown.tournament.evaluation.scorecard import Evaluation
from throwdown.tournament.series import Series
from throwdown.tournament.store import Store
from throwdown.tournament.tournament import Tournament

Moves = tuple[bytes, bytes]


@dataclass(frozen=True)
class Pairing:
    """One player's matches against one opponent."""

    player: str
    opponent: str
    nets: np.ndarray
    outcomes: np.ndarray
    """1 for a match won, 0 for one lost, and a half if neither side won."""
    first_seed: int
    """Pairings that agree on this met the same seeds, match for match."""
    fingerprints: tuple[str, str] | None = None
    read_moves: Callable[[], Iterator[Moves]] | None = None
    weight: float = 1.0
    """The opponent's, in the player's population return."""

    def moves(self) -> Iterator[Moves]:
        """Each match's moves, the player's first."""
        if self.read_moves is None:
            raise InputError("results in memory keep no moves; play them with `out=FOLDER`, and pass that folder")
        return self.read_moves()

    def mirrored(self) -> "Pairing":
        """The same matches as the opponent had them."""
        return replace(
            self,
            player=self.opponent,
            opponent=self.player,
            nets=-self.nets,
            outcomes=1 - self.outcomes,
            fingerprints=self.fingerprints and (self.fingerprints[1], self.fingerprints[0]),
            read_moves=lambda: ((theirs, mine) for mine, theirs in self.moves()),
        )


@dataclass(frozen=True)
class Results:
    kind: str
    """`tournament` or `evaluation`."""
    rules: Rules
    pairings: list[Pairing]
    """Each pair of players once."""

    @classmethod
    def of_series(cls, all_series: Sequence[Series], store: Store) -> "Results":
        """Finished series, with their moves read from the open store."""
        settings = store.settings
        pairings = [_pairing(series, settings.matches, store.entries(series), store) for series in all_series]
        return cls(settings.kind, settings.rules, pairings)

    @functools.cached_property
    def rows(self) -> dict[str, list[Pairing]]:
        """Each player's pairings. An evaluation's opponents have no row."""
        rows: dict[str, list[Pairing]] = {}
        for pairing in self.pairings:
            for side in (pairing, pairing.mirrored()) if self.kind == "tournament" else (pairing,):
                rows.setdefault(side.player, []).append(side)
        return rows

    def row(self, player: str) -> list[Pairing]:
        """A player's pairings, by its name in any letter case."""
        names = [player] if player in self.rows else [name for name in self.rows if name.lower() == player.lower()]
        if len(names) != 1:
            raise unknown("player", player, self.rows, "in these results")
        return self.rows[names[0]]


ResultsLike = Results | Tournament | Evaluation | Sequence[Evaluation] | str | os.PathLike[str]
"""What `play_tournament` or `evaluate` returned, or the folder that it wrote."""


def load_results(source: ResultsLike) -> Results:
    if isinstance(source, Results):
        return source
    if isinstance(source, str | os.PathLike):
        from throwdown.tournament.analysis.stored import read_results

        return read_results(Path(source))
    if isinstance(source, Tournament):
        entrants = {entrant.name: entrant for series in source.series for entrant in series.entrants}
        fingerprints = {name: entrant.fingerprint() for name, entrant in entrants.items()}
        pairings = [_pairing(each, len(each), [fingerprints[name] for name in each.names]) for each in source.series]
        return Results("tournament", source.settings.rules, pairings)
    evaluations: list[Any] = list(source) if isinstance(source, Sequence) else [source]
    if not evaluations or not all(isinstance(each, Evaluation) for each in evaluations):
        raise InputError("expected a tournament, a list of evaluations, or a folder of results")
    if len({each.player for each in evaluations}) < len(evaluations):
        raise InputError('two of these evaluations are of one name; name the players, as in {"new": ..., "old": ...}')
    rules = evaluations[0].rules
    for each in evaluations:
        require_same_rules(rules, each.rules)
    return Results("evaluation", rules, [pairing for each in evaluations for pairing in _evaluation_pairings(each)])


def require_same_rules(first: Rules, second: Rules) -> None:
    if replace(first, name=second.name) != second:
        raise InputError(f"these were played under different rules: {first.spec} and {second.spec}")


def _evaluation_pairings(evaluation: Evaluation) -> list[Pairing]:
    return [
        Pairing(
            evaluation.player,
            name,
            np.array(score.nets),
            np.array(score.outcomes),
            first_seed=derive_seed(derive_seed(evaluation.seed, name), 0),
            weight=score.weight,
        )
        for name, score in evaluation.opponents.items()
    ]


def _pairing(series: Series, matches: int, fingerprints: list[str], store: Store | None = None) -> Pairing:
    side, records = series.side(0, slice(matches)), series.records[:matches]
    return Pairing(
        *series.names,
        nets=side.net,
        outcomes=(1.0 + side.won - side.opponent.won) / 2,
        first_seed=int(records["seed"][0]),
        fingerprints=(fingerprints[0], fingerprints[1]),
        read_moves=(lambda: (store.read(offset).moves for offset in records["offset"].tolist())) if store else None,
    )
