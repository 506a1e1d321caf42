from tests.cli.running import throwdown
from tests.formats.bots import EXAMPLES, PAPER, needs, write


@needs("ruby", "node", "gcc", "mcs")
def test_every_starter_bot_can_play():
    checkups = throwdown("check", EXAMPLES, "--json").json
    assert {each["format"] for each in checkups} == {"player", "fcc", "kaggle", "rpscontest", "ruby", "c", "softwire"}
    assert {(each["ok"], bool(each["plays"]), *each["warnings"]) for each in checkups} == {(True, True)}


def test_each_problem_is_reported_and_is_not_bad_input(tmp_path):
    files = {
        "good.py": "__author__ = 'The [bold]tests\x1b'\n" + PAPER,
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
