"""What a release stores and its commands print. Run against one, `python stored.py DIR` records both."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path

from throwdown.cli import main
from throwdown.tournament import evaluate, play_tournament

RULES = "classic:rounds=12"
AGAINST = {"random": 3, "fcc": 2, "cycle": 1}
PLAYING = "-m 12 --matches 3 --seed 1 --workers 1"
COMMANDS = (
    "match abbey random -m 12 --seed 1",
    f"tournament abbey random kris {PLAYING}",
    f"evaluate abbey --against random --against kris {PLAYING}",
    f"compare abbey kris --against random {PLAYING}",
    "ratings tournament",
    "ratings evaluation",
    "compare mine abbey --results tournament",
    "compare abbey markov --results evaluation",
    "analyse tournament",
    "analyse evaluation",
)


def tournament(out, mine="copycat", **more):
    return play_tournament([{"mine": mine}, "abbey", "random", "kris"], RULES, out=out, resume=True, **more)


def evaluation(out, **more):
    return evaluate(["abbey", "markov"], AGAINST, RULES, out=out, **more)


def printed(command):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([*command.split(), "--json"]) == 0
    return json.loads(out.getvalue())


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    # The entry that counts is not the latest in the log.
    for bot in "copycat", "rock", "copycat":
        tournament("tournament", bot, matches=2, seed=1, ranking="score")
    evaluation("evaluation", matches=2, seed=1)
    lines = ",\n".join(f"{json.dumps(command)}: {json.dumps(printed(command))}" for command in COMMANDS)
    Path("printed.json").write_text(f"{{\n{lines}\n}}\n")
