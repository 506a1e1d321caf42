"""What every bot in the zoo must do. A new bot gets these tests by being declared."""

import importlib
import pickle
import pkgutil
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.opponents.games import GAMES
from throwdown import InputError, Move
from throwdown.engine.program import CompiledEntrant, CompiledPlayer
from throwdown.game.entrant import FactoryEntrant
from throwdown.game.rules import RULE_SETS, parse_rules
from throwdown.opponents import bot as declaring
from throwdown.opponents import zoo
from throwdown.tournament.play.match import run_match

BOTS = zoo.all_bots()
GENERAL = [name for name, bot in BOTS.items() if bot.plays in (declaring.Plays.ANY, declaring.Plays.ZERO_SUM)]
# Few sticks make bots run out, and then one throw too many would forfeit.
SHORT_RULES = [
    "classic:rounds=120",
    "classic:rounds=1",
    "dynamite-strict:target=60,rounds=120,sticks=6",
    "dynamite-strict:target=60,rounds=120,sticks=0",
]
SHORT = {spec: parse_rules(spec) for spec in SHORT_RULES} | {name: each.with_rounds(60) for name, each in GAMES.items()}
CLAIMS = [(name, spec) for name, bot in BOTS.items() for spec, rules in SHORT.items() if bot.can_play(rules)]
ALL_RULES = [*RULE_SETS.values(), *GAMES.values()]


def sparring_partners(rules):
    specs = ["random", "copycat", *(["cycle:moves=DWRDDPWWS", "dynamite-on-draw"] if rules.has_dynamite else [])]
    return [zoo.zoo_entrant(spec) for spec in specs]


def driven_from_python(entrant):
    if not isinstance(entrant, CompiledEntrant):
        return entrant
    return FactoryEntrant(lambda: CompiledPlayer(entrant), entrant.name)


@pytest.mark.parametrize(("name", "spec"), CLAIMS)
def test_plays_legally_and_the_same_however_it_is_run(name, spec):
    entrant, rules = zoo.zoo_entrant(name), SHORT[spec]
    entrant.check_rules(rules)
    for seed, partner in enumerate(sparring_partners(rules)):
        result = run_match(entrant, partner, rules, seed)
        assert result.faults == (None, None)
        assert not rules.has_dynamite or result.moves[0].count(Move.DYNAMITE) <= rules.sticks
        assert run_match(pickle.loads(pickle.dumps(entrant)), partner, rules, seed) == result
        assert run_match(driven_from_python(entrant), partner, rules, seed) == result


@pytest.mark.parametrize("bot", BOTS.values(), ids=BOTS)
def test_lasts_a_whole_match_under_every_rule_set_it_claims(bot):
    for rules in filter(bot.can_play, ALL_RULES):
        strict = replace(rules, invalid="forfeit", overspend="forfeit")
        partner = zoo.zoo_entrant("dynamite-on-draw" if rules.has_dynamite else "random")
        assert run_match(partner, bot.entrant(), strict, 0).faults == (None, None)


@pytest.mark.parametrize("bot", BOTS.values(), ids=BOTS)
def test_describes_itself_and_refuses_the_rules_it_does_not_claim(bot):
    assert re.fullmatch(r"[a-z][a-z0-9-]*", bot.name)
    assert bot.name not in (*zoo.GROUPS, "roshambo", "champion")
    assert bot.description.endswith(".")
    assert bot.source
    for rules in ALL_RULES:
        if not bot.can_play(rules):
            with pytest.raises(InputError, match="plays only"):
                bot.entrant().check_rules(rules)


def test_the_scan_finds_every_declaration_once():
    for module in pkgutil.iter_modules(zoo.__path__, f"{zoo.__name__}."):
        importlib.import_module(module.name)
    declared = [name for name, bot in declaring._DECLARED.items() if bot.body.__module__.startswith(zoo.__name__)]
    sources = "".join(path.read_text() for path in Path(zoo.__file__).parent.glob("*.py"))
    assert sorted(declared) == sorted(BOTS)
    assert sources.count("\n@bot(") == len(BOTS)


def test_looking_up_a_bot_imports_only_its_own_family():
    program = (
        "import sys; from throwdown.opponents.zoo import zoo_entrant; zoo_entrant('abbey');"
        "print(*sorted(name.split('.')[-1] for name in sys.modules if '.zoo.' in name))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["common", "sequence"]


def test_groups_hold_their_contests_bots():
    def names(group, rules="classic"):
        return {entrant.name for entrant in zoo.group_members(group, parse_rules(rules))}

    assert names("fcc") == {"quincy", "kris", "mrugesh", "abbey"}
    assert names("about") == {"majority", "copycat"}
    assert names("kata") == {"game-theory", "game-theory-defence", "guesstimater", "dynamite-on-draw"}
    assert len(names("quiz")) == 11
    assert names("zoo") == set(BOTS) - names("dilemma", "dilemma") - {"always", "pacer", "water-trap"}
    assert names("zoo", "well") == names("zoo", GAMES["two"]) == set(GENERAL)
    assert names("zoo", "dilemma") == set(GENERAL) - {"equilibrium"} | names("dilemma", "dilemma")
    assert names("dilemma", "dilemma") - names("dilemma", "stag-hunt") == {"extortioner"}
    assert names("fcc", "weighted") == {"kris", "mrugesh", "abbey"}
    with pytest.raises(InputError, match='did you mean "quiz"'):
        names("quizz")


def test_the_manual_lists_every_bot_and_parameter():
    page = (Path(__file__).parents[3] / "docs" / "zoo.md").read_text()
    listing, other_games = re.split(r"^## (?:Other games|Generated bots)$", page, flags=re.MULTILINE)[:2]
    general = re.findall(r"`([\w-]+)`", "".join(re.findall(r"^\| (`[^|]*)", other_games, re.MULTILINE)))
    assert sorted(general) == sorted(GENERAL)
    rows = dict(re.findall(r"^\| `([\w-]+)` \|(.*)", listing, re.MULTILINE))
    assert sorted(rows) == sorted(BOTS)
    for name, bot in BOTS.items():
        for key, parameter in bot.parameters.items():
            assert f"`{key}={parameter.default}`".lower() in rows[name].lower()
