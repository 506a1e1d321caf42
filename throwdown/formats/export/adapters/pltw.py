"""Project Lead The Way's format."""

from throwdown.formats.export.adapters.agent_match import secret_seed, to_cooperate
from throwdown.formats.export.adapters.match_tracker import MatchTracker

team_name = "@NAME@"
strategy_name = "A trained agent"
strategy_description = "A neural network, trained with Throwdown, that reads the match so far."
TRACKER = MatchTracker(secret_seed())


def move(my_history: str, their_history: str, my_score: float, their_score: float) -> str:
    """Answers "c" to collude, or "b" to betray."""
    rounds = list(zip(my_history, their_history))  # noqa: B905 (Python 3.7)
    return TRACKER.answer(rounds, "bc" if to_cooperate() else "cb")
