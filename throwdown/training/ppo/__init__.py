"""Recurrent PPO: its rollouts, its loss and its update."""

from throwdown.training.ppo.algorithm import SequencePPO

__all__ = ["SequencePPO"]
