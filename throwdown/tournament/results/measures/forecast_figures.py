"""How good one match's forecasts were."""

import numpy as np

LEAST_CHANCE = 1e-6
"""A move that was ruled out counts as this likely, so that one surprise cannot make the log loss infinite."""


def forecast_figures(forecasts: np.ndarray, moves: bytes) -> tuple[float, float]:
    """The accuracy, in which a tie shares the credit, and the log loss a round. `forecasts` is (round, move)."""
    came = forecasts[np.arange(len(forecasts)), list(moves)]
    likeliest = forecasts.max(axis=1)
    credit = (came == likeliest) / (forecasts == likeliest[:, None]).sum(axis=1)
    return float(credit.mean()), float(-np.log(came.clip(LEAST_CHANCE)).mean())
