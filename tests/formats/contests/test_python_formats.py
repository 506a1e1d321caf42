"""Each bot here plays paper and then copies its opponent, in the manner of some real entry."""

import pytest

from tests.formats.bots import assert_seeded, fault_of, load, meet, moves_of, write

COPYCATS = {
    "player": {
        "plain": """
            from throwdown import Move, Player
            class Copycat(Player):
                def choose(self):
                    return self.match.their_moves[-1] if self.match.round else Move.PAPER
        """,
        "hooks, an alias and an abstract base": """
            import abc
            from throwdown import Player as Base
            class Remembering(Base):
                def start(self): self.last = 1
                def result(self, you, them, outcome): self.last = them
                @abc.abstractmethod
                def choose(self): ...
            class Copycat(Remembering):

                def choose(self): return self.last
        """,
        "a dataclass with postponed annotations": """
            from __future__ import annotations
            import dataclasses, throwdown
            @dataclasses.dataclass
            class Copycat(throwdown.Player):
                first: int = 1
                def choose(self): return [self.first, *self.match.their_moves][-1]
        """,
    },
    "fcc": {
        "state in a default argument": """
            def player(prev_play, history=[]):
                history.append(prev_play or "P")
                return history[-1]
        """,
        "five parameters under other names": """
            def player(x, a=[0], b={}, c=None, d=(1, 2)):
                return x or "P"
        """,
        "counts its calls in an attribute": """
            def player(prev):
                player.calls += 1
                return "PRPS"[player.calls - 1]
            player.calls = 0
        """,
        "prints, and has a local named output": """
            import sys
            def player(input):
                print("R"); print("S", file=sys.stderr)
                output = input or "P"
                return output
            def later_helper(a, b): return a + b
        """,
        "plays at import, then exits": """
            import sys
            def player(prev): return prev or "P"
            print([player(move) for move in "RPS"])
            sys.exit(0)
        """,
        "has a main block": """
            player = lambda prev: prev or "P"
            if __name__ == "__main__":
                input("Your move: ")
        """,
        "adapted from rpscontest": """
            input = ""
            output = input or "P"
            def player(prev): return prev or output
        """,
        "adapted from rpscontest, with a long signature and a loop over inputs": """
            for input in "RPS":
                output = input
            def player(
                prev,
            ):
                output = prev or "P"
                return output
        """,
        "wraps a Kaggle agent": """
            def agent(obs, conf): return obs["lastOpponentAction"]
            def player(prev, history=[]): return "RPS"[agent({"lastOpponentAction": "RPS".index(prev or "P")}, None)]
        """,
        "only sounds like a Kaggle agent": """
            def player(observation, config=None): return pick(observation, config)
            def pick(obs, config): return obs or "P"
        """,
        "returns NumPy strings": """
            import numpy as np
            def player(prev): return np.array([prev or "P"])[0]
        """,
    },
    "kaggle": {
        "attributes": """
            def my_bot(observation, configuration):
                return observation.lastOpponentAction if observation.step else 1
        """,
        "keys, and one argument": """
            def f(o):
                return o["lastOpponentAction"] if o["step"] else 1
        """,
        "finds the first round by failing": """
            def f(o, c):
                try:
                    return o.lastOpponentAction
                except AttributeError:
                    return 1
        """,
        "also defines player": """
            def player(history): return history[-1]
            def run(obs, conf): return player([obs.get("lastOpponentAction", 1)])
        """,
        "is itself named player": """
            def player(observation, configuration): return observation.get("lastOpponentAction", 1)
        """,
        "is named player, and thinks in letters": """
            def think(seen): return "RPS"[seen.get("lastOpponentAction", 1)]
            def player(a, b): return "RPS".index(think(a))
        """,
        "ends with a callable object": """
            import numpy as np
            class Agent:
                def __call__(self, obs, conf): return np.int64(obs.get("lastOpponentAction", 1))
            last = Agent()
        """,
        "is a notebook's cell": """
            %%writefile submission.py
            !pip install kaggle-environments
            from kaggle_environments import make, evaluate
            from kaggle_environments.envs.rps.utils import get_score
            from kaggle_environments.envs.rps.agents import *
            assert (get_score(1, 0), get_score(0, 1), get_score(2, 2)) == (1, -1, 0)
            def agent(obs, conf): return copy_opponent(obs, conf) if obs.step else agents["paper"](obs, conf)
            env = make("rps", configuration={"episodeSteps": 10})
            env.run([agent, "statistical"])
        """,
    },
    "softwire": {
        "a class": """
            class Bot:
                def make_move(self, gamestate):
                    return gamestate["rounds"].pop()["p2"] if gamestate["rounds"] else "P"
        """,
        "a class, followed by its strategies": """
            class Copycat:
                def make_move(self, gamestate): return Copying("P").make_move(gamestate["rounds"])
            class Copying:
                def __init__(self, first): self.first = first
                def make_move(self, rounds): return rounds[-1]["p2"] if rounds else self.first
        """,
        "a bare function that hands on the game state": """
            def copy(game): return game["rounds"][-1]["p2"] if game["rounds"] else "P"
            def make_move(gamestate): return copy(gamestate)
        """,
        "a bare function": """
            def make_move(rounds): return rounds[-1]["p2"] if rounds else "P"
        """,
    },
}


