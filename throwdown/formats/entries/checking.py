"""Trying an entry out: whether it plays, and whether its own contest would let it."""

import contextlib
import itertools
import time
from dataclasses import dataclass, field

from throwdown.engine.match import Match
from throwdown.engine.seat import Seat
from throwdown.formats.entries.entry import BrokenEntrant, FileEntrant
from throwdown.formats.entries.in_process import InProcessPlayer
from throwdown.formats.entries.isolation.proxy import Proxy
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.player import Forfeit, Player
from throwdown.game.rules import RULE_SETS, Rules, parse_rules

CHECK_SECONDS = 5
"""An entry that has not finished its match after this long is let off the rest."""
FEWEST_ROUNDS = 20

_SELF_DESCRIPTION = ("name", "author", "date", "version")
_ABOUT_NAME_LENGTH = 20
_RPSCONTEST_SECONDS, _RPSCONTEST_ROUNDS = 5, 1000


@dataclass
class CheckResult:
    name: str
    format: str
    author: str
    rules: str
    file: str | None = None
    rounds: int = 0
    """How many it played."""
    problem: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    """What a C or C# entry says of itself: its `name`, `author`, `date` and `version`."""
    plays: str = ""
    """The function or class that is played."""
    whole_match: bool = False
    warnings: list[str] = field(default_factory=list)
    """What plays here, but would be refused or go unscored in its own contest."""


def home_rules(entrant: Entrant) -> Rules | None:
    """The rules of the contest that an entry was written for."""
    if isinstance(entrant, FileEntrant):
        return parse_rules(entrant.contest.home_rules)
    return RULE_SETS["dynamite"] if entrant.format == "http" else None


def check_entrant(entrant: Entrant, rules: Rules, rounds: int | None, seed: int) -> CheckResult:
    """Play the first rounds of a match, or with None, as much of it as takes a few seconds.

    Any invalid move is a problem, even where the rules forgive it.
    """
    checked = CheckResult(entrant.name, entrant.format, entrant.author, rules.spec)
    if isinstance(entrant, FileEntrant | BrokenEntrant):
        checked.file = str(entrant.path)
    with entrant.player() as player:
        seat, match = Seat(player, rules, "sparring-partner", seed), Match(rules, seed)
        state, passes, first_details, deadline = match.state, 0, {}, 0.0
        for theirs in itertools.islice(itertools.cycle(_sparring_moves(rules)), rounds):
            mine = seat.choose()
            if not state.played:
                first_details, deadline = _ask_details(player, checked, mine), time.monotonic() + CHECK_SECONDS
            if referee.counted_as(state, mine, state.my_sticks) < 0:
                checked.problem = seat.fault
            if checked.problem:
                break
            passes += seat.passed
            match.step(mine, theirs % 3 if rules.has_dynamite and not state.their_sticks else theirs)
            seat.tell(state.my_last, state.their_last)
            if state.over or (rounds is None and state.played >= FEWEST_ROUNDS and time.monotonic() > deadline):
                break
        last_details = first_details
        with contextlib.suppress(Forfeit):
            last_details = first_details if checked.problem else _details(player)
    checked.rounds, checked.whole_match = state.played, state.over
    if isinstance(entrant, FileEntrant):
        checked.plays = getattr(player, "plays", "") or entrant.class_name or entrant.contest.plays
    checked.warnings = _warnings(checked, first_details, last_details)
    if passes:
        checked.warnings.append(f"it gave no move in {passes:,} of {state.played:,} rounds, which go unscored")
    if match.water_rounds[0]:
        checked.warnings.append(f"it threw dynamite with none left in {len(match.water_rounds[0]):,} of its rounds")
    return checked


def _sparring_moves(rules: Rules) -> list[int]:
    """Every pair of the first three moves in a row; then any others that the game has."""
    return [move for move in (0, 0, 1, 0, 2, 1, 1, 2, 2, *range(3, rules.moves)) if move < rules.moves]


def _details(player: Player) -> dict[str, str]:
    return player.details() if isinstance(player, Proxy | InProcessPlayer) else {}


def _ask_details(player: Player, checked: CheckResult, first_move: int) -> dict[str, str]:
    try:
        details = _details(player) if first_move >= 0 else {}
    except Forfeit as fault:
        checked.problem = f"asked for its name and author, it {fault}"
        return {}
    checked.details = {key: value for key, value in details.items() if key in _SELF_DESCRIPTION}
    checked.name = checked.details.get("name") or checked.name
    checked.author = checked.details.get("author") or checked.author
    return details


def _warnings(checked: CheckResult, first: dict[str, str], last: dict[str, str]) -> list[str]:
    """From its host's details after the first round and after the last."""
    warnings = [text for key, text in last.items() if key.startswith("warning")]
    if len(checked.details.get("name", "")) > _ABOUT_NAME_LENGTH:
        warnings.append(f"About.com took names of up to {_ABOUT_NAME_LENGTH} characters")
    if "cpu" in first and "cpu" in last:
        # The first round, with its imports and tables, is not typical.
        opening, per_round = (
            float(first["cpu"]),
            (float(last["cpu"]) - float(first["cpu"])) / max(checked.rounds - 1, 1),
        )
        if (seconds := opening + per_round * (_RPSCONTEST_ROUNDS - 1)) > _RPSCONTEST_SECONDS:
            warnings.append(
                f"it needs about {seconds:.1f} CPU seconds for {_RPSCONTEST_ROUNDS:,} rounds here; "
                f"rpscontest allowed {_RPSCONTEST_SECONDS} CPU seconds a match"
            )
    return warnings
