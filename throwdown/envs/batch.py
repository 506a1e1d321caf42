"""Hundreds of matches, stepped and observed in compiled calls. Every environment with opponents is a front on this."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from gymnasium.vector import AutoresetMode

from throwdown.agents.observation import Layout, Recent, observe_moves
from throwdown.agents.observer import Observer, legal_moves
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.prefetch import AHEAD, prefetch
from throwdown.compiled.records import Doubles, Floats, Longs
from throwdown.envs.reward import move_payoff
from throwdown.envs.slots import MAX_MATCHES, BatchedMatches, MatchEnd, MatchSlot, play_slot, thrown_move
from throwdown.envs.spaces import checked_actions
from throwdown.game.referee import MAX_MOVES, NO_MOVE, MatchState
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, require_range
from throwdown.support.threads import ThreadPool, split

SLOT_LINES, STATE_LINES = 6, 4
"""The cache lines of counters that a round reads. It also reads one row of the payoff table, which comes last."""
ROW_BYTES = 8 * MAX_MOVES
FIRST_ROW = MatchState.dtype.itemsize - MAX_MOVES * ROW_BYTES


class View(NamedTuple):
    """What the learner sees, with a row for each match. The arrays are the caller's to keep."""

    features: Floats
    infos: dict[str, np.ndarray]


class Round(NamedTuple):
    view: View
    """As the round left each match, even one that has since been replaced."""
    rewards: np.ndarray
    endings: dict[int, MatchEnd]


