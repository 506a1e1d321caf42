"""Draws docs/images/equilibrium.png."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from throwdown.game import parse_rules
from throwdown.game.referee import MatchState
from throwdown.search.equilibrium import solve
from throwdown.search.stage import Stage, fill_stage, state_value

RULES = parse_rules("dynamite")
GRID = solve(RULES)
PICTURE = Path(__file__).parent.parent / "docs" / "images" / "equilibrium.png"


def draw_prices(axes: Axes) -> None:
    sticks = range(1, RULES.sticks + 1)
    for points, shade in ((1999, 1.0), (1000, 0.8), (400, 0.62), (100, 0.45)):
        prices = [state_value(GRID, points, count, count - 1, 1) for count in sticks]
        colour = plt.colormaps["Purples"](shade)
        axes.plot(sticks, prices, color=colour, linewidth=2)
        axes.text(102, prices[-1], f"{points} points left", color=colour, va="center")
    axes.set(xlabel="Sticks that each side holds", ylabel="Points", xlim=(0, 134), xticks=range(0, 101, 20))
    axes.set_title("What one more stick is worth", loc="left")


def draw_mixes(axes: Axes) -> None:
    pots, stage, mixes = range(1, 9), Stage.new(), []
    for pot in pots:
        fill_stage(GRID, MatchState.new(**RULES.opening() | {"pot": pot, "played": pot - 1}), stage)
        mixes.append(stage.mix.copy())
    classic, dynamite, water = np.transpose(mixes)
    for name, chances, bottom, colour in (
        ("dynamite", dynamite, 0 * water, "#c8501e"),
        ("water", water, dynamite, "#2a78b5"),
        ("classic", classic, dynamite + water, "#a0a0a0"),
    ):
        axes.bar(pots, chances, bottom=bottom, color=colour, edgecolor="white")
        axes.text(8.55, bottom[-1] + chances[-1] / 2, name, color=colour, va="center")
    axes.set(xlabel="Pot", ylabel="Chance", xlim=(0.4, 10), ylim=(0, 1), xticks=pots)
    axes.set_title("What to throw at the start, when a stick is worth 2", loc="left")


if __name__ == "__main__":
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.8), layout="constrained")
    draw_prices(left)
    draw_mixes(right)
    PICTURE.parent.mkdir(exist_ok=True)
    figure.savefig(PICTURE, dpi=110)
