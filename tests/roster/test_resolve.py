import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.agents.random_agents import save_untrained_agent
from tests.tournament.players import scripted
from throwdown import InputError, Move, Player
from throwdown.agents import PolicyPlayer
from throwdown.agents.run_folder import AGENT_FILE, CONFIG_FILE, checkpoint_folder
from throwdown.roster import checkpoints_of, names_of, resolve, resolve_one, resolve_weighted

FCC_BOT = "def player(previous):\n    return 'R'\n"
TWO_PLAYERS = """
from throwdown import Player
class Left(Player):
    def choose(self): return 0
class Right(Player):
    def choose(self): return 1
"""


class Stubborn(Player):
    def choose(self):
        return Move.ROCK


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"bots/one.py": FCC_BOT, "bots/two.py": TWO_PLAYERS, f"run/{CONFIG_FILE}": ""}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for folder in (Path("run"), checkpoint_folder(Path("run"), 900), checkpoint_folder(Path("run"), 1000)):
        save_untrained_agent(folder / AGENT_FILE)
    save_untrained_agent(Path("bots/three.safetensors"))


def names(players, rules="classic"):
    return [entrant.name for entrant in resolve(players, rules)]


@pytest.mark.parametrize(
    ("player", "name", "format"),
    [
        ("ABBEY", "abbey", "zoo"),
        ("cycle:moves=RRPS", "cycle:moves=RRPS", "zoo"),
        ("RoShamBo:Greenberg", "roshambo:greenberg", "roshambo"),
        ("run/", "run", "agent"),
        ("run/agent.safetensors", "run/agent.safetensors", "agent"),
        ("bots/one.py", "one", "fcc"),
        (Path("bots/one.py"), "one", "fcc"),
        ("kaggle:bots/one.py", "one", "kaggle"),
        ("bots/two.py:Right", "Right", "player"),
        ("http://localhost:8000", "http://localhost:8000", "http"),
        (Stubborn, "Stubborn", "player"),
        (scripted("mine", "R"), "mine", "player"),
    ],
)
def test_each_way_to_name_a_player(player, name, format):
    entrant = resolve_one(player, "classic")
    assert (entrant.name, entrant.format) == (name, format)


def test_groups_and_folders_expand():
    assert sorted(names("FCC")) == ["abbey", "kris", "mrugesh", "quincy"]
    assert len(names("roshambo")) == 43
    assert names(["people:2", "People"])[:3] == ["people:2", "people:1", "people:3"]
    assert names("strong")
    assert not set(names("strong")) & set(names("generated"))
    assert names("bots") == ["one", "Left", "Right", "three"]


def test_a_folder_may_hold_only_agents():
    save_untrained_agent(Path("agents/solo.safetensors"))
    Path("agents/README.md").write_text("Our agents")
    assert names("agents") == ["solo"]


def test_a_group_adds_nobody_twice():
    assert sorted(names(["fcc", "kris", "fcc"])) == ["abbey", "kris", "mrugesh", "quincy"]


def test_namesakes_are_kept_and_told_apart_without_touching_the_callers():
    mine = scripted("rock", "P")
    assert names(["rock", mine, scripted("rock (2)", "S"), mine]) == ["rock", "rock (3)", "rock (2)", "rock (4)"]
    assert mine.name == "rock"


def test_namesakes_from_files_are_named_after_them_in_any_order():
    Path("bots/rock.py").write_text(FCC_BOT)
    Path("one.py").write_text(FCC_BOT)
    Path("late.py").write_text(TWO_PLAYERS)
    expected = {
        "bots/rock.py": "rock (rock.py)",
        "rock": "rock",
        "bots/two.py:Left": "Left (two.py)",
        "late.py:Left": "Left (late.py)",
        "bots/one.py": "one (bots/one.py)",
        "one.py": f"one ({Path.cwd().name}/one.py)",
    }
    assert names(list(expected)) == list(expected.values())
    assert names(reversed(expected)) == list(reversed(expected.values()))
    assert names(["one.py", "one.py"]) == ["one", "one (2)"]


def test_agents_take_parameters():
    assert [entrant.max_loss for entrant in resolve(["run:max_loss=off", "run:max_loss=20"], "classic")] == [None, 20]


def test_checkpoints_come_oldest_first():
    assert [entrant.name for entrant in checkpoints_of("run")] == ["run@900", "run@1000"]
    assert [entrant.max_loss for entrant in checkpoints_of("run:max_loss=3")] == [3, 3]
    with pytest.raises(InputError, match="not a run folder"):
        checkpoints_of("bots")


