"""Throwdown's own format."""

from throwdown import InputError, Move, Outcome, Player
from throwdown.formats.export.adapters.agent_match import AgentMatch
from throwdown.formats.export.adapters.unpacking import packed_agent
from throwdown.game.referee import MatchState
from throwdown.search.stage import points_left


def _knows_values(match: MatchState, exported: MatchState) -> bool:
    """Whether the values of Dynamite's equilibrium that it carries reach far enough."""
    return match.sticks == 0 or (
        match.sticks <= exported.sticks
        and match.pot_grows == exported.pot_grows
        and points_left(match) <= packed_agent().settings.grid.points[-1]
    )


class ExportedPlayer(Player):
    def start(self) -> None:
        given = self.match.rules.opening()
        opening = packed_agent().opening_for(given.pop("payoffs"), given.pop("their_payoffs"))
        # The referee gives each seat a seed that no other can read.
        self.agent_match = AgentMatch(self.match.seed, opening, **given)
        if not (opening and _knows_values(self.agent_match.seat.match, opening)):
            rules = self.match.rules.spec
            raise InputError(
                f"it was exported for other rules; name those with --rules, or export an agent with --rules {rules}"
            )

    def choose(self) -> Move:
        return self.match.rules.game.moves[self.agent_match.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.agent_match.tell(int(you), int(them))
