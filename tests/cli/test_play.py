import io
import re
import sys

import pytest

from tests.agents.random_agents import save_untrained_agent
from tests.cli.running import throwdown


@pytest.fixture
def play(monkeypatch):
    def run(typed, *arguments, stream=io.BytesIO):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream(typed)))
        return throwdown("play", *arguments, "--seed", 1)

    return run


@pytest.mark.parametrize(
    "typed",
    [
        b"p\ns\nr\n",
        b"PSRRRR",
        b"Paper, scissors rock\r\n",
        "p\r\ns\r\nr\r\n".encode("utf-8-sig"),
        "p\r\ns\r\nr\r\n".encode("utf-16"),
    ],
)
def test_a_whole_match(play, typed):
    ran = play(typed, "rock", "-m", 3)
    assert ran.code == 0
    assert ran.out.splitlines() == [
        "1. paper v rock: you win. Score 1 to 0.",
        "2. scissors v rock: you lose. Score 1 to 1.",
        "3. rock v rock: a draw. Score 1.5 to 1.5.",
        "The match is drawn. Score 1.5 to 1.5; rounds played: 3; seed 1.",
    ]


@pytest.mark.parametrize("typed", [b"p\n", b"p\nq\np\n"])
def test_stopping_early_gives_the_score_so_far(play, typed):
    ran = play(typed, "rock")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, "Stopped. Score 1 to 0; rounds played: 1; seed 1.")


def test_ctrl_c_gives_the_score_so_far(play):
    class Interrupted(io.BytesIO):
        def readline(self, size):
            if line := super().readline(size):
                return line
            raise KeyboardInterrupt

    ran = play(b"pp\n", "rock", stream=Interrupted)
    assert (ran.code, ran.out.splitlines()[-1]) == (130, "Stopped. Score 2 to 0; rounds played: 2; seed 1.")


def test_bad_keys_cost_no_round(play):
    ran = play(b"x\n\n\x1b[2J\xe9\nd\np\n", "rock", "-m", 1)
    assert ran.out.splitlines()[-1].startswith("You win.")
    assert '"x" is not a move' in ran.err
    assert "these rules have no dynamite" in ran.err
    assert "\x1b" not in ran.err


def test_dynamite_shows_the_pot_and_the_sticks(play):
    ran = play(b"r d d water\n", "rock", "--rules", "dynamite:sticks=1")
    assert ran.out.splitlines()[:3] == [
        "1. rock v rock: a draw. Score 0 to 0. Pot 2. Sticks 1 to 1.",
        "2. dynamite v rock: you win. Score 2 to 0. Pot 1. Sticks 0 to 1.",
        "3. waterbomb v rock: you lose. Score 2 to 1. Pot 1. Sticks 0 to 1.",
    ]
    assert "no dynamite left" in ran.err


def test_an_agent_says_what_it_expected(play, tmp_path):
    ran = play(b"r\n", save_untrained_agent(tmp_path / "agent.safetensors"))
    assert re.search(r"It expected (rock|paper|scissors) \(\d+%\)\.$", ran.out.splitlines()[0])


def test_a_group_is_not_an_opponent(play):
    ran = play(b"r\n", "fcc")
    assert (ran.code, ran.out) == (2, "")


def test_a_game_from_a_file_takes_its_own_moves(play, tmp_path):
    game = tmp_path / "game.yaml"
    game.write_text("moves: [fire, fire ball, weiß]\nbeats: {fire ball: {fire: 2.5}, fire: [weiß]}\n", "utf-8")
    ran = play("Fire ball, weiß fire\ni rock\n".encode(), "always", "--rules", game)
    assert ran.out.splitlines()[:4] == [
        "1. fire ball v fire: you win. Score 2.5 to 0.",
        "2. weiß v fire: you lose. Score 2.5 to 1.",
        "3. fire v fire: a draw. Score 2.5 to 1.",
        "4. fire ball v fire: you win. Score 5 to 1.",
    ]
    assert '"rock" is not a move. Type f fire, i fire ball, w weiß' in ran.err


def test_noise_and_a_margin_are_explained(play):
    lines = play(b"p" * 12, "rock", "--rules", "kaggle:noise=1", "-m", 12).out.splitlines()
    assert all((" paper v " in line) != ("(changed by noise) v" in line) for line in lines[:12])
    assert lines[12].startswith("A win takes a lead of 20")


def test_a_move_called_q_leaves_another_word_to_stop_with(play, tmp_path):
    (tmp_path / "game.yaml").write_text("moves: [p, q]\nbeats: {p: q}")
    ran = play(b"q\nquit\n", "always:move=p", "--rules", tmp_path / "game.yaml")
    assert "or quit to stop" in ran.err
    assert "1. q v p: you lose" in ran.out


def test_a_person_reads_who_gained_what(play):
    lines = play(b"cdc\n", "grudger", "--rules", "dilemma", "-m", 3).out.splitlines()
    assert lines[1] == "2. defect v cooperate: 5 for you, 0 for it. Score 8 to 3."
    assert lines[3].startswith("You gained 8 (2.67 a round), and grudger gained 8 (2.67 a round). The match is over")
