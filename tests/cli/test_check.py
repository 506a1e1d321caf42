import pytest

from tests.cli.running import throwdown
from tests.formats.bots import EXAMPLES, PAPER, needs, write


@needs("ruby", "node", "gcc", "mcs")
def test_every_starter_bot_can_play():
    checkups = throwdown("check", EXAMPLES, "--json").json
    assert {each["format"] for each in checkups} == {"player", "fcc", "kaggle", "rpscontest", "ruby", "c", "softwire"}
    assert {(each["ok"], bool(each["plays"]), *each["warnings"]) for each in checkups} == {(True, True)}


def test_each_problem_is_reported_and_is_not_bad_input(tmp_path):
    files = {
        "good.py": "__author__ = 'The [bold]tests\x1b'\n" + 3 * PAPER,
        "fussy.py": "def player(prev): return {'': 'R', 'R': 'P', 'P': 'S'}[prev]",
        "notes.py": "x = 1",
    }
    write(tmp_path, files)
    ran = throwdown("check", *(tmp_path / name for name in files))
    assert ran.code == 0
    assert "The [bold]tests\\x1b" in ran.out
    assert "fussy fails in round 6 under classic rules:\n    KeyError: 'S'" in ran.out
    assert "it is not a bot in any known format" in ran.out
    assert ran.out.endswith("1 of 3 can play.\n")


def test_an_entry_is_tried_under_its_own_contests_rules_unless_others_are_named(tmp_path):
    bot = write(tmp_path, {"bot.py": "def make_move(rounds): return 'D'"})
    (own,), (classic,) = (
        throwdown("check", bot, "-m", 5, "--json", *rules).json for rules in ([], ["--rules", "classic"])
    )
    assert (own["rules"], own["problem"]) == ("dynamite-strict", None)
    assert "dynamite, which these rules do not have" in classic["problem"]


def test_built_in_players_can_be_checked_and_unknown_ones_are_bad_input():
    assert throwdown("check", "rock", "--json").json[0]["format"] == "zoo"
    assert throwdown("check", "no/such/bot.py").code == 2


@pytest.mark.parametrize("flags", [[], ["--in-process"]])
def test_it_says_what_it_plays_and_finds_a_fault_late_in_the_match(tmp_path, flags):
    files = {
        "a.py": "def agent(obs, conf): return 1\ndef fallback(): return 2",
        "b.py": "def agent(obs, conf): return 1\ndef helper(a, b, c): pass\nagent.x = 'lastOpponentAction'",
        "c.py": "def late(obs, conf): return 1 // (obs.step < 900)",
    }
    write(tmp_path, files)
    checkups = throwdown("check", tmp_path, "--json", *flags).json
    assert [(each["plays"], each["rounds"], each["ok"]) for each in checkups] == [
        ("fallback", 999, True),
        ("helper", 0, False),
        ("late", 900, False),
    ]
    assert " fallback " in throwdown("check", tmp_path / "a.py", *flags).out


def test_a_slow_entry_is_let_off_the_rest_of_its_match(tmp_path, monkeypatch):
    monkeypatch.setattr("throwdown.formats.entries.checking.CHECK_SECONDS", 0)
    assert "20 ok so far" in " ".join(throwdown("check", write(tmp_path, {"bot.py": PAPER})).out.split())


@needs("gcc")
@pytest.mark.parametrize(
    ("name", "source", "warning"),
    [
        ("a.py", "import numpy\ndef agent(obs, conf): return numpy.int64(1) if obs.step == 5 else 1", "NumPy integers"),
        ("a.py", "def agent(*obs): return obs[0].step % 3", "Kaggle would give it 0 arguments"),
        (
            "a.py",
            "output = input or 'R'\nfrom os import times\nt = times()[0]\nwhile times()[0] == t: 0",
            "5 CPU",
        ),
        ("a.py", "def player(prev): return prev or None", "no move in 1 of 10 rounds"),
        ("a.py", "from abc import ABC\nclass Bot(ABC):\n def make_move(self, state): return 'R'", "the class ABC"),
        (
            "a.c",
            'char GetMove(char *m) { return 82; }\nchar *GetBotName() { return "' + "x" * 21 + '"; }',
            "up to 20",
        ),
    ],
)
def test_it_warns_of_what_the_entrys_own_contest_would_refuse(tmp_path, name, source, warning):
    ran = throwdown("check", write(tmp_path, {name: source}), "-m", 10)
    assert warning in ran.out.partition("Warning: ")[2]
    assert ran.out.endswith("1 of 1 can play.\n")
