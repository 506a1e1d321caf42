"""A program written against a release still finds, and can call, all that it was offered."""

import enum
import json

import numpy as np
import pytest

import throwdown
from tests.release import interface, seeded
from throwdown import agents, envs, formats, game, roster, tournament
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Record
from throwdown.formats import export
from throwdown.game.referee import LOSE, MatchState
from throwdown.opponents.bot import Parameter, bot
from throwdown.opponents.generated import dynamite
from throwdown.opponents.zoo.common import beat, copy
from throwdown.search.equilibrium import solve
from throwdown.search.maximin import best_move
from throwdown.search.stage import Stage, fill_stage
from throwdown.search.tree import Tree

OFFERED = [
    pytest.param(key, value, id=f"{file.stem} {key}")
    for file in interface.FIXTURES
    for key, value in json.loads(file.read_text()).items()
]
COMMANDS = [each for each in OFFERED if each.values[0].startswith("command ")]
# Methods between the trainer, the kernels and an entrant, which no page or example offered.
NEVER_OFFERED = {"brain"}


class Always(throwdown.Player):
    def choose(self):
        assert isinstance(self.match, game.MatchView)
        return throwdown.Move.PAPER


@pytest.mark.parametrize(("path", "record"), [each for each in OFFERED if each not in COMMANDS])
def test_each_name_keeps_its_place_its_parameters_and_its_members(path, record):
    positional, keywords, members = record
    value = interface.find(path)
    if value is agents.AgentEntrant:
        value = type(value(agents.load_agent(seeded.champion("classic"))))
    now_positional, now_keywords = interface.parameters(value)
    if isinstance(value, enum.EnumType):
        # An enum has an `__init__(self)` to inspect only in some Pythons.
        now_positional = now_positional or ["self"]
    assert now_positional[: len(positional)] == positional
    assert set(keywords) <= {*now_positional, *now_keywords}
    assert set(members) - NEVER_OFFERED <= set(interface.members(value))


@pytest.mark.parametrize(("key", "flags"), COMMANDS)
def test_each_command_keeps_its_flags(key, flags):
    assert set(flags) <= set(interface.flags(key.split()[1]))


def test_rules_and_moves():
    rules = throwdown.Rules("mine", 10, 0, 5, 2)
    assert (rules.has_dynamite, rules.spec) == (True, "classic:rounds=10,moves=5,sticks=2")
    assert game.parse_rules(rules.spec).with_rounds(5).new_state().my_sticks == 2
    assert (game.Move.ROCK.counter.letter, game.Outcome.LOSE) == ("P", LOSE)
    with pytest.raises(throwdown.InputError):
        game.Rules(moves=4)


def test_matches_tournaments_and_evaluations():
    paper, rock = roster.told_apart(roster.resolve([Always, "rock"], "classic"))
    result = tournament.run_match(paper, rock, game.Rules(rounds=4), 1)
    assert isinstance(result, tournament.MatchResult)
    assert result == tournament.play_match(Always, roster.resolve_one("rock", "classic"), "classic:rounds=4", 1)
    played = tournament.play_tournament([Always, "rock"], "classic:rounds=4", matches=2, seed=1)
    assert (type(played), type(played.standings[0])) == (tournament.Tournament, tournament.Standing)
    (scored,) = tournament.evaluate(Always, "rock", "classic:rounds=4", matches=2)
    assert (type(scored), scored.population_return) == (tournament.Evaluation, tournament.Estimate(4, 0))
    assert tournament.mean_interval(list(tournament.ordered_map(abs, [-1, -3]))).value == 2


def test_agents_exports_and_entries(tmp_path):
    agent = agents.load_agent(seeded.champion("classic"))
    assert isinstance(agent, agents.Agent)
    entrant, short = agents.AgentEntrant(agent, "mine", max_loss=5), "classic:rounds=20"
    as_player = tournament.play_match(lambda: agents.AgentPlayer(agent, max_loss=5), "abbey", short, 1)
    assert as_player.moves == tournament.play_match(entrant, "abbey", short, 1).moves
    assert tournament.play_match(lambda: agents.PolicyPlayer(lambda _: 1), "rock", short).wins == (20, 0)
    target = export.target_named("fcc")
    assert isinstance(target, export.Target) and target in export.TARGETS and "fcc" in formats.FORMAT_NAMES
    export.export_agent(entrant, "fcc", tmp_path / "mine.py", export.DEFAULT_NAME)
    assert [entry.format for entry in formats.load_entries(str(tmp_path / "mine.py"), formats.LoadOptions())] == ["fcc"]
    assert len(roster.checkpoints_of(str(seeded.FIXTURES.parents[1] / "training" / "fixtures" / "run-v1"))) == 1


def test_environments():
    assert envs.parallel_env("dynamite").reset(seed=1)[1]["player_0"]["action_mask"].tolist() == [1] * 5
    assert envs.env("hundred").possible_agents == ["player_0", "player_1"]
    assert envs.make_vec_env(2, opponents="rock").reset().shape == (2, 19)


def test_search():
    rules = game.parse_rules("dynamite:target=20,sticks=3")
    match, stage = MatchState.new(**rules.opening() | {"played": 3, "pot": 4}), Stage.new()
    fill_stage(solve(rules), match, stage)
    assert stage.mix.sum() == pytest.approx(1)
    assert best_move(Tree(2, lambda left: [(1, left - 1), (2, left - 2)][:left], 2), lambda left: -(left == 0)) == (
        2,
        1,
    )
    habit = dynamite.Habit.new()
    next(iter(dynamite.HABIT_FAMILIES.values()))(habit, np.random.default_rng(0), rules)
    assert dynamite.choose_kind(match, habit, dynamite.HabitMemory.new()) in (0, 1, 2)


def test_a_bot_declared_as_the_docs_showed(monkeypatch):
    from throwdown.opponents import bot as declaring

    class Temper(Record):
        patience: int

    class Grudge(Record):
        losses: int

    def brooder(match, temper, grudge):
        grudge.losses += match.last_outcome == LOSE
        return copy(match, match.my_last) if grudge.losses < temper.patience else beat(match, match.their_last)

    brooder.__annotations__ = {"match": MatchState, "temper": Temper, "grudge": Grudge, "return": int}
    cycle = roster.resolve_one("cycle:moves=RPSSSSSSSS", "classic")
    monkeypatch.setattr(declaring, "_DECLARED", dict(declaring._DECLARED))
    bot("brooder", "Broods.", parameters={"patience": Parameter(1, "losses", low=1, high=9)})(kernel(brooder))
    result = tournament.play_match(declaring._DECLARED["brooder"].entrant(), cycle, "classic:rounds=10", 1)
    assert result.moves[0][-1] == game.Move.ROCK
