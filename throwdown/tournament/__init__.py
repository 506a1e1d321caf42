"""Matches, round robins and evaluations."""

from throwdown.tournament.evaluation import evaluate
from throwdown.tournament.intervals import Estimate, mean_interval
from throwdown.tournament.match import play_match, run_match
from throwdown.tournament.parallel import ordered_map
from throwdown.tournament.result import MatchResult
from throwdown.tournament.round_robin import Tournament, play_tournament
from throwdown.tournament.scorecard import Evaluation
from throwdown.tournament.standings import Standing

__all__ = [
    "Estimate",
    "Evaluation",
    "MatchResult",
    "Standing",
    "Tournament",
    "evaluate",
    "mean_interval",
    "ordered_map",
    "play_match",
    "play_tournament",
    "run_match",
]
