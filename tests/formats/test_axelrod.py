"""The Axelrod library, against its own referee. Importing it is slow, so all its tests are here."""

import importlib
import math
import pickle
from random import Random

import pytest

from tests.agents.random_agents import random_agent
from tests.cli.running import throwdown
from tests.formats.bots import PAPER, write
from throwdown import InputError
from throwdown.agents.entrant import agent_entrant
from throwdown.engine.program import ProgramSeat
from throwdown.formats import LoadOptions, load_entries
from throwdown.formats.export import export_agent
from throwdown.game import parse_rules
from throwdown.roster import resolve, resolve_one
from throwdown.tournament import play_match

DEFECT_FIRST = {"moves": ["defect", "cooperate"], "payoffs": [[1, 5], [0, 3]], "rounds": 30}
TRUSTED = LoadOptions(in_process=True)


@pytest.fixture(scope="module")
def axl():
    return importlib.import_module("axelrod")


def test_each_deterministic_strategy_scores_as_under_its_own_referee(axl):
    group = resolve("axelrod", "dilemma")
    assert [entrant.name for entrant in group] == [f"axelrod:{each.__name__}" for each in axl.short_run_time_strategies]
    fixed = [entrant for entrant in group if not axl.Classifiers["stochastic"](entrant.strategy)]
    assert len(fixed) > 100
    for one, other in zip(fixed, Random(0).sample(fixed, len(fixed)), strict=True):
        theirs = axl.Match((one.strategy.clone(), other.strategy.clone()), turns=200)
        theirs.play()
        assert play_match(one, other, "dilemma").score == theirs.final_score(), (one.name, other.name)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("tit-for-two-tats", "TitFor2Tats"), ("win-stay-lose-shift", "win-stay lose-shift"), ("gradual", "GRADUAL")],
)
def test_the_zoo_agrees_with_it_under_noise_and_in_either_order(ours, theirs):
    rules = DEFECT_FIRST | {"noise": 0.1, "rounds": 300}
    results = [play_match(player, "generous-tit-for-tat", rules, seed=1) for player in (ours, f"axelrod:{theirs}")]
    assert results[0].moves == results[1].moves


def test_classes_and_instances_play_and_follow_the_seed(axl):
    entrants = resolve([axl.Random, axl.Random(0.9), axl.TitForTat()], "dilemma")
    assert [entrant.name for entrant in entrants] == ["axelrod:Random", "Random: 0.9", "axelrod:TitForTat"]
    copy = pickle.loads(pickle.dumps(entrants[1]))
    moves = [play_match(each, "defector", "dilemma", seed).moves[0] for each, seed in ((entrants[1], 1), (copy, 1))]
    assert moves[0] == moves[1] != play_match(copy, "defector", "dilemma", 2).moves[0]
    assert 5 < moves[0].count(1) < 40


def test_a_strategy_goes_by_the_name_in_the_librarys_results(axl):
    for kind in (axl.Random, axl.BackStabber, axl.FirstBySteinAndRapoport):
        assert resolve_one(f"axelrod:{kind()!r}", "dilemma").name == f"axelrod:{kind.__name__}"


def test_strategies_with_other_arguments_are_told_apart(axl):
    class Sulker(axl.TitForTat):
        def __init__(self, rounds):
            super().__init__()

    assert resolve_one(Sulker(3), "dilemma").name == "Sulker: 3"
    with pytest.raises(InputError, match=r"Sulker\(\) raises TypeError.*pass an instance"):
        resolve_one(Sulker, "dilemma")
    teams = [resolve_one(axl.MetaMajority([axl.Grudger, other]), "dilemma") for other in (axl.Defector, axl.Cooperator)]
    assert teams[0].fingerprint() != teams[1].fingerprint()


def test_a_strategy_that_cannot_start_forfeits(axl):
    class Reader(axl.Cooperator):
        def receive_match_attributes(self):
            self.limit = self.match_attributes["length"] > 0 and self.match_attributes["turns"]

    assert play_match(Reader, "defector", "dilemma").faults[0].startswith("KeyError")


def test_a_strategy_is_told_the_match_in_its_own_terms(axl):
    told = {}

    class Listener(axl.Player):
        def strategy(self, opponent):
            told.update(self.match_attributes)
            return "C"

    result = play_match(Listener, "defector", "chicken:noise=0.1,end_chance=0.01")
    assert told == {"length": math.inf, "noise": 0.05, "game": axl.Game(r=0, s=-1, t=1, p=-10)}
    assert result.faults == ("invalid move: 'C'", None)


