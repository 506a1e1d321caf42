import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import safetensors.numpy
from onnx import helper

from tests.agents import graphs
from tests.agents.random_agents import save_untrained_agent
from throwdown import InputError
from throwdown.agents import load_agent
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.policies import graph
from throwdown.formats import LoadOptions
from throwdown.formats.entries.checking import check_entrant
from throwdown.formats.entries.loading import NotPlayable
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve, resolve_one
from throwdown.tournament import play_match

SHORT = "classic:rounds=30"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(model, name="a.safetensors"):
    graphs.graph_agent(model).save(name)
    return name


def test_a_graph_plays_the_same_in_its_own_process_as_in_ours():
    file = saved(graphs.graph_model())
    isolated, here = (play_match(file, "markov", SHORT, 1, LoadOptions(in_process=each)) for each in (False, True))
    assert (isolated, isolated.faults, len(set(isolated.moves[0]))) == (here, (None, None), 3)


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        (graphs.endless_model(), LoadOptions(move_seconds=0.5), "timed out: it took more than the 0.5 s limit"),
        (graphs.hungry_model(), LoadOptions(memory_mb=200), "more than the memory limit of 200 MB"),
        (graphs.graph_model()[:-99], LoadOptions(), "its ONNX graph does not run"),
    ],
    ids=["endless", "hungry", "cut short"],
)
def test_a_graph_that_breaks_an_entrys_limits_forfeits(model, options, reason):
    assert reason in play_match(saved(model), "rock", SHORT, 1, options).faults[0]


def test_ctrl_c_stops_an_endless_graph():
    entrant = resolve_one(saved(graphs.endless_model()), SHORT, LoadOptions(move_seconds=1000, match_seconds=1000))
    play_match(saved(graphs.graph_model(), "warm.safetensors"), "rock", SHORT)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        play_match(entrant, "rock", SHORT)


@pytest.mark.parametrize("in_subgraph", [False, True])
def test_a_graph_that_reads_a_file_is_refused(in_subgraph):
    Path("secret").write_bytes(bytes(12))
    with pytest.raises(InputError, match="reads other files as external data"):
        load_agent(saved(graphs.prying_model("secret", in_subgraph)))


def test_a_graph_may_call_a_weight_location():
    model = graphs.graph_model([helper.make_node("Identity", ["location"], ["extra"])], [graphs.tensor("location", 1)])
    assert load_agent(saved(model)).policy().mix.sum() == pytest.approx(1)


def test_two_players_of_one_graph_look_it_up_once_each_and_not_every_round():
    first, second = (agent_entrant(load_agent(saved(graphs.graph_model()))) for _ in range(2))
    graph._open_session.cache_clear()
    play_match(first, second, SHORT)
    assert graph._open_session.cache_info()[:2] == (1, 1)


@pytest.mark.parametrize("module", ["agents.policies.graph", "formats.export.writing"])
def test_telemetry_is_off_before_onnxruntime_starts(module):
    program = (
        f"import os, sys, throwdown.{module}; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "1 False\n"


def test_in_a_folder_a_damaged_agent_forfeits_and_a_bots_weights_are_no_entry():
    Path("entries/cut.SAFETENSORS").parent.mkdir()
    Path("entries/cut.SAFETENSORS").write_bytes(
        save_untrained_agent(Path("entries/good.safetensors")).read_bytes()[:-9]
    )
    saved(graphs.prying_model("secret", False), "entries/prying.safetensors")
    safetensors.numpy.save_file({}, "entries/weights.safetensors")
    Path("entries/bot.py").write_text("def player(previous):\n    open('weights.safetensors')\n    return 'R'\n")
    entrants = {each.name: each for each in resolve("entries", SHORT) if each.name != "bot"}
    problems = {name: check_entrant(each, parse_rules(SHORT), 3, 0).problem for name, each in entrants.items()}
    assert (list(problems), problems["good"]) == (["cut", "good", "prying"], None)
    assert ("truncated" in problems["cut"], "external data" in problems["prying"]) == (True, True)
    with pytest.raises(NotPlayable, match=r"cut\.SAFETENSORS cannot play: it is truncated"):
        resolve("entries/cut.SAFETENSORS", SHORT)
