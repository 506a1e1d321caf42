"""Any policy trained on our observations, as a player."""

import inspect
from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation, parse_observation
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.support.errors import InputError


class PolicyPlayer(Player):
    """`policy` is a Stable-Baselines3 model, or a function from an observation to a move or to each move's weight.

    `observation` is the one that it trained on; for a model, the default is found from its observation space.
    Moves are sampled with the seat's generator, because always playing the likeliest is exploitable.
    """

    def __init__(self, policy: Any, observation: str | Observation | None = None) -> None:
        self.policy, self.observation = policy, observation

    def start(self) -> None:
        rules = self.match.rules
        self._states = opening_states(rules, [0])
        self._observer = Observer(self._fitting_observation(), rules, self._states)
        self._recurrent_state = None
        self._is_model = hasattr(self.policy, "predict")
        self._takes_masks = self._is_model and "action_masks" in inspect.signature(self.policy.predict).parameters

    def choose(self) -> Move:
        self._observer.look(0, 1)
        features = self._observer.features[0].copy()
        legal = np.isin(np.arange(self.match.rules.moves), self.match.legal_moves)
        answer = np.asarray(self._ask_model(features, legal) if self._is_model else self.policy(features))
        if answer.size == 1:
            return answer.item()
        return self.match.rng.choices(self.match.rules.game.moves, (answer.ravel() * legal).tolist())[0]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle_first(self._states, int(you), int(them))

    def _ask_model(self, features: np.ndarray, legal: np.ndarray) -> Any:
        # A model has loaded torch already, and samples from its global generator.
        import torch

        masks = {"action_masks": legal} if self._takes_masks else {}
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.match.rng.getrandbits(63))
            action, self._recurrent_state = self.policy.predict(
                features, self._recurrent_state, np.array([self.match.round == 0]), deterministic=False, **masks
            )
        return action

    def _fitting_observation(self) -> Observation:
        rules, space = self.match.rules, getattr(self.policy, "observation_space", None)
        with_bank = ["predictors", "predictors:bank=large"] if rules.game.has_classic_moves else []
        usual = ["moves", *with_bank, *(f"moves:n={n}" for n in range(1, 33))]
        for spec in usual if self.observation is None else [self.observation]:
            observation = parse_observation(spec, rules)
            if space is None or space.shape == (observation.layout(rules).length,):
                return observation
        raise InputError(
            f"the model takes observations of shape {space.shape if space else None}, which do not fit the rules "
            f"{rules.spec}; give PolicyPlayer the observation that it trained on"
        )
