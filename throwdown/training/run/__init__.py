"""A training run: a folder with its config, checkpoints, curves and, at the end, its agent."""

from throwdown.training.run.training import train

__all__ = ["train"]
