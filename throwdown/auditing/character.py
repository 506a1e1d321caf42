"""How a player behaves in a game of cooperating and defecting, found by playing scripted moves against it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from throwdown.engine.seat import Seat
from throwdown.game.entrant import Entrant
from throwdown.game.moves import cooperative_move
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed

JOINT_MOVES = "CC", "CD", "DC", "DD"
"""The player's move comes first."""
PROBE_ROUNDS = 40
SHORTEST_MATCH, LONGEST_PEACE = 50, 1000
DEFECTION_RATES = 0.05, 0.2, 0.5, 0.8
CALM_ROUNDS, ROUNDS_TO_RETALIATE, ROUNDS_TO_FORGIVE = 8, 3, 15


@dataclass(frozen=True)
class Character:
    """What a paper asks of a strategy for the prisoner's dilemma."""

    cooperates: dict[str, float]
    """Its chance of cooperating `first`, and after each of `CC`, `CD`, `DC` and `DD`, in which its own move leads."""
    nice: bool
    """Whether it never defected against a partner who always cooperates."""
    retaliates: bool
    """Whether it usually defects within three rounds, when such a partner starts on two defections in a row."""
    forgives: bool
    """Whether it mostly cooperates, once that partner has been back to cooperating for fifteen rounds."""


def character_of(player: Entrant, rules: Rules, matches: int, seed: int) -> Character:
    rules = rules.with_rounds(max(rules.rounds, SHORTEST_MATCH))
    seeds, rng = (derive_seed(seed, "probe", number) for number in itertools.count()), Random(seed)

    def defections(theirs: Sequence[int], forced: int | None = None) -> list[int]:
        return _defections(player, rules, next(seeds), theirs[: rules.rounds], forced)

    openings, after = [], {joint: list[int]() for joint in JOINT_MOVES}
    for rate in itertools.islice(itertools.cycle(DEFECTION_RATES), 2 * matches):
        theirs = [int(rng.random() < rate) for _ in range(PROBE_ROUNDS)]
        mine = defections(theirs)
        openings.append(mine[0])
        for own, other, reply in zip(mine, theirs, mine[1:], strict=False):
            after[JOINT_MOVES[2 * own + other]].append(reply)
    trials = range(min(matches, 20))
    for number, joint in enumerate(JOINT_MOVES):
        # One that its own play never leads to is brought about as noise would.
        after[joint] = after[joint] or [defections([number % 2, 0], number // 2)[-1] for _ in trials]
    provoked = np.array([defections([0] * CALM_ROUNDS + [1, 1] + [0] * 2 * ROUNDS_TO_FORGIVE) for _ in trials])
    lastly = provoked[:, CALM_ROUNDS + 2 + ROUNDS_TO_FORGIVE :]
    return Character(
        {key: 1 - float(np.mean(moves)) for key, moves in ({"first": openings} | after).items()},
        nice=not any(any(defections([0] * LONGEST_PEACE)) for _ in trials),
        retaliates=bool(provoked[:, CALM_ROUNDS + 1 :][:, :ROUNDS_TO_RETALIATE].any(axis=1).mean() > 0.5),
        forgives=bool(lastly.mean() < 0.5),
    )


def _defections(player: Entrant, rules: Rules, seed: int, theirs: Sequence[int], forced: int | None) -> list[int]:
    """Its answers to these moves, with 1 for a defection. `forced` is what its own moves are turned into."""
    cooperate, mine = cooperative_move(rules.game.payoffs), []
    with player.player() as playing:
        seat = Seat(playing, rules, "probe", seed)
        for other in theirs:
            if (move := seat.choose()) < 0:
                raise InputError(f'"{player.name}" cannot be audited: {seat.fault}')
            mine.append(move ^ cooperate)
            seat.tell(move if forced is None else forced ^ cooperate, other ^ cooperate)
    return mine
