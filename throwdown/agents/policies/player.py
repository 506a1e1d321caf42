"""Any policy trained on our observations, as a player."""

import contextlib
import copy
import reprlib
import warnings
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import numpy as np

from throwdown.agents.observer import Observer, legal_moves
from throwdown.agents.policies.calling import Ask, ModelStepper, ModuleStepper, Normaliser, is_model, is_module
from throwdown.agents.policies.origin import Origin
from throwdown.agents.shapes import Observation
from throwdown.agents.strategy import FIRST_ROW, Strategy, draw_moves, require_max_loss
from throwdown.compiled.records import Longs
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError
from throwdown.support.fingerprint import fingerprint_of


class PolicyPlayer(Player, Entrant):
    """Plays a Stable-Baselines3 model, a torch module, or a function from an observation to a move or to weights.

    It may be listed among players as it is, and each match then gets a copy. Moves are sampled with the seat's
    generator, because always playing the likeliest is exploitable.

    Args:
        policy: The model, module or function.
        observation: The one that it trained on. A model knows its own; otherwise the default is `moves`.
        name: Its name in results.
        max_loss: Turns the guard on, with this bound.
        reset: Called before each match, for a function that has a memory.
        logits: The function gives logits in place of weights.
        batched: The function takes a row for each match and answers each, so an environment calls it once a step.
        vec_normalize: The `VecNormalize` that a model trained under, if the model no longer holds it.
    """

    name = "policy"
    format = "player"
    max_loss: float | None = None
    logits = batched = False
    _reset_policy: Callable[[], object] | None = None
    _normaliser: Normaliser | None = None
    origin: Origin | None = None

    def __init__(
        self,
        policy: Any,
        observation: str | Observation | None = None,
        *,
        name: str | None = None,
        max_loss: float | None = None,
        reset: Callable[[], object] | None = None,
        logits: bool = False,
        batched: bool = False,
        vec_normalize: Any = None,
    ) -> None:
        if not (is_model(policy) or callable(policy)):
            raise InputError(f"a policy is a model with `predict`, or a function, not {reprlib.repr(policy)}")
        if not (reset is None or callable(reset)):
            raise InputError(f"reset is a function to call before each match, not {reprlib.repr(reset)}")
        if vec_normalize is not None and not is_model(policy):
            raise InputError("vec_normalize is for a Stable-Baselines3 model; a function normalises for itself")
        require_max_loss(max_loss)
        self.policy, self.observation, self.name = policy, observation, str(name or self.name)
        self.max_loss, self.logits, self._reset_policy = max_loss, logits or is_module(policy), reset
        self.batched = batched or is_module(policy) or (is_model(policy) and hasattr(policy, "observation_space"))
        self._normaliser = Normaliser.of(policy, vec_normalize)
        # The copies share the policy, and so its one memory.
        self.exclusive = reset is not None

    def __getstate__(self) -> dict[str, Any]:
        """Of an SB3 model, a copy takes only the network: the rest holds open logs, which no worker can be sent."""
        is_whole_model = hasattr(self.policy, "get_env")
        return vars(self) | ({"policy": self.policy.policy, "origin": self._origin()} if is_whole_model else {})

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield copy.copy(self)

    def check_rules(self, rules: Rules) -> None:
        self._observation(rules)
        if self.max_loss is not None:
            rules.require_guard()
            require_solvable(rules)

    @property
    def trained_against(self) -> frozenset[str] | None:  # type: ignore[override]
        return self._origin().opponents

    def address(self) -> str:
        return f"policy:{id(self.policy)}"

    def fingerprint(self) -> str | None:
        settings = {key: value for key, value in vars(self).items() if key not in ("name", "origin")}
        return fingerprint_of([type(self), settings, self._origin().observation])

    def seats(self, rules: Rules, states: Any, seed: int) -> "PolicySeats | None":
        """Its play in any of an array of matches, unless each needs a player of its own."""
        has_own_play = any(getattr(type(self), name) is not vars(PolicyPlayer)[name] for name in _PLAY)
        if has_own_play or self.exclusive or not self.batched:
            return None
        return copy.copy(self)._open_seats(rules, states, Random(seed))

    def start(self) -> None:
        rules = self.match.rules
        with self._warning_of_faults():
            self.check_rules(rules)
            self._states = opening_states(rules, [self.match.seed])
            self._seats = self._open_seats(rules, self._states, self.match.rng)
            if self._reset_policy:
                self._reset_policy()

    def choose(self) -> Move:
        with self._warning_of_faults():
            return self.match.rules.game.moves[self._seats.choose(FIRST_ROW)[0]]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle_first(self._states, int(you), int(them))

    @contextlib.contextmanager
    def _warning_of_faults(self) -> Iterator[None]:
        """The referee turns a fault into a lost match, which a caller who reads only the score would never notice."""
        try:
            yield
        except Exception as error:
            cost = "gave an invalid move" if isinstance(error, InvalidMove) else "forfeits its match"
            warnings.warn(f'"{self.name}" {cost}: {type(error).__name__}: {error}', RuntimeWarning, stacklevel=1)
            raise

    def _open_seats(self, rules: Rules, states: Any, rng: Random) -> "PolicySeats":
        ask: Ask = self._call_function
        if is_model(self.policy):
            ask = ModelStepper(self.policy, self._normaliser, len(states), rng)
        elif is_module(self.policy):
            ask = ModuleStepper(self.policy, len(states))
        observer = Observer(self._observation(rules), rules, states)
        return PolicySeats(ask, self.logits, observer, rules, self.max_loss, rng)

    def _call_function(self, features: np.ndarray, *_: np.ndarray) -> Any:
        return self.policy(features if self.batched else features[0])

    def _observation(self, rules: Rules) -> Observation:
        return self._origin().fitting_observation(self.observation, rules)

    def _origin(self) -> Origin:
        """A model may still be training, so it is asked each time. A copy has the answer as of its making."""
        return self.origin or Origin.of(self.policy)


