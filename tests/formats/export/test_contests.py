"""What each contest can do to an entry."""

import ast
import ctypes
import random
import runpy
import subprocess

import numpy as np
import pytest

from tests.formats.export.contest import TOLERANCE, Turncoat, export, mixes_of_both, product_mixes, referee_command
from throwdown.formats import load_entries
from throwdown.formats.export.targets import TARGETS, target_named
from throwdown.game.rules import parse_rules
from throwdown.support.errors import InputError
from throwdown.tournament.play.match import play_match

SHORT = parse_rules("classic:rounds=40")
SHORT_DYNAMITE = parse_rules("dynamite:target=30,sticks=5")


def run_export(agent, format, folder, rules=SHORT):
    return runpy.run_path(export(agent, format, folder, rules)[0])


@pytest.mark.parametrize("format", ["fcc", "kaggle", "ruby", "c"])
def test_a_second_match_in_one_process_starts_afresh(format, untrained, python, tmp_path):
    exported, product = mixes_of_both(untrained(), format, tmp_path, python, SHORT, opponents=[Turncoat(), Turncoat()])
    assert len(exported) == 80
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)


@pytest.mark.parametrize("name", ["A", "AgentSettings", "ThrowdownAgent", "guard", "match", "zzz"])
def test_softwires_runner_finds_the_class_whatever_its_name(name, untrained, python, tmp_path):
    agent = untrained("dynamite")
    exported, product = mixes_of_both(agent, "softwire", tmp_path, python, SHORT_DYNAMITE.with_rounds(3), name=name)
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)


@pytest.mark.parametrize(("format", "name"), [("fcc", "player"), ("fcc", "np"), ("kaggle", "agent"), ("fcc", "class")])
def test_a_format_with_no_class_takes_any_name(format, name, untrained, python, tmp_path):
    exported, product = mixes_of_both(untrained(), format, tmp_path, python, "classic:rounds=3", name=name)
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)


def test_every_constant_of_ruby_is_a_reserved_name():
    script = 'require "fiddle"; require "tempfile"; puts Object.constants'
    for name in subprocess.run(["ruby", "-e", script], capture_output=True, text=True, check=True).stdout.split():
        with pytest.raises(InputError, match="reserved"):
            target_named("ruby").check_name(name)


def test_seeding_the_global_generators_does_not_repeat_its_moves(untrained, tmp_path):
    def moves():
        random.seed(1)
        np.random.seed(1)
        player = run_export(untrained(max_loss=0), "fcc", tmp_path)["player"]
        return [player(previous) for previous in ["", *"R" * 40]]

    assert moves() != moves()


def test_past_the_last_round_it_keeps_its_memory_and_its_bound(untrained, tmp_path):
    names = run_export(untrained(max_loss=2), "fcc", tmp_path)
    previous, expected_gain = "", 0.0
    for _ in range(600):
        names["player"](previous)
        mix = names["PLAYING"][0].mix
        # A cheat who reads the mix, and answers it as well as can be.
        gain, previous = min((mix[(move + 1) % 3] - mix[(move + 2) % 3], "RPS"[move]) for move in range(3))
        expected_gain += gain
    assert names["PLAYING"][0].seat.match.played == 599
    assert -2 - 1e-9 <= expected_gain < -1


def test_fcc_opponents_may_answer_nonsense(untrained, tmp_path):
    player = run_export(untrained(), "fcc", tmp_path)["player"]
    assert {player(previous) for previous in ["R", None, "D", "rock", "RP", "S"]} <= set("RPS")


def test_one_kaggle_function_can_take_both_seats(untrained, tmp_path):
    names, moves = run_export(untrained(), "kaggle", tmp_path), []
    for steps in (7, 20):
        moves.clear()
        for step in range(steps):
            last = [{"lastOpponentAction": moves[-1][1 - seat]} if step else {} for seat in (0, 1)]
            moves.append(tuple(names["agent"]({"step": step, **seen}, {"episodeSteps": 21}) for seen in last))
    first, second = names["WAITING"][20]
    assert first.history == moves[:-1] and second.history == [pair[::-1] for pair in moves[:-1]]


def test_softwire_follows_whatever_history_it_is_shown(untrained, tmp_path):
    agent = untrained("dynamite")
    bot = run_export(agent, "softwire", tmp_path, SHORT_DYNAMITE)["Entry"]()
    for history in (["RP", "DD", "WS"], ["RP", "DD", "WS"], ["SS", "DD", "WS", "PD"], ["DR"] * 5):
        assert bot.make_move({"rounds": [{"p1": mine, "p2": theirs} for mine, theirs in history]}) in "RPSDW"
        rounds = [tuple(map("RPSDW".index, pair)) for pair in [*history, "RR"]]
        mix = bot.tracker.recent[0].mix
        np.testing.assert_allclose(mix, product_mixes(agent, SHORT_DYNAMITE, rounds)[-1], atol=TOLERANCE)
    assert mix[3] == 0


@pytest.mark.parametrize(
    "rules", ["classic", "dynamite", "dynamite:target=30,sticks=6", "dynamite:target=30,sticks=5,pot=false"]
)
def test_a_player_export_names_the_rules_that_it_cannot_play(rules, untrained, tmp_path):
    entry = run_export(untrained("dynamite"), "player", tmp_path, SHORT_DYNAMITE)["Entry"]
    assert f"export an agent with --rules {parse_rules(rules).spec}" in play_match(entry, Turncoat, rules).faults[0]


@pytest.mark.parametrize("format", [target.name for target in TARGETS])
def test_throwdown_recognises_an_export_and_repeats_its_match(format, untrained, tmp_path):
    rules = SHORT_DYNAMITE if format == "softwire" else SHORT
    path, _ = export(untrained(rules), format, tmp_path, rules)
    (entrant,) = load_entries(str(path))
    first, again, other = (play_match(entrant, Turncoat, rules, seed) for seed in (1, 1, 2))
    assert entrant.format == format and first.faults == (None, None)
    assert first.moves == again.moves != other.moves


@pytest.mark.parametrize("format", ["fcc", "kaggle", "softwire", "player"])
def test_the_source_has_no_syntax_newer_than_python_3_7(format, untrained, tmp_path):
    rules = SHORT_DYNAMITE if format == "softwire" else SHORT
    path, _ = export(untrained(rules), format, tmp_path, rules)
    assert ast.parse(path.read_text("ascii"), feature_version=(3, 7)).body


def test_shims_say_what_they_need(untrained, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("THROWDOWN_PYTHON", "false")
    ruby, c = (export(untrained(), format, tmp_path)[0] for format in ("ruby", "c"))
    subprocess.run(referee_command("ruby", ruby, SHORT), input=b"new 1\nR\n")
    assert "Entry needs Python 3.7 or later with NumPy" in capfd.readouterr().err

    subprocess.run(["g++", "-shared", "-fPIC", "-o", tmp_path / "entry.so", c], check=True)
    library = ctypes.CDLL(tmp_path / "entry.so")
    library.GetMove.restype, library.GetBotName.restype = ctypes.c_char, ctypes.c_char_p
    assert (library.GetBotName(), library.GetMove(b"", b"")) == (b"Entry", b"?")
    assert "Entry needs Python 3.7 or later with NumPy" in capfd.readouterr().err
