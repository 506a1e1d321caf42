"""The `pltw` and `carykh` formats."""

import pytest

from tests.cli.running import throwdown
from tests.formats.bots import load, needs, write
from throwdown import InputError
from throwdown.formats import load_entries
from throwdown.formats.entries import loading
from throwdown.game.rules import parse_rules
from throwdown.tournament import play_match

CLASSROOM = {"moves": ["collude", "betray"], "payoffs": [[100, -250], [250, -100]], "rounds": 10}
BACKWARDS = {"moves": ["betray", "collude"], "payoffs": [[-100, 250], [-250, 100]], "rounds": 10}
MOVE = "def move(my_history, their_history, my_score, their_score):\n    return {}\n".format
LEDGER = "team_name = 'Ledger'  # Ten letters at most\n" + MOVE("'b' if my_score < -300 else 'c'")
OLD_SNAKE = MOVE("'b' if their_history.endswith('bb') else 'c'") + "if __name__ == '__main__':\n    print 1 / 0\n"
SLOW_ANGER = """
    def strategy(history, memory):
        wrongs = (memory or 0) + int(history.shape[1] > 0 and history[1, -1] == 0)
        history[:] = 1
        return (0 if wrongs >= 2 else 1), wrongs
"""
REFEREE = """
    import team_a, team_b
    def play_round(player1, player2, score1, score2, moves1, moves2):
        action1 = player1.move(moves1, moves2, score1, score2)
        print player1.team_name, action1
    def report(modules, scores):
        return 0
"""


def played(entrant, rules=CLASSROOM, opponent="always:move=betray"):
    result = play_match(entrant, opponent, rules, seed=1)
    assert result.faults == (None, None)
    return parse_rules(rules).game.spell_moves(result.moves[0]), tuple(result.score)


@pytest.mark.parametrize("rules", [CLASSROOM, BACKWARDS])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        (LEDGER, {}),
        pytest.param(OLD_SNAKE, {}, marks=needs("python2")),
        (LEDGER + "f''", {}),
        (LEDGER + "f''", {"in_process": True}),
        (SLOW_ANGER, {}),
    ],
)
def test_an_entry_is_told_its_history_and_scores_whatever_the_order_of_the_moves(tmp_path, text, options, rules):
    assert played(load(write(tmp_path, {"bot.py": text}), **options), rules) == ("CCBBBBBBBB", (-1300, -300))


@needs("python2")
@pytest.mark.parametrize(
    ("heading", "options", "moves"),
    [
        ("import random", {}, "C"),
        ("print(end='')", {}, "B"),
        ("import typing", {}, "B"),
        ("", {"python": "python3"}, "B"),
    ],
)
def test_a_team_runs_on_python_2_unless_it_cannot_or_another_is_named(tmp_path, heading, options, moves):
    team = write(tmp_path, {"team.py": f"{heading}\n" + MOVE("'b' if (my_score + 1) / 2 % 1 else 'c'")})
    assert played(load(team, **options))[0] == moves * 10


def test_without_python_2_a_team_runs_on_python_3_with_a_note(tmp_path, monkeypatch, caplog):
    write(tmp_path, {"team_a.py": LEDGER, "team_b.py": OLD_SNAKE, "prisoners_dilemma.py": REFEREE})
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(loading, "_caveats_given", set())
    new, old = load_entries(str(tmp_path))
    assert played(new)[1] == (-1300, -300)
    assert "pltw entries run on Python 3" in caplog.text
    assert "install Python 2.7" in play_match(old, "defector", "pltw").faults[0]


@needs("python2")
def test_a_teachers_folder_runs_as_it_is(tmp_path):
    files = {"team_a.py": LEDGER, "team_b.py": OLD_SNAKE, "prisoners_dilemma.py": REFEREE, "notes.py": "print 'hi'"}
    write(tmp_path, files | {"vague.py": MOVE("'collude'"), "typo.py": MOVE("'c' +"), "raises.py": MOVE("missing")})
    checked = {each["name"]: each for each in throwdown("check", tmp_path, "--json").json}
    assert {name: (each["problem"] or "").split(":")[0] for name, each in checked.items()} == {
        **{"team_a": "", "team_b": "", "vague": "invalid move", "typo": "SyntaxError", "raises": "NameError"}
    }
    assert [checked["team_a"][key] for key in ("format", "rules", "author")] == ["pltw", "pltw", "Ledger"]
    assert 100 <= checked["team_b"]["rounds"] <= 200
    assert "python2.py" not in checked["raises"]["problem"]


def test_a_folder_of_entrants_folders_is_named_after_them(tmp_path):
    files = {"ann/team_a.py": LEDGER, "ann/prisoners_dilemma.py": REFEREE, "bob/code/strat.py": SLOW_ANGER}
    write(tmp_path, files)
    assert {each.name: each.format for each in load_entries(str(tmp_path))} == {"ann": "pltw", "bob": "carykh"}


def test_a_carykh_answer_counts_by_its_word_or_its_truth(tmp_path):
    answers = "'defect', 'tell truth', 'Defect', '', None, 0.0, 2, np.True_, [], np.int8(0)"
    bot = write(tmp_path, {"bot.py": f"import numpy as np\nstrategy = lambda h, m: ([{answers}][h.shape[1]], m)"})
    assert played(load(bot))[0] == "BBCCBBCCBB"
    (checked,) = throwdown("check", bot, "--rounds", 5, "--json").json
    assert checked["rules"] == "carykh" and "'Defect' cooperates" in checked["warnings"][0]
    bare = write(tmp_path, {"bare.py": "def strategy(history, memory):\n    return 1"})
    assert "not (move, memory)" in play_match(load(bare), "defector", "carykh").faults[0]


def test_under_three_moves_its_own_rules_are_suggested(tmp_path):
    ran = throwdown("match", write(tmp_path, {"team.py": LEDGER}), "rock")
    assert ran.code == 2 and "--rules pltw" in ran.err


@pytest.mark.parametrize(
    "text",
    [
        "def decide(mine, theirs):\n    return 'D' if 'D' in theirs else 'C'",
        "def decide(mine, theirs):\n    if len(mine) > 3:\n        return 0\n    return 1",
        "def my_agent(history, state):\n    return history[-1], state",
        "def add(a, b):\n    return a + b",
    ],
)
def test_a_function_that_fits_no_format_is_not_taken_for_kaggles(tmp_path, text):
    with pytest.raises(InputError, match="not a bot in any known format"):
        load(write(tmp_path, {"bot.py": text}))
