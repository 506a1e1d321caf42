"""Throwdown's own format."""

from throwdown import InputError, Move, Outcome, Player
from throwdown.formats.export.adapters.cargo import OPENING
from throwdown.formats.export.adapters.contestant import Contestant
from throwdown.search.stage import points_left


def _can_play(contestant: Contestant) -> bool:
    """Whether it knows the match's moves, and the equilibrium values that it carries reach far enough."""
    match = contestant.match
    return match.payoffs == OPENING["payoffs"] and (
        match.sticks == 0
        or (
            match.sticks <= OPENING["sticks"]
            and match.pot_grows == OPENING["pot_grows"]
            and points_left(match) <= contestant.settings.solution.grid.points[-1]
        )
    )


class ExportedAgent(Player):
    def start(self) -> None:
        # The referee gives each seat a seed that no other can read.
        self.contestant = Contestant(self.match.seed, **self.match.rules.opening())
        if not _can_play(self.contestant):
            rules = self.match.rules.spec
            raise InputError(
                f"it was exported for other rules; name those with --rules, or export an agent with --rules {rules}"
            )

    def choose(self) -> Move:
        return self.match.rules.game.moves[self.contestant.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.contestant.tell(int(you), int(them))
