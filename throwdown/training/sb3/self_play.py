"""Self-play for stock Stable-Baselines3 algorithms, through the league that `train` uses."""

import copy
import numbers

import torch
from stable_baselines3.common.callbacks import BaseCallback

from throwdown.agents.built_in import Weights
from throwdown.agents.policies.calling import Normaliser
from throwdown.agents.policies.player import PolicyPlayer
from throwdown.envs.front import BatchFront
from throwdown.support.errors import InputError, require_range
from throwdown.training.config.schema import LeagueConfig, Shares
from throwdown.training.league.matchmaker import League
from throwdown.training.sb3.module import Sb3Module, fronts_of, frozen_module

MOST_KEPT = 64


class SelfPlay(BaseCallback):
    """A callback that plays a share of the matches against frozen snapshots of the model.

    The other matches are against the environment's own opponents, which `set_opponents` can still change. Given to
    `learn` again, it goes on with its snapshots.

    Args:
        share: The share of new matches that are against snapshots.
        every: The steps between snapshots. The first is taken as learning starts.
        kept: A new snapshot replaces the oldest of this many.
        prioritise: Meet more often the snapshots that the model does worst against.
    """

    def __init__(self, share: float = 0.3, every: int = 50_000, kept: int = 8, prioritise: bool = True) -> None:
        super().__init__()
        for name, value, low, high in ("share", share, 0, 1), ("every", every, 1, 10**15), ("kept", kept, 1, MOST_KEPT):
            if not isinstance(value, numbers.Real) or (low and float(value) % 1):
                raise InputError(f"{name} must be a {'whole ' * low}number, not {value!r}")
            require_range(name, value, low, high)
        self.share = float(share)
        self.config = LeagueConfig(
            shares=Shares(generated=0, zoo=0, players=0, current=0, snapshots=1),
            snapshot_every=int(every),
            snapshots_kept=int(kept),
            prioritise=bool(prioritise),
        )
        self.league: League | None = None
        self._fronts: list[BatchFront] = []
        self._steps = 0

    def _on_training_start(self) -> None:
        if not (fronts := fronts_of(self.model)):
            raise InputError("SelfPlay needs make_vec_env, or our Gymnasium environments in a DummyVecEnv")
        self._fronts, batch = fronts, fronts[0].batch
        if self.league is None:
            module = frozen_module(self.model, batch.matches.draw.widest, batch.observation)

            def new_snapshot(name: str, handicap: float) -> _Snapshot:
                return _Snapshot(copy.deepcopy(module), batch.observation, name=name)

            self.league = League(self.config, batch.matches.draw, new_snapshot, seed=0)
            self.league.update(self._weights(), 0)
        for front in fronts:
            front.matchmaker.league, front.matchmaker.league_share = self.league, self.share
            front.batch.redraw_unplayed()

    def _on_step(self) -> bool:
        self._steps += self.training_env.num_envs
        if self.league and self._steps >= self.league.snapshots_taken * self.config.snapshot_every:
            self.league.update(self._weights(), self._steps)
        return True

    def _on_rollout_end(self) -> None:
        if self.league:
            self.logger.record("self_play/snapshots", self.league.snapshots_taken)

    def _on_training_end(self) -> None:
        for front in self._fronts:
            front.matchmaker.league = None

    def _weights(self) -> Weights:
        batch = self._fronts[0].batch
        module = Sb3Module(self.model, batch.matches.draw.widest, batch.observation, Normaliser.of(self.model))
        return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


class _Snapshot(PolicyPlayer):
    """Unguarded, so that a weakness shows as a loss that can be learned from."""

    @property
    def weights(self) -> Weights:
        return {name: tensor.numpy() for name, tensor in self.policy.state_dict().items()}

    def set_weights(self, weights: Weights) -> None:
        self.policy.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
