"""Matches, round robins and evaluations."""

from throwdown.tournament.play.evaluate import evaluate
from throwdown.tournament.play.match import play_match
from throwdown.tournament.play.recorded import evaluate_recorded
from throwdown.tournament.play.round_robin import play_tournament
from throwdown.tournament.results.evaluations import Evaluation, Evaluations
from throwdown.tournament.results.match_result import MatchResult
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.standings import Standing
from throwdown.tournament.results.statistics import Estimate, mean_interval
from throwdown.tournament.results.storage.loading import load_results
from throwdown.tournament.results.tournament import Tournament

__all__ = [
    "Estimate",
    "Evaluation",
    "Evaluations",
    "MatchResult",
    "Results",
    "Standing",
    "Tournament",
    "evaluate",
    "evaluate_recorded",
    "load_results",
    "mean_interval",
    "play_match",
    "play_tournament",
]
