"""The parts of a config that are the user's own: their keys, and the files that they name."""

from pathlib import Path

import numpy as np
import pytest

from throwdown import InputError
from throwdown.game.rules import parse_rules
from throwdown.training.config.loading import load_config, read_values
from throwdown.training.config.overrides import with_overrides


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_tag_that_fits_its_value_is_read():
    assert load_config("quick", ["ppo=!!map {learning_rate: !!float 1e-3}"]).ppo.learning_rate == 0.001


@pytest.mark.parametrize("tag", ["", "int", "float", "bool", "timestamp", "binary", "map", "set", "omap", "python/str"])
@pytest.mark.parametrize("value", ["[x]", "{x: 1}", "{[x]: 1}", "''", "2024-13-01"])
def test_odd_yaml_is_refused_in_one_line(tag, value):
    Path("my.yaml").write_text(f"steps: {tag and '!!' + tag} {value}")
    with pytest.raises(InputError, match=r"^my\.yaml.*$"):
        load_config("my.yaml")


def test_options_and_players_keep_their_keys_as_written():
    Path("my.yaml").write_text(
        "Network: {Options: {nHeads: 2, drop-out: 1e-1, bias: null, Rules: {A: 1}}}\nLEAGUE: {players: {My-Bot.py: 3}}"
    )
    overrides = "network.OPTIONS.Rules.B=2e3", "league.players.bots/Other-Bot.py=0.5"
    config = load_config("my.yaml", [*overrides, "network.factory=memory"])
    assert config.network.options == {"nHeads": 2, "drop-out": 0.1, "bias": None, "Rules": {"A": 1, "B": 2000}}
    assert config.league.players == {"My-Bot.py": 3, "bots/Other-Bot.py": 0.5}
    assert with_overrides({}, ["Network={OPTIONS: {dModel: 8}}"]) == {"network": {"options": {"dModel": 8}}}


def test_values_from_python_make_the_config_that_their_text_does():
    text = [
        "network.hidden=16",
        "ppo.learning_rate=1e-3",
        "start_from=a/run",
        "league.players={my.py: 2}",
        "rules=well",
    ]
    given = {
        "Network.Hidden": np.int64(16),
        "ppo": {"learning-rate": 1e-3},
        "start_from": Path("a/run"),
        "league": {"players": {Path("my.py"): 2}},
        "rules": parse_rules("well"),
    }
    assert load_config("memory", given) == load_config("memory", text)
    assert load_config(given | {"observation": "moves"}) == load_config({}, [*text, "observation=moves"])
    assert load_config({"network": {"factory": Path}}, {"steps": 5}).network.factory.target is Path
    with pytest.raises(InputError, match=r'^the config: unknown key "hiden" under "network"'):
        load_config({"network": {"hiden": 4}})


def test_a_game_in_a_config_reads_as_it_does_in_a_game_file():
    game = "{moves: [yes, no, 010], beats: {yes: no}}"
    Path("my.yaml").write_text(f"observation: moves\nRules: {game}")
    for config in load_config("my.yaml"), load_config("quick", [f"rules={game}", "observation=moves"]):
        assert config.parsed_rules().game.names == ("yes", "no", "010")


def test_files_are_found_in_the_working_folder_or_else_beside_the_config():
    Path("study").mkdir()
    Path("study/my.yaml").write_text("rules: game.yaml:noise=0.1\nnetwork: {factory: 'tiny.py:Tiny'}")
    for name in "study/game.yaml", "study/tiny.py":
        Path(name).touch()
    assert read_values("study/my.yaml") == {
        "rules": "study/game.yaml:noise=0.1",
        "network": {"factory": "study/tiny.py:Tiny"},
    }
    Path("game.yaml").touch()
    assert read_values("study/my.yaml")["rules"] == "game.yaml:noise=0.1"


def test_an_override_may_mend_a_file_and_an_error_names_whichever_is_at_fault():
    Path("my.yaml").write_text("rules: well\nobservation: replies")
    assert load_config("my.yaml", ["observation=moves"]).rules == "well"
    with pytest.raises(InputError, match=r"^my\.yaml: the replies observation needs"):
        load_config("my.yaml", ["steps=5"])
    with pytest.raises(InputError, match=r'^`overrides`: "steps"'):
        load_config("my.yaml", ["observation=moves", "steps=0"])
