"""The Python contests' referees, sharing nothing with Throwdown: referee.py FORMAT FILE.

Each loads and calls an entry as the real one does. A line of input is the opponent's letter, or `new ROUNDS` to begin a
match; it answers a letter with the entry's own.
"""

import importlib
import inspect
import sys
from pathlib import Path


class Struct(dict):
    def __init__(self, **fields):
        super().__init__(fields)
        vars(self).update(fields)


def imported(path):
    sys.path.insert(0, str(Path(path).parent))
    return importlib.import_module(Path(path).stem)


def fcc(path):
    """One function plays every match."""
    player = imported(path).player
    return lambda mine, theirs, rounds: player(theirs[-1:])


def kaggle(path):
    """The last callable gets as many arguments as it takes."""
    names = {}
    exec(compile(Path(path).read_text(), "<string>", "exec"), names)
    agent = [value for value in names.values() if callable(value)][-1]

    def move(mine, theirs, rounds):
        reward = sum((0, 1, -1)["RPS".index(letter) - "RPS".index(theirs[step])] for step, letter in enumerate(mine))
        last = {"lastOpponentAction": "RPS".index(theirs[-1])} if theirs else {}
        observation = Struct(step=len(mine), reward=reward, remainingOverageTime=60, **last)
        configuration = Struct(signs=3, episodeSteps=rounds + 1, tieRewardThreshold=20, actTimeout=1)
        sign = agent(*[observation, configuration][: agent.__code__.co_argcount])
        assert isinstance(sign, int) and not isinstance(sign, bool)
        return "RPS"[sign]

    return move


def softwire(path):
    """It takes the class whose name sorts first, imported ones included, and appends to one game state."""
    classes = inspect.getmembers(imported(path), inspect.isclass)
    bot, gamestate = classes[0][1](), None

    def move(mine, theirs, rounds):
        nonlocal gamestate
        if mine:
            gamestate["rounds"].append({"p1": mine[-1], "p2": theirs[-1]})
        else:
            gamestate = {"rounds": []}
        return bot.make_move(gamestate)

    return move


def pltw(path):
    """One module plays every match, and is told both histories and both scores."""
    team = imported(path)
    assert all(isinstance(getattr(team, key), str) for key in ("team_name", "strategy_name", "strategy_description"))
    points = {"cc": 100, "cb": -250, "bc": 250, "bb": -100}

    def move(mine, theirs, rounds):
        mine, theirs = mine.lower(), theirs.lower()
        scores = (sum(points[a + b] for a, b in zip(*pair, strict=True)) for pair in ((mine, theirs), (theirs, mine)))
        return {"c": "C", "b": "B"}[team.move(mine, theirs, *scores)]

    return move


def carykh(path):
    """The history is a fresh array, and the memory lasts a match."""
    import numpy as np

    strategy, memory = imported(path).strategy, None

    def move(mine, theirs, rounds):
        nonlocal memory
        history = np.array([[letter == "C" for letter in side] for side in (mine, theirs)], int)
        answer, memory = strategy(history, memory if mine else None)
        return "DC"[answer not in ("defect", "tell truth") if isinstance(answer, str) else bool(answer)]

    return move


if __name__ == "__main__":
    move = globals()[sys.argv[1]](sys.argv[2])
    for line in sys.stdin:
        if line.startswith("new"):
            mine, theirs, rounds = "", "", int(line.split()[1])
        else:
            mine += move(mine, theirs, rounds)
            theirs += line.strip()
            print(mine[-1], flush=True)
