"""A player that has changed is never taken for the same one."""

import functools
import socket
import subprocess
import sys

import axelrod
import numpy as np
import pytest
from axelrod.strategy_transformers import FinalTransformer, InitialTransformer

import throwdown as td
from throwdown.agents import PolicyPlayer
from throwdown.roster import resolve
from throwdown.support.fingerprint import fingerprint_of
from throwdown.tournament.analysis import paired_difference

CELL = """
from throwdown import Move, Player
FAVOURITE = Move.{constant}
def pick():
    return {helper}
class Mine(Player):
    def choose(self):
        return {body}
"""
SHORT = "classic:rounds=10"


def cell(body="pick()", helper="FAVOURITE", constant="SCISSORS", above=""):
    namespace = {"__name__": "__main__"}
    exec(above + CELL.format(body=body, helper=helper, constant=constant), namespace)
    return namespace["Mine"]


def returns(player, out, **options):
    return td.evaluate(player, "rock", SHORT, matches=1, out=out, **options)[0].population_return.value


@pytest.mark.parametrize("edit", [{"body": "Move.PAPER"}, {"helper": "Move.PAPER"}, {"constant": "PAPER"}])
def test_a_class_that_is_redefined_plays_again(edit, tmp_path):
    assert returns(cell(), tmp_path) == -10
    assert returns(cell(**edit), tmp_path, resume=True) == 10


def test_running_the_same_cell_again_keeps_the_matches(tmp_path):
    returns(cell(), tmp_path)
    stored = (tmp_path / "matches.jsonl").read_text()
    returns(cell(above="\n\n# A note.\n"), tmp_path, resume=True)
    assert (tmp_path / "matches.jsonl").read_text() == stored


def test_a_fingerprint_is_the_same_in_another_process():
    code = CELL.format(body="pick() if 'a' in {'a', 'b', 'c'} else 0", helper="FAVOURITE", constant="ROCK")
    code += "from throwdown.support.fingerprint import fingerprint_of; print(fingerprint_of(Mine))"
    printed = {subprocess.check_output([sys.executable, "-c", code]).strip() for _ in range(2)}
    assert len(printed) == 1 and printed != {b"None"}


def test_closures_arguments_and_arrays_count():
    def always(move):
        return lambda features: move

    assert fingerprint_of(always(0)) == fingerprint_of(always(0)) != fingerprint_of(always(1))
    assert fingerprint_of(functools.partial(always, 0)) != fingerprint_of(functools.partial(always, 1))
    weights = np.zeros(3)
    before = PolicyPlayer(always(weights)).fingerprint()
    weights[1] = 1
    assert PolicyPlayer(always(weights)).fingerprint() != before


READS = {
    "a file": "int(open('move.txt').read())",
    "a file beside its source": "int(Path(__file__).with_name('beside.txt').read_text())",
    "a module that it imports": "imported()",
    "an attribute of a function": "imported.move",
    "a decorator's argument": "decorated()",
    "the environment": "int(os.environ['MOVE'])",
}
READER = """
import functools, os
from pathlib import Path
def imported():
    import own_helper
    return own_helper.MOVE
class Decorator:
    def __init__(self, function):
        functools.update_wrapper(self, function)
    def __call__(self):
        return self.move
decorated = Decorator(lambda: 0)
def choose():
    return {}
"""


@pytest.mark.parametrize("source", READS.values(), ids=READS)
def test_what_a_function_reads_as_it_runs_counts(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (folder := tmp_path / "bots").mkdir()
    namespace = {"__name__": "__main__", "__file__": "bots/bot.py"}
    exec(compile(READER.format(source), folder / "bot.py", "exec"), namespace)

    def fingerprint(move):
        (tmp_path / "move.txt").write_text(str(move))
        (folder / "beside.txt").write_text(str(move))
        (tmp_path / "own_helper.py").write_text(f"MOVE = {move if source == 'imported()' else 0}")
        namespace["imported"].move = 0 if source == "imported()" else move
        namespace["decorated"].move = move
        monkeypatch.setenv("MOVE", str(move))
        return fingerprint_of(namespace["choose"])

    assert None is not fingerprint(1) == fingerprint(1) != fingerprint(2)


def test_two_opponents_of_one_name_are_not_paired():
    one, other = (td.evaluate("rock", {"it": cell(constant=move)}, SHORT, seed=1) for move in ("PAPER", "SCISSORS"))
    with pytest.raises(td.InputError, match='"it" is not known to be the same'):
        paired_difference(one, other)


def test_what_cannot_be_looked_into_is_kept_only_when_asked(tmp_path):
    def lines():
        return len((tmp_path / "matches.jsonl").read_text().splitlines())

    with socket.socket() as held:
        player = PolicyPlayer(lambda features: held and 1)
        returns(player, tmp_path, exploitability=False)
        returns(player, tmp_path, exploitability=False, resume=True, assume_unchanged=True)
        assert lines() == 1
        returns(player, tmp_path, exploitability=False, resume=True)
        assert lines() == 2
    assert resolve("http://localhost:1", "classic")[0].fingerprint() is None


@pytest.mark.parametrize("transformer", [InitialTransformer, FinalTransformer])
def test_axelrods_transformers_differ_by_their_arguments(transformer):
    def entrant(count):
        return resolve([transformer([axelrod.Action.D] * count)(axelrod.Cooperator)()], "dilemma")[0]

    assert entrant(1).name != entrant(3).name
    assert entrant(1).fingerprint() == entrant(1).fingerprint() != entrant(3).fingerprint()
