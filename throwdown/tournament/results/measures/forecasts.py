"""How well an agent foresaw each opponent's moves. It is shown the stored matches again, from its own seat."""

import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.engine.seat import Seat
from throwdown.game.entrant import Entrant
from throwdown.game.referee import FORFEIT
from throwdown.game.rules import Rules
from throwdown.roster import Players, resolve
from throwdown.roster.lookup import agent_named
from throwdown.support.errors import InputError
from throwdown.tournament.results.match_result import Moves
from throwdown.tournament.results.pairing import Pairing, Rows
from throwdown.tournament.results.statistics import Estimate, average, mean_interval
from throwdown.tournament.results.storage.settings import entry_fingerprint


@dataclass(frozen=True)
class ForecastScore:
    """How good some forecasts were."""

    accuracy: Estimate
    """The share of rounds in which the move that came was the one thought likeliest. A tie shares the credit."""
    log_loss: Estimate
    """Minus the natural log of the chance given to the move that came, a round."""

    def to_json(self) -> dict[str, Any]:
        return self.accuracy.to_json("forecast_accuracy") | self.log_loss.to_json("forecast_log_loss")


@dataclass(frozen=True)
class Forecasts:
    """How well one player foresaw its opponents' moves."""

    overall: ForecastScore
    """Against all of them."""
    opponents: dict[str, ForecastScore]
    """Against each, by name."""

    def to_json(self) -> dict[str, Any]:
        return self.overall.to_json() | {"opponents": {name: each.to_json() for name, each in self.opponents.items()}}


def score_forecasts(
    rows: Rows, rules: Rules, players: Players | None, progress: Callable[[int, int], None] | None
) -> dict[str, Forecasts]:
    """The scores of these players, or of each agent that can still be found by its name, unchanged."""
    entrants = _matched(rows, rules, find_agents(rows, rules) if players is None else players)
    scores, done, due = {}, 0, sum(len(rows[name]) for name in entrants)
    for name, entrant in entrants.items():
        by_opponent, weights = {}, []
        with contextlib.closing(entrant):
            for pairing in rows[name]:
                if score := _pairing_score(entrant, rules, pairing):
                    by_opponent[pairing.opponent] = score
                    weights.append(pairing.weight)
                if progress:
                    progress(done := done + 1, due)
        if by_opponent:
            accuracy = average((score.accuracy for score in by_opponent.values()), weights)
            log_loss = average((score.log_loss for score in by_opponent.values()), weights)
            scores[name] = Forecasts(ForecastScore(accuracy, log_loss), by_opponent)
    return scores


def find_agents(rows: Rows, rules: Rules) -> list[Entrant]:
    """Only agents are looked up: results may come from anyone, and an agent file runs none of its author's code."""
    found = []
    for name, row in rows.items():
        if agent := agent_named(name, rules):
            if row[0].fingerprints[0] == entry_fingerprint(agent, rules):
                found.append(agent)
            else:
                logging.getLogger("throwdown").info(f'No forecasts for "{name}": it has changed since it played.')
    return found


def _matched(rows: Rows, rules: Rules, players: Players) -> dict[str, Entrant]:
    """Each entrant under the name that it has in the results."""
    found = {}
    for entrant in resolve(players, rules):
        fingerprint = entry_fingerprint(entrant, rules)
        if not (names := [name for name, row in rows.items() if row[0].fingerprints[0] == fingerprint]):
            raise InputError(f'"{entrant.name}" is not a player of these results, or has changed since it played')
        found[entrant.name if entrant.name in names else names[0]] = entrant
    return found


def _pairing_score(entrant: Entrant, rules: Rules, pairing: Pairing) -> ForecastScore | None:
    matches = zip(map(rules.from_seat, pairing.game_seats.tolist()), pairing.moves(), strict=True)
    scores = [_match_score(entrant, seated, pairing.opponent, moves) for seated, moves in matches if moves[0]]
    return ForecastScore(*map(mean_interval, zip(*scores, strict=True))) if scores else None


def _match_score(entrant: Entrant, rules: Rules, opponent: str, moves: Moves) -> tuple[float, float]:
    forecasts = np.empty((len(moves[0]), rules.mirrored.moves))
    with entrant.player() as player:
        seat = Seat(player, rules, opponent, seed=0)
        for index, (mine, theirs) in enumerate(zip(*moves, strict=True)):
            if seat.choose() == FORFEIT:
                raise InputError(f'"{entrant.name}" failed when shown its match against "{opponent}": {seat.fault}')
            if np.shape(expected := getattr(player, "expected", ())) != (rules.mirrored.moves,):
                raise InputError(f'"{entrant.name}" has no forecast: its `expected` should give each move\'s chance')
            forecasts[index] = expected
            seat.tell(mine, theirs)
    return forecast_figures(forecasts, moves[1])


LEAST_CHANCE = 1e-6
"""A move that was ruled out counts as this likely, so that one surprise cannot make the log loss infinite."""


def forecast_figures(forecasts: np.ndarray, moves: bytes) -> tuple[float, float]:
    """The accuracy, in which a tie shares the credit, and the log loss a round. `forecasts` is (round, move)."""
    came = forecasts[np.arange(len(forecasts)), list(moves)]
    likeliest = forecasts.max(axis=1)
    credit = (came == likeliest) / (forecasts == likeliest[:, None]).sum(axis=1)
    return float(credit.mean()), float(-np.log(came.clip(LEAST_CHANCE)).mean())
