"""The JSON that Kaggle stores for an episode of its rock-paper-scissors contest."""

import json
from pathlib import Path
from typing import Any

from throwdown.game.payoffs import Game
from throwdown.opponents.people.rounds import MISSED, NotARecording, Rounds
from throwdown.support.errors import InputError, option

_FAULTS = ("ERROR", "INVALID", "TIMEOUT")


def episode_games(path: Path, text: str, game: Game) -> list[Rounds]:
    """Two games, since each seat is a recorded player."""
    try:
        episode = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(episode, dict) or not isinstance(episode.get("steps"), list):
        raise NotARecording(f'{path} is not a Kaggle episode: it has no list of "steps"')
    if episode.get("name", "rps") != "rps":
        raise NotARecording(f'{path} is an episode of "{str(episode["name"])[:40]}", not of "rps"')
    signs = 3 if game.has_classic_moves else len(game.names)
    if isinstance(settings := episode.get("configuration"), dict) and settings.get("signs", signs) != signs:
        raise InputError(
            f"{path} was played with {settings['signs']!s:.20} signs, not {signs}; name its game with {option('rules')}"
        )
    # Step 0 is the state before the first round, with placeholders for actions.
    steps = enumerate(episode["steps"][1:], 1)
    rounds = [_round(f"{path}, step {number}", step, signs) for number, step in steps]
    return [rounds, [(second, first) for first, second in rounds]]


def _round(place: str, step: Any, signs: int) -> tuple[int, int]:
    if not (isinstance(step, list) and len(step) == 2 and all(isinstance(seat, dict) for seat in step)):
        raise InputError(f"{place}: a step should be a list of two seats")
    return _move(place, step[0], signs), _move(place, step[1], signs)


def _move(place: str, seat: dict[str, Any], signs: int) -> int:
    if (action := seat.get("action")) is None or seat.get("status") in _FAULTS:
        return MISSED
    if isinstance(action, bool) or action not in range(signs):
        raise InputError(f"{place}: {json.dumps(action)[:40]} is not an action from 0 to {signs - 1}")
    return int(action)
