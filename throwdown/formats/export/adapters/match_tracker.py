"""Following matches in contests that show the whole history each round, and never say when a match begins."""

import random

from throwdown.formats.export.adapters.agent_match import LETTERS, AgentMatch
from throwdown.game.referee import INVALID

MATCHES_KEPT = 4


class MatchTracker:
    """Carries on whichever recent match a history continues, so it can even play both sides of one."""

    def __init__(self, seed: int) -> None:
        self.seeds = random.Random(seed)
        self.recent: list[AgentMatch] = []

    def answer(self, rounds: list[tuple[str, str]], letters: str = LETTERS) -> str:
        """The next move's letter, from the letters of my move and theirs in each round so far."""
        moves = {letter: move for move, letter in enumerate(letters)}
        history = [(moves.get(mine, INVALID), moves.get(theirs, INVALID)) for mine, theirs in rounds]
        continued = [each for each in self.recent if each.history == history[: len(each.history)]]
        agent_match = max(continued or [AgentMatch(self.seeds.getrandbits(64))], key=lambda each: len(each.history))
        self.recent = [agent_match, *(each for each in self.recent if each is not agent_match)][:MATCHES_KEPT]
        for mine, theirs in history[len(agent_match.history) :]:
            agent_match.tell(mine, theirs)
        return letters[agent_match.choose()]
