"""Scoring players on recorded games. The person never reacts to the player, so this measures reading people."""

import logging
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from throwdown.engine.match import seat_seeds
from throwdown.engine.seat import Seat
from throwdown.game.entrant import Entrant
from throwdown.game.referee import FORFEIT, counted_as, settle
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.opponents.people.recordings import Recording, load_recordings
from throwdown.roster import Players, resolve
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.tournament.play.scheduler import MatchProgress
from throwdown.tournament.results.measures.forecasts import forecast_figures
from throwdown.tournament.results.statistics import Estimate, mean_interval

if TYPE_CHECKING:
    from pandas import DataFrame

    from throwdown.formats import LoadOptions


@dataclass(frozen=True)
class RecordedScore:
    """One player's scores on recorded games."""

    player: str
    nets: tuple[float, ...]
    """Its expected utility in each game: its net, or under `payoffs` its own score."""
    forecast_accuracy: Estimate | None
    """The share of rounds in which the move that came was the one thought likeliest."""
    forecast_log_loss: Estimate | None
    """Minus the log of the chance given to the move that came. Both are None if it gives no forecast.

    Where both can gain, such a player is taken as a model of the person: its accuracy is how often, in the person's
    seat, it would have chosen as the person did.
    """
    rules: Rules
    seed: int

    @property
    def net(self) -> Estimate:
        """The mean of `nets`."""
        return mean_interval(self.nets)

    def to_json(self) -> dict[str, Any]:
        figures = {"player": self.player, "net": self.net.value, "ci95": self.net.ci95, "matches": len(self.nets)}
        for key in ("forecast_accuracy", "forecast_log_loss"):
            figure = getattr(self, key)
            figures |= figure.to_json(key) if figure else {key: None, f"{key}_ci95": None}
        return figures | {"rules": self.rules.spec, "seed": self.seed}


def evaluate_recorded(
    players: Players,
    recorded: "str | os.PathLike[str] | DataFrame" = "people",
    rules: RulesLike | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    seed: int | None = None,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
) -> list[RecordedScore]:
    """Score players on recorded games. Each is shown a game from the bot's seat, and scores what it would have won.

    Args:
        players: Names, paths, runs or `Player` classes.
        recorded: `people`, a CSV file, a Kaggle episode, a folder of them, or a DataFrame.
        rules: A game stops at their last round. By default they are classic, and as long as the longest game.
        columns: A table's own names, as in `{"person": "coop", "bot": "other", "moves": "1+0"}`.
        seed: For the players' own chance.
        options: How bot files are run, and their limits.
        progress: Called with the number of games scored, and the number due.
    """
    played_under, seed = parse_rules(rules or "classic"), seed_or_random(seed)
    if played_under.noise:
        raise InputError("recorded games are scored as they were played, so the rules cannot have noise")
    recordings = load_recordings(recorded, played_under.game, columns)
    if rules is None:
        played_under = played_under.with_rounds(max(len(recording.bot) for recording in recordings))
    if longer := sum(len(recording.bot) > played_under.rounds for recording in recordings):
        logging.getLogger("throwdown").info(f"{longer} games are scored only to round {played_under.rounds}.")
    entrants, scores = resolve(players, played_under, options), []
    for number, entrant in enumerate(entrants):
        games = []
        with closing(entrant):
            for index, recording in enumerate(recordings):
                games.append(_score_game(entrant, recording, played_under, seat_seeds(derive_seed(seed, index))[0]))
                if progress:
                    progress(number * len(recordings) + index + 1, len(entrants) * len(recordings))
        nets, *forecasts = np.transpose(games)
        accuracy, log_loss = (None if np.isnan(each).any() else mean_interval(each) for each in forecasts)
        scores.append(RecordedScore(entrant.name, tuple(nets.tolist()), accuracy, log_loss, played_under, seed))
    return scores


def _score_game(entrant: Entrant, recording: Recording, rules: Rules, seed: int) -> tuple[float, float, float]:
    """Its net, and its forecast's accuracy and log loss, which are not numbers if it has no forecast."""
    net, choices, forecasts = _show(entrant, recording, rules, seed)
    persons = recording.person[: len(choices)]
    if all(forecast is not None for forecast in forecasts):
        return net, *forecast_figures(np.array(forecasts), persons)
    if rules.is_zero_sum:
        return net, np.nan, np.nan
    _, choices, _ = _show(entrant, Recording(recording.bot, recording.person), rules, seed)
    return net, float(np.mean(np.array(choices) == list(persons))), np.nan


def _show(entrant: Entrant, recording: Recording, rules: Rules, seed: int) -> tuple[float, list[int], list[Any]]:
    """What it would have won from the bot's seat; and in each round, its move and its forecast."""
    state, payoffs, net, choices, forecasts = rules.new_state(), np.array(rules.game.payoffs), 0.0, [], []
    with entrant.player() as player:
        seat = Seat(player, rules, "person", seed)
        for bots, persons in zip(recording.bot, recording.person, strict=True):
            move, gains = counted_as(state, seat.choose(), state.my_sticks), payoffs[:, persons]
            if move == FORFEIT:
                raise InputError(f'"{entrant.name}" failed when shown a recorded game: {seat.fault}')
            mix = _chances(player, "mix", rules)
            # Under `beats` and `payoffs` alike, the table holds a round's utility.
            net += state.pot * (gains.min() if move < 0 else gains[move] if mix is None else mix @ gains)
            choices.append(move)
            forecasts.append(_chances(player, "expected", rules))
            seat.tell(bots, persons)
            settle(state, bots, persons)
            if state.over:
                break
    return net, choices, forecasts


def _chances(player: object, attribute: str, rules: Rules) -> np.ndarray | None:
    """The attribute, if it is a distribution over the moves. A bot may have something else of that name."""
    if (found := getattr(player, attribute, None)) is None:
        return None
    try:
        chances = np.array(found, float)
    except (TypeError, ValueError):
        return None
    return chances if chances.shape == (rules.moves,) and chances.min() >= 0 and abs(chances.sum() - 1) < 1e-3 else None
