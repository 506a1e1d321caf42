"""freeCodeCamp's format."""

from throwdown.formats.export.adapters.contestant import LETTERS, MOVE_OF_LETTER, Contestant, secret_seed
from throwdown.game.referee import INVALID

PLAYING: list[Contestant] = []


def player(prev_play: str) -> str:
    """Given the opponent's last move, or "" to begin a match."""
    if prev_play == "" or not PLAYING:
        PLAYING[:] = [Contestant(secret_seed())]
    else:
        PLAYING[0].tell(PLAYING[0].chosen, MOVE_OF_LETTER.get(prev_play, INVALID))
    return LETTERS[PLAYING[0].choose()]
