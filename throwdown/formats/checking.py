"""Trying an entry out for a few rounds."""

import itertools
from dataclasses import dataclass, field

from throwdown.formats.entry import BrokenEntrant, FileEntrant
from throwdown.formats.isolation.proxy import Proxy
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.moves import parse_moves
from throwdown.game.player import Forfeit
from throwdown.game.rules import RULE_SETS, Rules
from throwdown.game.seat import Seat

# Every pair of classic moves in a row; then, where the rules have them, the other two.
_SPARRING = {3: parse_moves("RRPRSPPSS"), 5: parse_moves("RRPRSPPSSDW")}


@dataclass
class Checkup:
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


def check_entrant(entrant: Entrant, rules: Rules, rounds: int, seed: int) -> Checkup:
    """Play the first rounds of a match. Any invalid move is a problem, even where the rules forgive it."""
    checkup = Checkup(entrant.name, entrant.format, entrant.author, rules.spec)
    if isinstance(entrant, FileEntrant | BrokenEntrant):
        checkup.file = str(entrant.path)
    state = rules.new_state()
    with entrant.player() as player:
        seat = Seat(player, rules, "sparring-partner", seed)
        for theirs in itertools.islice(itertools.cycle(_SPARRING[rules.moves]), rounds):
            mine = seat.choose()
            if mine >= 0 and not state.played and isinstance(player, Proxy) and entrant.format == "c":
                _ask_details(player, checkup)
            if referee.counted_as(state, mine, state.my_sticks) < 0:
                checkup.problem = seat.fault
            if checkup.problem:
                break
            referee.score_round(state, mine, theirs if state.their_sticks else theirs % 3)
            seat.tell(state.my_last, state.their_last)
            if state.over:
                break
    checkup.rounds = state.played
    return checkup


def _ask_details(proxy: Proxy, checkup: Checkup) -> None:
    try:
        checkup.details = proxy.details()
    except Forfeit as fault:
        checkup.problem = f"asked for its name and author, it {fault}"
    checkup.name = checkup.details.get("name") or checkup.name
    checkup.author = checkup.details.get("author") or checkup.author
