"""Project Lead The Way's format."""

from throwdown.formats.export.adapters.agent_match import secret_seed
from throwdown.formats.export.adapters.data import OPENING
from throwdown.formats.export.adapters.match_tracker import MatchTracker
from throwdown.game.moves import cooperative_move

team_name = "@NAME@"
strategy_name = "A trained agent"
strategy_description = "A neural network, trained with Throwdown, that reads the match so far."
TRACKER = MatchTracker(secret_seed())


def move(my_history: str, their_history: str, my_score: float, their_score: float) -> str:
    """Answers "c" to collude, or "b" to betray."""
    rounds = list(zip(my_history, their_history))  # noqa: B905 (Python 3.7)
    return TRACKER.answer(rounds, "bc" if cooperative_move(OPENING["payoffs"]) else "cb")
