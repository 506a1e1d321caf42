"""Trying an entry out for a few rounds."""

import itertools
from dataclasses import dataclass, field

from throwdown.engine.match import Match
from throwdown.engine.seat import Seat
from throwdown.formats.entry import BrokenEntrant, FileEntrant
from throwdown.formats.isolation.proxy import Proxy
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.player import Forfeit
from throwdown.game.rules import RULE_SETS, Rules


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


def home_rules(entrant: Entrant) -> Rules | None:
    """The rules of the contest that an entry was written for."""
    if isinstance(entrant, FileEntrant):
        return RULE_SETS[entrant.contest.home_rules]
    return RULE_SETS["dynamite"] if entrant.format == "http" else None


def check_entrant(entrant: Entrant, rules: Rules, rounds: int, seed: int) -> CheckResult:
    """Play the first rounds of a match. Any invalid move is a problem, even where the rules forgive it."""
    checked = CheckResult(entrant.name, entrant.format, entrant.author, rules.spec)
    if isinstance(entrant, FileEntrant | BrokenEntrant):
        checked.file = str(entrant.path)
    with entrant.player() as player:
        seat = Seat(player, rules, "sparring-partner", seed)
        match = Match(rules, seed)
        state = match.state
        for theirs in itertools.islice(itertools.cycle(_sparring_moves(rules)), rounds):
            mine = seat.choose()
            if mine >= 0 and not state.played and isinstance(player, Proxy) and entrant.format == "c":
                _ask_details(player, checked)
            if referee.counted_as(state, mine, state.my_sticks) < 0:
                checked.problem = seat.fault
            if checked.problem:
                break
            match.step(mine, theirs % 3 if rules.has_dynamite and not state.their_sticks else theirs)
            seat.tell(state.my_last, state.their_last)
            if state.over:
                break
    checked.rounds = state.played
    return checked


def _sparring_moves(rules: Rules) -> list[int]:
    """Every pair of the first three moves in a row; then any others that the game has."""
    return [move for move in (0, 0, 1, 0, 2, 1, 1, 2, 2, *range(3, rules.moves)) if move < rules.moves]


def _ask_details(proxy: Proxy, checked: CheckResult) -> None:
    try:
        checked.details = proxy.details()
    except Forfeit as fault:
        checked.problem = f"asked for its name and author, it {fault}"
    checked.name = checked.details.get("name") or checked.name
    checked.author = checked.details.get("author") or checked.author
