"""freeCodeCamp's format."""

from throwdown.formats.export.adapters.agent_match import LETTERS, MOVE_OF_LETTER, AgentMatch, secret_seed
from throwdown.game.referee import INVALID

PLAYING: list[AgentMatch] = []


def player(prev_play: str) -> str:
    """Given the opponent's last move, or "" to begin a match."""
    if prev_play == "" or not PLAYING:
        PLAYING[:] = [AgentMatch(secret_seed())]
    else:
        PLAYING[0].tell(PLAYING[0].seat.chosen, MOVE_OF_LETTER.get(prev_play, INVALID))
    return LETTERS[PLAYING[0].choose()]