@pytest.mark.parametrize(
    ("player", "rules", "reason"),
    [
        ("axelrod:TitForTta", "dilemma", 'did you mean "TitForTat"'),
        ("axelrod:Random: 0.9", "dilemma", "takes no parameters"),
        ("axelrod", "classic", "only games of two moves"),
        ("axelrod:Grudger", "well", "only games of two moves"),
        ("axelrod:ZDExtort4", "stag-hunt", "cannot play the payoffs of stag-hunt"),
        ("axelrod:missing.py", "dilemma", "there is no file"),
    ],
)
def test_refusals(player, rules, reason):
    with pytest.raises(InputError, match=reason):
        resolve_one(player, rules)


@pytest.mark.parametrize(
    "text",
    [
        "import axelrod\nclass Grudger(axelrod.Grudger): pass\nclass Table(axelrod.Game): pass",
        "from axelrod.strategies.grudger import (\n  Grudger as Base,\n)\nclass Grudger(Base): pass",
        "from axelrod import *\nclass Grudger(Player):\n"
        "  def strategy(self, other): return Action.D if other.defections else Action.C",
        "from helper import Base\nclass Grudger(Base):\n"
        "  def strategy(self, opponent): return self.D if self.D in opponent.history else self.C",
    ],
)
def test_an_entry_file_is_recognised_and_played(axl, tmp_path, text):
    helper = "import axelrod as axl\nclass Base(axl.Player):\n  C, D = axl.Action.C, axl.Action.D"
    (entry,) = load_entries(str(write(tmp_path, {"mine.py": text, "helper.py": helper})), TRUSTED)
    assert (entry.format, entry.name) == ("axelrod", "Grudger")
    assert play_match(entry, "cycle:moves=CD", DEFECT_FIRST).score == (3 + 14 * 6, 8 + 14)
    with pytest.raises(InputError, match="only games of two moves"):
        entry.check_rules(parse_rules("classic"))


@pytest.mark.parametrize("rules", ["dilemma:rounds=30", DEFECT_FIRST])
def test_an_export_plays_under_its_referee_as_the_agent_does_here(axl, tmp_path, rules):
    agent = agent_entrant(random_agent(rules, "moves", spread=1))
    export_agent(agent, "axelrod", tmp_path / "mine.py", name="Mine", trial=False)
    source, namespace = (tmp_path / "mine.py").read_text(), {}
    assert "import throwdown" not in source
    assert "from throwdown" not in source
    exec(source, namespace)
    match = axl.Match((exported := namespace["Mine"](), axl.TitForTat()), turns=30, seed=1)
    match.play()
    # A second match, which must start afresh.
    moves = "".join(str(mine) for mine, _ in match.play())

    entry = resolve_one(tmp_path / "mine.py", rules, TRUSTED)
    assert (entry.format, repr(exported)) == ("axelrod", "Mine")
    assert play_match(entry, "tit-for-tat", rules).faults == (None, None)
    seat = ProgramSeat(agent, parse_rules(rules), exported._seed)
    for mine, theirs in zip(moves, "C" + moves, strict=False):
        assert parse_rules(rules).game.letters[seat.choose()] == mine
        seat.tell(*map(parse_rules(rules).game.letters.index, (mine, theirs)))
    assert set(moves) == {"C", "D"}


def test_check_gives_each_entry_of_a_folder_its_own_contests_rules(axl, tmp_path):
    write(tmp_path, {"a.py": "import axelrod\nclass A(axelrod.Grudger): pass", "b.py": PAPER})
    checked = throwdown("check", tmp_path, "--in-process", "--json").json
    assert [(each["rules"], each["ok"]) for each in checked] == [("dilemma", True), ("classic", True)]


def test_only_an_agent_of_two_moves_is_exported(tmp_path):
    with pytest.raises(InputError, match="only games of two moves"):
        export_agent(agent_entrant(random_agent("well", "moves")), "axelrod", tmp_path / "mine.py")


def test_a_strategy_is_told_its_opponents_name(tmp_path):
    clannish = """
        import axelrod as axl
        class Clannish(axl.Player):
            name = "The clan"
            def strategy(self, opponent):
                return axl.Action.C if opponent.name in (self.name, "Tit For Tat", "grudger") else axl.Action.D
    """
    bot = write(tmp_path, {"by_name.py": clannish})
    for opponent, score in {
        bot: [30, 30],
        "axelrod:TitForTat": [30, 30],
        "grudger": [30, 30],
        "cooperator": [50, 0],
    }.items():
        assert throwdown("match", bot, opponent, "--rules", "dilemma", "-m", 10, "--json").json["score"] == score