def test_whatever_training_writes_or_prints_is_a_player():
    assert names("run/checkpoints") == ["run@900", "run@1000"]
    assert names(["run@900", "run/@1,000", Path("run@1000")]) == ["run@900", "run@1000", "run@1000 (2)"]
    assert resolve_one("run@900:max_loss=off", "classic").max_loss is None
    for seed in (10, 9):
        shutil.copytree("run", f"several/seed-{seed}")
    Path("several/seed-11/checkpoints").mkdir(parents=True)
    Path("several/seed-11", CONFIG_FILE).touch()
    assert names("several") == ["several/seed-9", "several/seed-10"]
    assert names("several:max_loss=2") == ["several/seed-9:max_loss=2", "several/seed-10:max_loss=2"]
    printed = [entrant.name for entrant in checkpoints_of("several:max_loss=2")]
    assert len(printed) == 4
    assert names(printed) == printed


def test_a_factory_is_not_called_before_it_plays():
    loads = []
    players = [PolicyPlayer(max, name="ppo"), {"named": lambda: PolicyPlayer(loads.append(1) or max)}]
    assert (names(players), loads) == (["ppo", "named"], [])


def test_players_to_leave_out_need_not_fit_the_rules():
    assert names_of(["fcc", "Lookahead"], "well") == [*names("fcc", "well"), "lookahead"]
    with pytest.raises(InputError, match="did you mean"):
        names_of("lookahed", "well")


def test_a_dict_gives_names_to_players():
    mine, abbey, rock = resolve([{"ngram": Stubborn, "hers": "abbey"}, "rock"], "classic")
    assert (mine.name, mine.factory, abbey.name, abbey.format, rock.name) == ("ngram", Stubborn, "hers", "zoo", "rock")
    assert "test/kris" in names({"test": "fcc"})
    assert resolve_one({"ngram": Stubborn}, "classic").factory is Stubborn


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        (["rock", Stubborn], {"rock": 1, "Stubborn": 1}),
        ({"rock": 0.8, Stubborn: np.float32(0.2), "paper": 0}, {"rock": 1, "Stubborn": 0.25}),
        ({"fcc": 2, "rock": 1}, {"rock": 1, "abbey": 0.5, "kris": 0.5, "mrugesh": 0.5, "quincy": 0.5}),
        ({"fcc": 3, "kris": 0, "rock": 2}, {"rock": 1, "abbey": 0.5, "mrugesh": 0.5, "quincy": 0.5}),
        ([{"fcc": 4}, {"FCC": 4}, "rock"], {"rock": 0.5, "abbey": 1, "kris": 1, "mrugesh": 1, "quincy": 1}),
    ],
)
def test_a_dict_gives_weights_to_opponents(players, expected):
    assert {entrant.name: weight for entrant, weight in resolve_weighted(players, "classic")} == pytest.approx(expected)


@pytest.mark.parametrize("weight", [-1, 0, math.nan, math.inf, 10**400, True, None])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(InputError, match="weight"):
        resolve_weighted({"rock": weight}, "classic")


def test_a_built_in_name_comes_before_a_folder(caplog):
    Path("bots").rename("fcc")
    with caplog.at_level("INFO", "throwdown"):
        assert "abbey" in names("fcc")
    assert "./fcc" in caplog.text
    assert "one" in names("./fcc")


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ("abey", 'did you mean "abbey"'),
        ("champoin", 'did you mean "champion"'),
        ("roshambo:greenburg", 'did you mean "greenberg"'),
        ("cycle:move=RP", 'did you mean "moves"'),
        ("run:max_los=1", 'did you mean "max_loss"'),
        ("bots/onee.py", 'did you mean "bots/one.py"'),
        ("kagle:bots/one.py", 'did you mean "kaggle"'),
        ("nowhere/bot.py", "no file or folder nowhere/bot.py"),
        ("bots/one.py:n=1", "takes no parameters"),
        ("zoo:n=1", "takes no parameters"),
        ("fcc", "stands for 4 players"),
        (" ", "empty"),
        pytest.param("x" * 100_000, "unknown player", id="overlong"),
        ("a\0b", "unknown player"),
        (Stubborn(), "not an instance"),
        (3, "is not a player"),
        ({"rock": 1}, "only opponents can have weights"),
        ({}, "no player"),
        ({Stubborn: "rock"}, "name: player"),
        ("run@950", "the nearest: 900, 1000"),
        ("bots@1", "not a run folder"),
        ("bots/unlike-any.rb", "no file or folder bots/unlike-any.rb$"),
    ],
)
def test_a_wrong_name_says_what_to_do(player, message):
    with pytest.raises(InputError, match=message):
        resolve_one(player, "classic")


@pytest.mark.parametrize("player", ["run", "roshambo:greenberg"])
def test_rules_that_a_player_cannot_play_are_refused(player):
    with pytest.raises(InputError, match=r"try `rules=.classic"):
        resolve(player, "dynamite")
