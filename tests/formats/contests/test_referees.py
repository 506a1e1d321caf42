"""Small entries, each with the moves that it makes against rock under its own contest's referee."""

import os
from pathlib import Path

import pytest

from tests.formats.bots import fault_of, load, meet, moves_of, needs, write
from throwdown.formats.entries.hosts.kaggle_library import get_score
from throwdown.game import Rules
from throwdown.tournament.play.match import play_match, run_match

# `.ci/runtimes` makes it from requirements-kaggle.txt.
KAGGLE_ENVIRONMENT = Path(os.environ.get("KAGGLE_ENVIRONMENT", Path(__file__).parents[3] / ".runtimes" / "kaggle"))

PYTHON = {
    "kaggle: None is rock": ("def agent(obs, conf):\n    if obs.step % 4: return 2", "RSSSRSSS"),
    "kaggle: a subclass of int": ("class Sign(int): pass\ndef agent(obs, conf): return Sign(1)", "PP"),
    "kaggle: a wrapper's own argument count": (
        """
        import functools
        def step_only(choose):
            @functools.wraps(choose)
            def call(observation, configuration): return choose(observation.step)
            return call
        @step_only
        def agent(step): return 2 - step % 3
        """,
        "SPRSPR",
    ),
    "kaggle: a wrapper that takes fewer arguments": (
        """
        import functools
        def inner(obs, conf): return conf
        @functools.wraps(inner)
        def agent(obs): return inner(obs, 1)
        """,
        "PP",
    ),
    "kaggle: a partial function": (
        """
        import functools
        def shifted(by, observation, configuration): return (observation.step + by) % 3
        submission = functools.partial(shifted, 1)
        """,
        "PSRP",
    ),
    "kaggle: the environment's own module": (
        """
        from kaggle_environments.envs.rps.rps import get_score
        def agent(obs, conf): return int(get_score(0, obs.step % 3)) % 3
        """,
        "RSPRSP",
    ),
    "kaggle: its helpers": (
        """
        from kaggle_environments.envs.rps.helpers import *
        from kaggle_environments.helpers import Observation
        def agent(obs, conf): return (Observation(obs).step + Configuration(conf).act_timeout) % 3
        """,
        "PSRP",
    ),
    "kaggle: the sample statistical": (
        """
        from kaggle_environments.envs.rps.agents import statistical
        def agent(obs, conf):
            move = statistical(obs, conf)
            return 2 if move is None else move
        """,
        "SPPP",
    ),
    "kaggle: a helper comes last": ("def agent(obs, conf): return 1\ndef fallback(): return 2", "SSSSS"),
    "softwire: a class comes before a bare function": (
        """
        def make_move(rounds): return "R"
        class Bot:
            def make_move(self, gamestate): return "P" if gamestate["rounds"] else make_move([])
        """,
        "RPPPP",
    ),
    "softwire: the class whose name sorts first": (
        """
        class Alpha:
            def make_move(self, gamestate): return "S"
        class MyBot:
            def make_move(self, gamestate): return "P"
        """,
        "SS",
    ),
    "softwire: one game state lasts the match": (
        """
        class Bot:
            def make_move(self, gamestate):
                kept = vars(self).setdefault("kept", gamestate)
                return "P" if kept["rounds"] else "S"
        """,
        "SPPPP",
    ),
    "softwire: one list lasts the match": (
        "def make_move(rounds, kept=[]):\n    kept.append(rounds)\n    return 'P' if kept[0] else 'S'",
        "SPPPP",
    ),
}
JAVASCRIPT = {
    "one game state lasts the match": (
        "let log; module.exports = { makeMove(state) { log = log || state.rounds; return log.length ? 'P' : 'S'; } };",
        "SPPPP",
    ),
    "DynamiteJS's names and small letters": (
        """
        export default {
          makeMove({ rounds }) {
            const last = { ...rounds[rounds.length - 1] };
            return last.opponentMove === "R" && last.myMove === "S" ? "p" : "s";
          },
        };
        """,
        "SPSPS",
    ),
    "a round has no other keys": (
        """exports.makeMove = ({ rounds }) => (JSON.stringify(rounds) === '[{"p1":"S","p2":"R"}]' ? "P" : "S");""",
        "SPS",
    ),
}
OF_KAGGLES_ERA = {
    "libraries": ("import pandas, pydash, sklearn, xgboost\ndef agent(obs, conf): return 1", "PP"),
    "an array of one element": (
        """
        import numpy as np
        def agent(obs, conf): return 0 if obs.step < 25 else int(np.array([obs.lastOpponentAction + 1]) % 3)
        """,
        "R" * 25 + "PP",
    ),
    "a huge integer": (
        "import numpy as np\ndef agent(obs, conf): return int(1 / (np.int64(1) + 10 ** obs.step) < 0.01)",
        "RR" + "P" * 23,
    ),
}


