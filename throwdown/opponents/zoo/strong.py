"""Predictor-driven bots, from the ideas behind the best competition entries."""

from collections.abc import Callable, Sequence
from typing import Any

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Plays, bot
from throwdown.opponents.meta_selection import MetaSelection, SelectionScores, favourite, pick_of, select_move
from throwdown.opponents.responses import random_move
from throwdown.opponents.zoo.common import beat
from throwdown.predictors.guesses import Guesses, favour, update_guesses
from throwdown.predictors.names import GuessPlanner
from throwdown.predictors.plan import GuessPlan

CONTEXTS = ("t1", "m1", "t1,m1", "t1,t2", "m1,m2", "t1,t2,t3", "m1,m2,m3", "t1,m1,t2,m2")
HISTORIES = ("both", "theirs", "mine")


class PredictorBotSettings(Record):
    plan: GuessPlan
    selection: MetaSelection


class PredictorBotState(Record):
    scores: SelectionScores
    guesses: Guesses


def _predicting(
    predictors: Sequence[str], selectors: Sequence[tuple[float, str]] = (), top_decay: float = 1, caution: float = 0
) -> Callable[[Rules], PredictorBotSettings]:
    def build(rules: Rules) -> PredictorBotSettings:
        settings: Any = PredictorBotSettings.new()
        planner = GuessPlanner(settings.plan)
        for name in predictors:
            planner.add_guess(name)
        selection = settings.selection
        selection.count, selection.n_selectors = len(predictors), len(selectors)
        selection.top_decay, selection.caution = top_decay, caution
        for index, (decay, manner) in enumerate(selectors):
            selection.selectors[index] = decay, manner == "drops", manner == "votes", manner == "mirrors"
        return settings

    return build


@bot(
    "markov",
    "Adds up what decaying Markov models of orders 1 to 3 expect, and answers the sum.",
    settings=_predicting([f"share t after {context} decay 0.95" for context in CONTEXTS]),
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def markov(match: MatchState, settings: PredictorBotSettings, state: PredictorBotState) -> int:
    update_guesses(settings.plan, state.guesses, match)
    leanings = state.scores.leanings[: state.guesses.past.game.n_moves]
    for move in range(len(leanings)):
        leanings[move] = 0
        for index in range(settings.selection.count):
            leanings[move] += favour(state.guesses, index, move, match)
    if match.has_classic_moves:
        return beat(match, favourite(match, leanings))
    # The stakes may differ, so it answers the whole forecast.
    worths, even = state.scores.gains[0, : match.moves, 0], settings.selection.count / (len(leanings) - 1)
    for mine in range(match.moves):
        worths[mine] = 0
        for theirs in range(match.their_moves):
            worths[mine] += (leanings[theirs] + even) * match.payoffs[mine][theirs] / match.scale
    for mine in range(match.moves):
        leanings[mine] = worths[mine]
    best = favourite(match, leanings[: match.moves])
    return best if best >= 0 else random_move(match)


@bot(
    "history-match",
    "Finds the latest longest repeat of the present, and beats what followed it.",
    settings=_predicting([*(f"top t latest {history} 14" for history in HISTORIES), "top t after t1 decay 0"]),
    plays=Plays.ANY,
    other_games_version=2,
)
@kernel
def history_match(match: MatchState, settings: PredictorBotSettings, state: PredictorBotState) -> int:
    update_guesses(settings.plan, state.guesses, match)
    expected = -1
    for index in range(settings.selection.count):
        if expected < 0:
            expected = pick_of(state.guesses, index, match, state.scores.leanings[: state.guesses.past.game.n_moves])
    return beat(match, expected)


@bot(
    "iocaine",
    "History matches and frequencies, under three rotations and from both points of view, with a random fallback.",
    source="after Dan Egnor's Iocaine Powder",
    settings=_predicting(
        [
            *(f"top {side} latest {history} {cap}" for side in "tm" for history in HISTORIES for cap in (4, 14)),
            *(f"top {side}{age}" for side in "tm" for age in ("", *(f" window {n}" for n in (1, 2, 5, 10, 100)))),
        ],
        [(decay, "best") for decay in (0, 0.5, 0.8, 0.9, 0.99, 1)],
    ),
)
@bot(
    "ensemble",
    "Over a hundred history matchers and Markov models, under two levels of meta-selection.",
    source="after the leading entries at rpscontest.com and Kaggle",
    settings=_predicting(
        [
            f"top {side}{model}"
            for side in "tm"
            for model in (
                *(f" {how} {past} {cap}" for how in ("latest", "longest") for past in HISTORIES for cap in (3, 5, 14)),
                *(f" latest {past} 14" for past in ("their-steps", "my-steps", "turns")),
                *(f" after {context}{decay}" for context in CONTEXTS for decay in ("", " decay 0.8", " decay 0")),
                *(f"-{side}1 after {context}" for context in ("t1-m1", "t1-t2", "m1-m2")),
                *("", " decay 0.9", " decay 0.7", " window 1"),
            )
        ],
        [
            *((decay, "best") for decay in (0.8, 0.95, 0.995)),
            (0.9, "drops"),
            *((decay, "votes") for decay in (0.9, 0.99)),
            *((decay, "mirrors") for decay in (0.8, 0.95)),
        ],
        top_decay=0.98,
        caution=4,
    ),
)
@kernel
def by_meta_selection(match: MatchState, settings: PredictorBotSettings, state: PredictorBotState) -> int:
    update_guesses(settings.plan, state.guesses, match)
    return select_move(settings.selection, state.scores, state.guesses, match)