_PLAY = "start", "choose", "result"


class PolicySeats:
    """A policy at play in any of the matches that an observer watches."""

    def __init__(
        self, ask: Ask, logits: bool, observer: Observer, rules: Rules, max_loss: float | None, rng: Random
    ) -> None:
        self._ask, self._logits, self._observer, self._rules, self._rng = ask, logits, observer, rules, rng
        self._guard = None if max_loss is None else Strategy(rules, max_loss, observer.matches)

    def choose(self, rows: Longs) -> Longs:
        states, moves = self._observer.matches, self._rules.game.size
        (features, starts), legal = self._observer.next_features(rows), legal_moves(self._rules, states, rows)
        answer = self._ask(features, legal, rows, starts)
        # Unlike `np.asarray`, `tolist` also reads a tensor that has a gradient or is on a GPU.
        answer = np.asarray(answer.tolist() if hasattr(answer, "requires_grad") else answer)
        if answer.size == len(rows):
            chosen = _checked_moves(answer.ravel(), moves)
            return self._guard.choose(rows, np.eye(moves)[chosen]) if self._guard else chosen
        weights = _legal_weights(answer, legal, self._logits)
        if self._guard:
            return self._guard.choose(rows, weights)
        if len(states) == 1:
            return np.array(self._rng.choices(range(moves), weights[0].tolist()))
        return draw_moves(states, rows, weights)


def _checked_moves(answer: np.ndarray, moves: int) -> Longs:
    for move in answer.tolist():
        if type(move) is not int or not 0 <= move < moves:
            raise InvalidMove(f"{reprlib.repr(move)} is not a whole number from 0 to {moves - 1}")
    return answer.astype(np.int64)


def _legal_weights(answer: np.ndarray, legal: np.ndarray, logits: bool) -> np.ndarray:
    """Weights for the legal moves, the largest in a row being 1. Where only an illegal one is wanted, all are even."""
    if answer.size != legal.size or answer.dtype.kind not in "biuf":
        given = reprlib.repr(answer.ravel().tolist())
        raise InputError(f"a policy gives a move, or a number for each of the {legal.shape[1]} moves, not {given}")
    values, nothing = answer.reshape(legal.shape).astype(float), -np.inf if logits else 0.0
    largest = values.max(1)
    if not (fits := (nothing < largest) & (largest < np.inf) & (logits or values.min(1) >= 0)).all():
        given = reprlib.repr(answer.reshape(legal.shape)[fits.argmin()].tolist())
        if logits:
            raise InputError(f"the largest of the logits must be finite, and none may be NaN, not {given}")
        hint = "; for logits, pass logits=True" if (values < 0).any() else ""
        raise InputError(f"weights must be finite, 0 or more, and not all 0, not {given}{hint}")
    if not legal.all():
        values[~legal] = nothing
        values[legal & (values == nothing).all(1, keepdims=True)] = 1
    largest = values.max(1, keepdims=True)
    return np.exp(values - largest) if logits else values / largest
