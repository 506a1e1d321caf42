"""A referee for each export format that shares nothing with Throwdown: referee.py FORMAT FILE.

Each line of its input is the opponent's move, or `new ROUNDS` to begin a match; it answers a move with the entry's own.
"""

import ctypes
import runpy
import sys
from pathlib import Path


class Struct(dict):
    __getattr__ = dict.__getitem__


def fcc(path):
    player = runpy.run_path(path)["player"]
    return lambda mine, theirs, rounds: player(theirs[-1:])


def kaggle(path):
    names = {}
    exec(compile(Path(path).read_text(), "<string>", "exec"), names)
    agent = [value for value in names.values() if callable(value)][-1]

    def move(mine, theirs, rounds):
        observation = Struct(step=len(mine))
        if theirs:
            observation["lastOpponentAction"] = "RPS".index(theirs[-1])
        sign = agent(observation, Struct(signs=3, episodeSteps=rounds + 1))
        assert type(sign) is int
        return "RPS"[sign]

    return move


def softwire(path):
    bot = runpy.run_path(path)["Entry"]()
    return lambda mine, theirs, rounds: bot.make_move(
        {"rounds": [{"p1": move, "p2": theirs[index]} for index, move in enumerate(mine)]}
    )


def c(path):
    get_move = ctypes.CDLL(path).GetMove
    get_move.restype = ctypes.c_char
    return lambda mine, theirs, rounds: get_move(theirs.encode(), mine.encode()).decode()


if __name__ == "__main__":
    move = globals()[sys.argv[1]](sys.argv[2])
    for line in sys.stdin:
        if line.startswith("new"):
            mine, theirs, rounds = "", "", int(line.split()[1])
        else:
            mine += move(mine, theirs, rounds)
            theirs += line.strip()
            print(mine[-1], flush=True)