@pytest.mark.parametrize("in_process", [False, True], ids=["isolated", "in process"])
@pytest.mark.parametrize(("format", "habit"), [(format, habit) for format in COPYCATS for habit in COPYCATS[format]])
def test_an_entry_is_recognised_and_plays_afresh_each_match(tmp_path, capsys, format, habit, in_process):
    write(tmp_path, {"entry.py": COPYCATS[format][habit]})
    entrant = load(tmp_path, in_process=in_process)
    assert entrant.format == format
    assert [moves_of(entrant), moves_of(entrant)] == ["PRPS", "PRPS"]
    assert capsys.readouterr().out == ""


def test_a_kaggle_agent_sees_what_kaggle_shows(tmp_path):
    agent = """
        def agent(obs, conf):
            assert obs.reward == [0, 1, 1, 0][obs.step] and obs.remainingOverageTime == 60
            assert ("lastOpponentAction" in obs) == (obs.step > 0)
            assert (conf.signs, conf["episodeSteps"], conf.tieRewardThreshold, conf.actTimeout) == (3, 5, 20, 1)
            return int(open("/kaggle_simulations/agent/move.txt").read())
    """
    assert moves_of(load(write(tmp_path, {"main.py": agent, "move.txt": "1"})), rules="kaggle") == "PPPP"


def test_kaggles_sample_agents_play_as_their_names_say(tmp_path):
    agent = """
        from kaggle_environments.envs.rps import agents
        def agent(obs, conf):
            move = agents.{}(obs, conf)
            return move if obs.step else 0
    """
    plays = {
        name: moves_of(load(write(tmp_path, {f"{name}.py": agent.format(name)})), "RRSPR")
        for name in ("reactionary", "statistical")
    }
    assert plays == {"reactionary": "RPPRS", "statistical": "RPPPP"}


@pytest.mark.parametrize("answer", ["3", "-1", "1.0", "True", "'R'"])
def test_a_kaggle_agent_must_answer_with_a_sign(tmp_path, answer):
    entrant = load(write(tmp_path, {"bot.py": f"def agent(obs, conf): return {answer}"}))
    assert fault_of(entrant) == f"invalid move: {answer}"


def test_an_invalid_move_only_loses_its_round_where_the_rules_say_so(tmp_path):
    entrant = load(write(tmp_path, {"bot.py": "def player(prev): return 'rock' if prev == 'R' else 'P'"}))
    result = meet(entrant, "RPRR", "hundred")
    assert (result.wins, result.faults) == ((2, 2), (None, None))
    assert (result.invalid_moves, result.invalid_rounds) == ((2, 0), ((1, 3), ()))


@pytest.mark.parametrize("in_process", [False, True])
def test_a_three_move_bot_is_told_the_classic_move_with_the_same_outcome(tmp_path, in_process):
    entrant = load(write(tmp_path, {"bot.py": "def player(prev): return prev or 'R'"}), in_process=in_process)
    # Dynamite beats its rock, as paper would; a waterbomb loses to its paper, as rock would.
    assert moves_of(entrant, "DWSS", "dynamite") == "RPRS"


def test_a_five_move_bot_plays_dynamite_only_where_there_is_any(tmp_path):
    entrant = load(write(tmp_path, {"bot.py": "def make_move(rounds): return rounds[-1]['p2'] if rounds else 'D'"}))
    assert moves_of(entrant, "WDR", "dynamite") == "DWD"
    assert "try the rules dynamite" in fault_of(entrant)


@pytest.mark.parametrize(
    "index",
    [
        "random.randrange(3)",
        "np.random.randint(3)",
        "random.seed() or random.randrange(3)",
        "random.seed(time.time()) or random.randrange(3)",
        "random.seed(datetime.datetime.now()) or random.randrange(3)",
        "random.Random().randrange(3)",
        "np.random.default_rng().integers(3)",
        "secrets.randbelow(3)",
    ],
)
def test_every_source_of_chance_follows_the_seed(tmp_path, index):
    bot = f"import datetime, random, secrets, time, numpy as np\ndef player(prev): return 'RPS'[{index}]"
    assert_seeded(load(write(tmp_path, {"bot.py": bot})))


def test_names_that_libraries_have_since_dropped_still_work(tmp_path):
    bot = """
        from collections import Mapping
        import random, numpy as np
        def agent(obs, conf): return random.sample({np.int(np.Inf > 0)}, 1)[0]
    """
    assert moves_of(load(write(tmp_path, {"bot.py": bot}))) == "PPPP"


def test_an_entry_may_wrap_standard_output_anew(tmp_path):
    bot = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\ndef player(prev): return print(1) or 'P'"
    assert moves_of(load(write(tmp_path, {"bot.py": bot}))) == "PPPP"


def test_an_fcc_file_may_import_its_player(tmp_path):
    files = {"RPS.py": "from brain import think as player", "brain.py": "def think(prev): return 'P'"}
    assert moves_of(load(write(tmp_path, files))) == "PPPP"


def test_string_hashes_are_fixed(tmp_path):
    bot = "import sys\ndef player(prev): return 'PR'[sys.flags.hash_randomization]"
    assert moves_of(load(write(tmp_path, {"bot.py": bot}))) == "PPPP"
