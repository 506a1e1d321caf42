"""Draws docs/images/learning-curve.png: python benchmarks/learning_curve.py, about three minutes.

The benchmark only watches here. Nothing is chosen by it.
"""

from pathlib import Path

import matplotlib.pyplot as plt
from stable_baselines3.common.callbacks import BaseCallback

from throwdown.agents.entrant import agent_entrant
from throwdown.tournament import evaluate
from throwdown.training.config.loading import load_config
from throwdown.training.run.trainer import Trainer

CONFIGS = {"quick": "#1f6feb", "selfplay": "#2da44e", "sb3-recurrent": "#bf8700"}
PUBLISHED = {"Greenberg": 288.15, "PopRL": 258.0}
SCORED_STEPS = [8192 * rollouts for rollouts in (1, 2, 4, 12, 32, 80)]


class Keeper(BaseCallback):
    """Keeps the agent as it is at each of the scored steps, and at the end."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer, self.kept = trainer, {}

    def _on_rollout_start(self) -> None:
        if self.trainer.steps in SCORED_STEPS:
            self._on_training_end()

    def _on_training_end(self) -> None:
        self.kept[self.trainer.steps] = agent_entrant(self.trainer.agent())

    def _on_step(self) -> bool:
        return True


def curve(config: str) -> tuple[list[int], list[float]]:
    trainer = Trainer(load_config(config, ["seed=1"]), workers=2)
    trainer.train([keeper := Keeper(trainer)])
    scores = evaluate(keeper.kept.values(), "roshambo", matches=3, seed=1, exploitability=False, workers=2)
    return list(keeper.kept), [score.population_return.value for score in scores]


if __name__ == "__main__":
    figure, axes = plt.subplots(figsize=(7.5, 4), layout="constrained")
    for name, colour in CONFIGS.items():
        steps, returns = curve(name)
        print(name, dict(zip(steps, (round(each) for each in returns), strict=True)), flush=True)
        axes.plot(steps, returns, "o-", color=colour, label=name)
    for name, value in PUBLISHED.items():
        axes.axhline(value, color="grey", linestyle=":")
        axes.annotate(f"{name} (published)", (0.01, value + 4), xycoords=("axes fraction", "data"), color="grey")
    axes.set(xscale="log", xlabel="Training steps", ylabel="Population return, 43 RoShamBo bots")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "learning-curve.png", dpi=120)
