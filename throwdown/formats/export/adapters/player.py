"""Throwdown's own format."""

from throwdown import InputError, Move, Outcome, Player
from throwdown.formats.export.adapters.agent_match import AgentMatch
from throwdown.formats.export.adapters.data import OPENING
from throwdown.search.stage import points_left


def _can_play(agent_match: AgentMatch) -> bool:
    """Whether it knows the match's moves, and the equilibrium values that it carries reach far enough."""
    match = agent_match.seat.match
    return match.payoffs == OPENING["payoffs"] and (
        match.sticks == 0
        or (
            match.sticks <= OPENING["sticks"]
            and match.pot_grows == OPENING["pot_grows"]
            and points_left(match) <= agent_match.settings.solution.grid.points[-1]
        )
    )


class ExportedPlayer(Player):
    def start(self) -> None:
        # The referee gives each seat a seed that no other can read.
        self.agent_match = AgentMatch(self.match.seed, **self.match.rules.opening())
        if not _can_play(self.agent_match):
            rules = self.match.rules.spec
            raise InputError(
                f"it was exported for other rules; name those with --rules, or export an agent with --rules {rules}"
            )

    def choose(self) -> Move:
        return self.match.rules.game.moves[self.agent_match.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.agent_match.tell(int(you), int(them))
