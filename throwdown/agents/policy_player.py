"""Any policy trained on our observations, as a player."""

import contextlib
import copy
import inspect
import reprlib
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from throwdown.agents.observation import MAX_LAST_MOVES
from throwdown.agents.observer import Observer, with_mask
from throwdown.agents.shapes import Observation, parse_observation
from throwdown.agents.strategy import Strategy, require_max_loss
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError


class PolicyPlayer(Player, Entrant):
    """Plays a Stable-Baselines3 model, or a function from an observation to a move or to each move's weight.

    It may be listed among players as it is, and each match then gets a copy. Moves are sampled with the seat's
    generator, because always playing the likeliest is exploitable.
    """

    name = "policy"
    format = "player"
    max_loss: float | None = None
    logits = False
    _reset_policy: Callable[[], object] | None = None

    def __init__(
        self,
        policy: Any,
        observation: str | Observation | None = None,
        *,
        name: str | None = None,
        max_loss: float | None = None,
        reset: Callable[[], object] | None = None,
        logits: bool = False,
    ) -> None:
        """`observation` is the one that it trained on; for a model, the default is found from its observation space.

        `max_loss` turns the guard on. `reset` is called before each match, for a policy that has a memory.
        With `logits`, the function gives logits in place of weights.
        """
        if not (hasattr(policy, "predict") or callable(policy)):
            raise InputError(f"a policy is a model with `predict`, or a function, not {reprlib.repr(policy)}")
        if not (reset is None or callable(reset)):
            raise InputError(f"reset is a function to call before each match, not {reprlib.repr(reset)}")
        require_max_loss(max_loss)
        self.policy, self.observation, self.name = policy, observation, str(name or self.name)
        self.max_loss, self.logits, self._reset_policy = max_loss, logits, reset
        # The copies share the policy, and so its one memory.
        self.exclusive = reset is not None

    def __getstate__(self) -> dict[str, Any]:
        """Of an SB3 model, a copy takes only the network: the rest holds open logs, which no worker can be sent."""
        return vars(self) | ({"policy": self.policy.policy} if hasattr(self.policy, "get_env") else {})

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield copy.copy(self)

    def check_rules(self, rules: Rules) -> None:
        self._fitting_observation(rules)
        if self.max_loss is not None:
            require_solvable(rules)

    def fingerprint(self) -> str:
        return f"policy:{self.name}:{self.max_loss}"

    def start(self) -> None:
        rules = self.match.rules
        with self._warning_of_faults():
            self.check_rules(rules)
            self._guard = None if self.max_loss is None else Strategy(rules, self.max_loss, self.match.seed)
            self._states = self._guard.states if self._guard else opening_states(rules, [0])
            self._observer = Observer(self._fitting_observation(rules), rules, self._states)
            self._observer.look(0, 1)
            self._recurrent_state = None
            self._is_model = hasattr(self.policy, "predict")
            self._takes_masks = self._is_model and "action_masks" in inspect.signature(self.policy.predict).parameters
            if self._reset_policy:
                self._reset_policy()

    def choose(self) -> Move:
        moves, legal_moves = self.match.rules.game.moves, self.match.legal_moves
        features, legal = self._observer.features[0].copy(), np.array([move in legal_moves for move in moves])
        with self._warning_of_faults():
            answer = self._ask_model(features, legal) if self._is_model else self.policy(features)
            # Unlike `np.asarray`, `tolist` also reads a tensor that has a gradient or is on a GPU.
            answer = np.ravel(answer.tolist() if hasattr(answer, "tolist") else answer)
            if answer.size == 1:
                move = _checked_move(answer.item(), len(moves))
                return moves[self._guard.choose(np.arange(len(moves)) == move) if self._guard else move]
            weights = _legal_weights(answer, legal, self.logits)
        return moves[self._guard.choose(weights)] if self._guard else self.match.rng.choices(moves, weights.tolist())[0]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle_first(self._states, int(you), int(them))
        self._observer.look(0, 1)

    @contextlib.contextmanager
    def _warning_of_faults(self) -> Iterator[None]:
        """The referee turns a fault into a lost match, which a caller who reads only the score would never notice."""
        try:
            yield
        except Exception as error:
            cost = "gave an invalid move" if isinstance(error, InvalidMove) else "forfeits its match"
            warnings.warn(f'"{self.name}" {cost}: {type(error).__name__}: {error}', RuntimeWarning, stacklevel=1)
            raise

    def _ask_model(self, features: np.ndarray, legal: np.ndarray) -> Any:
        # A model has loaded torch already, and samples from its global generator.
        import torch

        masks = {"action_masks": legal} if self._takes_masks else {}
        takes_dict = hasattr(getattr(self.policy, "observation_space", None), "spaces")
        observation = with_mask(features, legal.astype(np.int8)) if takes_dict else features
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.match.rng.getrandbits(63))
            action, self._recurrent_state = self.policy.predict(
                observation, self._recurrent_state, np.array([self.match.round == 0]), deterministic=False, **masks
            )
        return action

    def _fitting_observation(self, rules: Rules) -> Observation:
        space: Any = getattr(self.policy, "observation_space", None)
        space = getattr(space, "spaces", {}).get("observation", space)
        with_bank = ["predictors", "predictors:bank=large"] if rules.game.has_classic_moves else []
        usual = ["moves", *with_bank, *(f"moves:n={n}" for n in range(1, MAX_LAST_MOVES + 1))]
        for spec in usual if self.observation is None else [self.observation]:
            observation = parse_observation(spec, rules)
            if space is None or space.shape == (observation.layout(rules).length,):
                return observation
        raise InputError(
            f"the model takes observations of shape {space.shape}, which do not fit the rules {rules.spec}; "
            "give PolicyPlayer the observation that it trained on"
        )


def _checked_move(answer: Any, moves: int) -> int:
    if type(answer) is not int or not 0 <= answer < moves:
        raise InvalidMove(f"{reprlib.repr(answer)} is not a whole number from 0 to {moves - 1}")
    return answer


def _legal_weights(answer: np.ndarray, legal: np.ndarray, logits: bool) -> np.ndarray:
    """Weights for the legal moves, of which the largest is 1. If the policy wants only an illegal one, all are even."""
    given = reprlib.repr(answer.tolist())
    if answer.size != legal.size or answer.dtype.kind not in "biuf":
        raise InputError(f"a policy gives a move, or a number for each of the {legal.size} moves, not {given}")
    values, nothing = answer.astype(float), -np.inf if logits else 0.0
    if logits and not np.isfinite(values.max()):
        raise InputError(f"the largest of the logits must be finite, and none may be NaN, not {given}")
    if not logits and not (values.min() >= 0 and 0 < values.max() < np.inf):
        hint = "; for logits, pass logits=True" if values.min() < 0 else ""
        raise InputError(f"weights must be finite, 0 or more, and not all 0, not {given}{hint}")
    values = np.where(legal, values, nothing)
    if values.max() == nothing:
        return legal.astype(float)
    return np.exp(values - values.max()) if logits else values / values.max()
