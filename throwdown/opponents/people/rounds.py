"""What every reader of recordings gives."""

from throwdown.support.errors import InputError

MISSED = -1
"""In place of a move that was not made."""

Rounds = list[tuple[int, int]]
"""One game: the person's move and the bot's, round by round."""


class NotARecording(InputError):
    """The file is something else, and not a damaged recording. In a folder it is passed over."""
