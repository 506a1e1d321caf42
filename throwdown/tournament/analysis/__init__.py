"""Ratings, differences and curves from the results of a tournament or an evaluation."""

from throwdown.tournament.analysis.by_round import RoundSpan, net_by_round
from throwdown.tournament.analysis.difference import Difference, paired_difference
from throwdown.tournament.analysis.elo import elo_ratings
from throwdown.tournament.analysis.forecasts import Forecasts, ForecastScore, forecast_scores
from throwdown.tournament.analysis.nash import NashAverages, nash_averaging
from throwdown.tournament.analysis.results import Results, load_results

__all__ = [
    "Difference",
    "ForecastScore",
    "Forecasts",
    "NashAverages",
    "Results",
    "RoundSpan",
    "elo_ratings",
    "forecast_scores",
    "load_results",
    "nash_averaging",
    "net_by_round",
    "paired_difference",
]
