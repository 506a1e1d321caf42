"""Playing a bot against a fixed list of moves."""

from tests.letters import parse_moves, spell_moves
from throwdown import Player
from throwdown.game.entrant import FactoryEntrant
from throwdown.game.rules import parse_rules
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament.play.match import run_match


class Script(Player):
    def __init__(self, letters):
        self.moves = parse_moves(letters)

    def choose(self):
        return self.moves[self.match.round]


def replies(spec, letters, rules="classic", seed=0):
    """What a zoo bot plays against these moves, in letters."""
    script = FactoryEntrant(lambda: Script(letters))
    result = run_match(zoo_entrant(spec), script, parse_rules(rules).with_rounds(len(letters)), seed)
    assert result.faults == (None, None)
    return spell_moves(result.moves[0])


def options(spec, letters, rules="classic"):
    """Round by round, every move that it plays under some seed: "P RS *" is paper, rock or scissors, any."""
    plays = [replies(spec, letters, rules, seed) for seed in range(40)]
    rounds = ("".join(sorted(set(moves), key="RPSDW".index)) for moves in zip(*plays, strict=True))
    return " ".join("*" if moves == "RPS" else moves for moves in rounds)


def match_of(first, second, rules="classic", seed=0):
    return run_match(zoo_entrant(first), zoo_entrant(second), parse_rules(rules), seed)