def against_rock(path, expected, **options):
    return moves_of(load(path, **options), "R" * len(expected))


@pytest.mark.parametrize("in_process", [False, True], ids=["isolated", "in process"])
@pytest.mark.parametrize("habit", PYTHON)
def test_a_python_entry_plays_as_at_home(tmp_path, habit, in_process):
    source, expected = PYTHON[habit]
    assert against_rock(write(tmp_path, {"bot.py": source}), expected, in_process=in_process) == expected


@needs("node")
@pytest.mark.parametrize("habit", JAVASCRIPT)
def test_a_javascript_entry_plays_as_at_home(tmp_path, habit):
    source, expected = JAVASCRIPT[habit]
    assert against_rock(write(tmp_path, {"bot.js": source}), expected) == expected


@pytest.mark.skipif(not KAGGLE_ENVIRONMENT.exists() and os.environ.get("CI") != "true", reason="needs .ci/runtimes")
@pytest.mark.parametrize("habit", OF_KAGGLES_ERA)
def test_the_documented_environment_runs_entries_of_kaggles_era(tmp_path, habit):
    source, expected = OF_KAGGLES_ERA[habit]
    assert against_rock(write(tmp_path, {"bot.py": source}), expected, python=KAGGLE_ENVIRONMENT) == expected


@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.parametrize("old", ["np.int64(1) + 10**30", "np.zeros(2).ptp()", "np.array([0], copy=False)"])
def test_a_failure_on_numpy_2_names_the_remedy(tmp_path, old, in_process):
    entry = write(tmp_path, {"bot.py": f"import numpy as np\ndef agent(obs, conf): return {old}"})
    assert "NumPy 1, run it with a Python environment" in fault_of(load(entry, in_process=in_process))


def test_no_remedy_is_named_for_an_entry_that_another_python_would_not_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    fault = fault_of(load(write(tmp_path, {"bot.py": "import cPickle\noutput = input or 'R'"})))
    assert "install Python 2.7" in fault
    assert "--python" not in fault


def test_kaggles_score_holds_for_any_number_of_signs():
    # From kaggle-environments 1.7.11.
    assert [get_score(left, 1) for left in range(-1, 5)] == [1, -1, 0, 1, -1, 1]


@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.parametrize("nothing", ["None", "''"])
def test_an_fcc_bots_round_without_a_move_goes_to_neither_side(tmp_path, nothing, in_process):
    source = f"def player(prev, seen=[]):\n    seen.append(prev)\n    return 'P' if len(seen) > 3 else {nothing}"
    entrant = load(write(tmp_path, {"bot.py": source}), in_process=in_process)
    for rules, theirs in (("classic", "SPRRR"), ("hundred", "SPRRR"), ("dynamite-strict", "DWSRR")):
        result = meet(entrant, theirs, rules)
        assert (result.wins, result.faults, result.invalid_rounds) == ((2, 0), (None, None), ((0, 1, 2), ()))
    both = run_match(entrant, entrant, Rules(rounds=4), 0)
    assert (both.draws, both.invalid_moves) == (4, (3, 3))


@needs("ruby")
def test_ruby_18s_instance_variable_as_a_block_parameter_is_a_syntax_error(tmp_path):
    source = "class Old < Player\n  def choose\n    [:paper].each { |@hand| }\n    @hand\n  end\nend"
    assert "SyntaxError" in fault_of(load(write(tmp_path, {"old.rb": source})))


@pytest.mark.parametrize("in_process", [False, True])
def test_kaggles_signs_are_the_games_moves(tmp_path, in_process):
    source = """
        def agent(obs, conf):
            return conf.signs - 1 if obs.reward >= 0 else obs.lastOpponentAction
    """
    entrant = load(write(tmp_path, {"last_sign.py": source}), in_process=in_process)
    # The lizard poisons Spock.
    result = play_match(entrant, "always:move=lizard", "lizard-spock:rounds=3")
    assert (result.moves[0], result.score) == (bytes([4, 3, 3]), (0, 1))
    assert moves_of(entrant, "PPP", "dynamite") == "SSS"
