"""Predictor-driven bots, from the ideas behind the best competition entries."""

from collections.abc import Callable, Sequence
from typing import Any

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.bot import bot
from throwdown.opponents.council import Council, Minutes, deliberate, likeliest
from throwdown.opponents.zoo.common import beat
from throwdown.predictors.guesses import Guesses, update_guesses
from throwdown.predictors.names import GuessPlanner
from throwdown.predictors.plan import GuessPlan

CONTEXTS = ("t1", "m1", "t1,m1", "t1,t2", "m1,m2", "t1,t2,t3", "m1,m2,m3", "t1,m1,t2,m2")
HISTORIES = ("both", "theirs", "mine")


class Advisers(Record):
    plan: GuessPlan
    council: Council


class Notes(Record):
    minutes: Minutes
    guesses: Guesses


def _advisers(
    predictors: Sequence[str], selectors: Sequence[tuple[float, str]] = (), top_decay: float = 1, caution: float = 0
) -> Callable[[Rules], Advisers]:
    def build(rules: Rules) -> Advisers:
        advisers: Any = Advisers.new()
        planner = GuessPlanner(advisers.plan)
        for name in predictors:
            planner.add_guess(name)
        council = advisers.council
        council.count, council.n_selectors = len(predictors), len(selectors)
        council.top_decay, council.caution = top_decay, caution
        for index, (decay, manner) in enumerate(selectors):
            council.selectors[index] = decay, manner == "drops", manner == "votes", manner == "mirrors"
        return advisers

    return build


@bot(
    "markov",
    "Adds up what decaying Markov models of orders 1 to 3 expect, and answers the sum.",
    settings=_advisers([f"share t after {context} decay 0.95" for context in CONTEXTS]),
)
@kernel
def markov(match: MatchState, advisers: Advisers, notes: Notes) -> int:
    update_guesses(advisers.plan, notes.guesses, match)
    x, y = 0.0, 0.0
    for index in range(advisers.council.count):
        x, y = x + notes.guesses.x[index], y + notes.guesses.y[index]
    return beat(match, likeliest(match, x, y))


@bot(
    "history-match",
    "Finds the latest longest repeat of the present, and beats what followed it.",
    settings=_advisers([*(f"top t latest {history} 14" for history in HISTORIES), "top t after t1 decay 0"]),
)
@kernel
def history_match(match: MatchState, advisers: Advisers, notes: Notes) -> int:
    update_guesses(advisers.plan, notes.guesses, match)
    expected = -1
    for index in range(advisers.council.count):
        if expected < 0:
            expected = likeliest(match, notes.guesses.x[index], notes.guesses.y[index])
    return beat(match, expected)


@bot(
    "iocaine",
    "History matches and frequencies, under three rotations and from both points of view, with a random fallback.",
    source="after Dan Egnor's Iocaine Powder",
    settings=_advisers(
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
    settings=_advisers(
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
def by_council(match: MatchState, advisers: Advisers, notes: Notes) -> int:
    update_guesses(advisers.plan, notes.guesses, match)
    return deliberate(advisers.council, notes.minutes, notes.guesses, match)