class MatchBatch:
    """Steps many matches together."""

    def __init__(self, matches: BatchedMatches, observation: Observation, workers: int = 1) -> None:
        require_range("workers", workers, 1, MAX_MATCHES)
        self.matches, self.rules, self.observation = matches, matches.draw.first, observation
        self.moves = matches.draw.widest.game.size
        """How many actions there are. The mask closes those that a match lacks."""
        self.observer = Observer(observation, matches.draw.widest, matches.states)
        self.steps = self.calls = 0
        """`calls` counts resets too. A trainer that plays the matches itself can tell when someone else has."""
        self._rewards = np.zeros(len(matches))
        self._their_moves = np.zeros(len(matches), np.int64)
        self._payoffs = np.zeros((len(matches), self.moves), np.float32)
        lacks_none = (
            all(each.example.moves == self.moves for each in matches.draw.sources) and not self.rules.has_dynamite
        )
        self._all_moves = np.ones_like(self._payoffs, bool) if lacks_none else None
        self._waiting: set[int] = set()
        """Where a match has ended, and the next step starts another."""
        self._ready = False
        """Whether the last reset or step ran to its end. If not, a match may be over and still hold its slot."""
        self._threads = ThreadPool(workers)
        self._parts = self._split(self.observer.rows)
        self._observed = self.observer.moves_only()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has no matches in play, and counts as a call, so that a trainer copied with it starts afresh."""
        return MatchBatch, (self.matches, self.observation, self._threads.workers), {"calls": self.calls + 1}

    def reset(self, seed: int | None = None) -> None:
        self.calls, self._ready = self.calls + 1, False
        self.matches.reset(None if seed is None else int(seed))
        for index in range(len(self.matches)):
            self._start_over(index)
        self._ready = True

    def restart(self, indices: Iterable[int]) -> None:
        """Start new matches in these slots, and leave the others as they are."""
        for index in indices:
            self.matches.start_match(index)
            self._start_over(index)

    def redraw_unplayed(self) -> None:
        """Draw again the opponents of the matches that have not begun, which changes no observation."""
        cuts = self.matches.slots["cut_at"].copy()
        self.restart([index for index in self.matches.opponents if not self.matches.states["played"][index]])
        self.matches.slots["cut_at"] = cuts

    def step(self, actions: Any, autoreset: AutoresetMode = AutoresetMode.SAME_STEP) -> Round:
        """Play a round. A match that ends is replaced at once, in place of its slot's next round, or not at all."""
        matches, waiting = self.matches, sorted(self._waiting)
        matches.require_in_play(but_for=len(waiting))
        if not self._ready:
            raise InputError("the last step was cut short; call reset()")
        actions = checked_actions(actions, len(matches), self.moves)
        self.calls, self._ready = self.calls + 1, False
        self.steps += 1
        parts = self._split(np.delete(self.observer.rows, waiting)) if waiting else self._parts
        matches.ask_all()
        ended = self._threads.map(lambda part: self._step_part(actions, part), parts)
        matches.tell_all()
        self.restart(waiting)
        played = Round(self.view(), self._rewards.copy(), {})
        for index in chain.from_iterable(ended):
            played.endings[index] = matches.end_match(index, self.observation.replies)
            if autoreset is AutoresetMode.SAME_STEP:
                self.restart([index])
            elif autoreset is AutoresetMode.NEXT_STEP:
                self._waiting.add(index)
        self._ready = True
        return played

    def rules_of(self, index: int) -> Rules:
        """Those of a match, as the learner has them."""
        opponent = self.matches.opponents.get(index)
        return opponent.rules.mirrored if opponent else self.rules

    def view(self) -> View:
        infos = {
            "action_mask": self.action_masks().view(np.int8),
            "opponent": self.matches.names.copy(),
            "opponent_move": self._their_moves.copy(),
            "payoffs": self._payoffs.copy(),
        }
        return View(self.observer.features.copy(), infos)

    def action_masks(self) -> np.ndarray:
        return (
            legal_moves(self.matches.draw.widest, self.matches.states)
            if self._all_moves is None
            else self._all_moves.copy()
        )

    def close(self) -> None:
        self.calls += 1
        # After Ctrl-C, a thread may still be playing opponents that are about to be freed.
        self._threads.close()
        self._waiting.clear()
        self.matches.close()

    def _start_over(self, index: int) -> None:
        self.observer.start_over(index)
        self._rewards[index], self._their_moves[index], self._payoffs[index] = 0, NO_MOVE, 0
        self._waiting.discard(index)

    def _split(self, rows: Longs) -> list[Longs]:
        return [rows[start:stop] for start, stop in split(len(rows), self._threads.workers)]

    def _step_part(self, actions: Longs, rows: Longs) -> list[int]:
        matches, ended = self.matches, np.empty(len(rows), np.int64)
        results: Any = self.observer.features, self._rewards, self._their_moves, self._payoffs, ended
        count = _play(
            matches.slots,
            matches.states,
            actions,
            matches.match_bonus,
            matches.draw.is_fixed,
            rows,
            *self._observed,
            *results,
        )
        if self.observer.uses_bank:
            self.observer.look_at(rows)
        return ended[:count].tolist()


@kernel
def _play(
    slots: list[MatchSlot],
    states: list[MatchState],
    actions: Longs,
    match_bonus: float,
    has_one_table: bool,
    rows: Longs,
    layouts: list[Layout],
    recents: list[Recent],
    features: Floats,
    rewards: Doubles,
    their_moves: Longs,
    payoffs: Floats,
    ended: Longs,
) -> int:
    """Play a round in each of these slots. Lists the matches that ended, and gives their number."""
    # Where every state holds the same payoff table, one copy stays in the processor's cache.
    count, any_state = 0, states[rows[0]]
    for place, index in enumerate(rows):
        later = rows[min(place + AHEAD, len(rows) - 1)]
        prefetch(slots[later], SLOT_LINES)
        prefetch(states[later], STATE_LINES)
        prefetch(states[later], 1, FIRST_ROW + ROW_BYTES * actions[later])
        slot, state = slots[index], states[index]
        pot, sticks = state.pot, state.my_sticks
        if play_slot(slot, state, actions[index], match_bonus):
            ended[count] = index
            count += 1
        if len(recents):
            observe_moves(layouts[0], recents[index], state, 0, features[index])
        rewards[index] = slot.reward
        their_moves[index] = theirs = thrown_move(slot, state)
        for move in range(state.moves):
            payoffs[index, move] = move_payoff(any_state if has_one_table else state, move, theirs, pot, sticks)
    return count
