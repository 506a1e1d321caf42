"""Matches, round robins and evaluations."""

from throwdown.tournament.evaluation.evaluate import evaluate
from throwdown.tournament.evaluation.recorded import evaluate_recorded
from throwdown.tournament.evaluation.scorecard import Evaluation
from throwdown.tournament.intervals import Estimate, mean_interval
from throwdown.tournament.match import play_match, run_match
from throwdown.tournament.parallel import ordered_map
from throwdown.tournament.result import MatchResult
from throwdown.tournament.round_robin import play_tournament
from throwdown.tournament.standings import Standing
from throwdown.tournament.tournament import Tournament

__all__ = [
    "Estimate",
    "Evaluation",
    "MatchResult",
    "Standing",
    "Tournament",
    "evaluate",
    "evaluate_recorded",
    "mean_interval",
    "ordered_map",
    "play_match",
    "play_tournament",
    "run_match",
]
