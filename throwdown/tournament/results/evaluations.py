"""The results of an evaluation."""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from typing import Any

from throwdown.game.rules import Rules
from throwdown.tournament.play.worst_opponent import find_worst_opponent
from throwdown.tournament.results.figures import Figures, as_json, merged, with_folders
from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.scorecard import Evaluation, OpponentScore
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.settings import Settings
from throwdown.tournament.results.tables import Headline, heading


class NotStored(Exception):
    """A match that finding the worst opponent needs is not in the log."""


class Evaluations(Results, list[Evaluation]):
    """A list of one `Evaluation` a player, with the tables, plots and comparisons of `Results`."""

    kind, ranking = "evaluation", ""

    def __init__(self, evaluations: Sequence[Evaluation] = ()) -> None:
        list.__init__(self, evaluations)

    @classmethod
    def of(
        cls, settings: Settings, all_series: Sequence[Series], play: Callable[[Sequence[Series]], None] | None
    ) -> "Evaluations":
        """From each player's first matches. With `play`, which gets more of them played, it finds exploitability."""
        evaluations = cls()
        for player, grouped in itertools.groupby(all_series, key=lambda series: series.participants[0]):
            # Any later matches are played because of how these went, so they would bias the scores.
            row = [Pairing(series, 0, slice(settings.matches)) for series in grouped]
            met = [pairing for pairing in row if len(pairing.records)]
            scores, worst = {pairing.opponent: OpponentScore.of(pairing) for pairing in met}, None
            if play and settings.rules.is_zero_sum:
                with contextlib.suppress(NotStored):
                    play(own := [pairing.series for pairing in row])
                    worst = find_worst_opponent(own, play)
            if met:
                played = settings.matches, settings.seed, settings.rules, player.trained_rules, player.max_loss
                evaluations.append(Evaluation(player.name, scores, worst, *played, met))
        return evaluations

    @property
    def rules(self) -> Rules:  # type: ignore[override]
        return self[0].rules

    @property
    def rows(self) -> dict[str, list[Pairing]]:
        return {evaluation.player: evaluation.row for evaluation in self}

    @property
    def pairings(self) -> list[Pairing]:  # type: ignore[override]
        return [pairing for evaluation in self for pairing in evaluation.row]

    def to_json(self) -> list[dict[str, Any]]:
        folders = map(as_json, merged(self._figures()))
        return with_folders([evaluation.to_json() for evaluation in self], folders)

    def _figures(self) -> list[Figures]:
        return [evaluation.figures() for evaluation in self]

    def merit(self, figures: Figures) -> float:
        return figures[self._headline().key].value

    def _headline(self) -> Headline:
        key = "aggregate" if all(evaluation.worst for evaluation in self) else "population_return"
        return Headline(key, heading(key), 1)
