"""Matches, round robins and evaluations."""

from throwdown.tournament.evaluation.evaluate import evaluate
from throwdown.tournament.evaluation.evaluations import Evaluations
from throwdown.tournament.evaluation.recorded import evaluate_recorded
from throwdown.tournament.evaluation.scorecard import Evaluation
from throwdown.tournament.intervals import Estimate, mean_interval
from throwdown.tournament.loading import load_results
from throwdown.tournament.match import play_match, run_match
from throwdown.tournament.parallel import ordered_map
from throwdown.tournament.result import MatchResult
from throwdown.tournament.results import Results
from throwdown.tournament.round_robin import play_tournament
from throwdown.tournament.standings import Standing
from throwdown.tournament.tournament import Tournament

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
    "ordered_map",
    "play_match",
    "play_tournament",
    "run_match",
]
