"""Recurrent PPO: its rollouts, its loss and its update."""

from throwdown.training.ppo.algorithm import SequencePPO
from throwdown.training.ppo.batch import LossBatch

__all__ = ["LossBatch", "SequencePPO"]
