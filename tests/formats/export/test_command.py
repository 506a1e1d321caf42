"""`throwdown export`."""

import runpy

import pytest

from tests.cli.running import throwdown


@pytest.fixture
def folder(tmp_path, monkeypatch, untrained):
    monkeypatch.chdir(tmp_path)
    untrained("dynamite:target=30,sticks=5").agent.save("five.safetensors")
    untrained().agent.save("three.safetensors")
    (tmp_path / "mine.py").write_text("def player(previous):\n    return 'R'\n")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "rules"),
    [
        ("champion --format fcc", "classic"),
        ("champion --format Kaggle", "kaggle"),
        ("champion --format c", "hundred"),
        ("champion --format ruby --rules classic:rounds=50", "classic:rounds=50"),
        ("five.safetensors --format softwire", "dynamite-strict"),
        ("five.safetensors --format player", "dynamite:target=30,sticks=5"),
    ],
)
def test_it_takes_the_contests_rules_unless_told_otherwise(arguments, rules, folder):
    ran = throwdown("export", *arguments.split(), "-o", "out/entry")
    assert ran.code == 0 and ran.out.endswith(f"for the rules {rules}\n")
    assert rules in (folder / "out/entry").read_text()[:300]


def test_force_replaces_a_file_with_the_same_bytes_each_time(folder):
    for file in ("mine.py", "other.py"):
        assert throwdown("export", "champion:max_loss=20", "--format", "fcc", "-o", file, "--force").code == 0
    assert (folder / "mine.py").read_bytes() == (folder / "other.py").read_bytes()
    assert runpy.run_path("mine.py")["unpacked_settings"]().max_loss == 20


@pytest.mark.parametrize("name", ["AgentSettings", "Contestant", "guard", "MatchState"])
def test_the_class_may_be_named_like_a_part_of_the_agent(name, folder):
    rules = ["--rules", "dynamite:target=30,sticks=5"]
    assert (
        throwdown("export", "five.safetensors", "--format", "softwire", "-o", "a.py", "--name", name, *rules).code == 0
    )
    assert runpy.run_path("a.py")[name]().make_move({"rounds": [{"p1": "R", "p2": "D"}]}) in "RPSDW"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kris", "--format", "fcc"], '"kris" is not a trained agent'),
        (["mine.py", "--format", "kaggle"], "is not a trained agent"),
        (["fcc", "--format", "fcc"], "stands for 4 players"),
        (["champion", "--format", "kagle"], 'did you mean "kaggle"'),
        (["champion", "--format", "rpscontest"], "fcc, kaggle, softwire, player, ruby, c"),
        (["five.safetensors", "--format", "fcc"], "use --format softwire|player"),
        (["three.safetensors", "--format", "softwire"], "plays 3; use --format fcc|"),
        (["five.safetensors", "--format", "c", "--rules", "dynamite"], "the c format has 3 moves"),
        (["three.safetensors", "--format", "player", "--rules", "dynamite"], "was trained with 3 moves"),
        (["champion", "--format", "fcc", "-o", "mine.py"], "add --force"),
        (["champion", "--format", "fcc", "-o", ".", "--force"], "not a plain file"),
        (["champion", "--format", "fcc", "-o", "mine.py/x.py"], "cannot write"),
        (["champion", "--format", "c", "--name", 'x"; int y = "'], "cannot name a c bot"),
        (["champion", "--format", "fcc", "--name", "Bot\n"], "cannot name"),
        (["champion", "--format", "fcc", "--name", ""], "cannot name"),
        (["champion", "--format", "fcc", "--name", "B" * 61], "60 at most"),
        (["champion", "--format", "ruby", "--name", "bot"], "a capital letter"),
        (["champion", "--format", "ruby", "--name", "String"], "reserved"),
        (["champion", "--format", "player", "--name", "class"], "reserved"),
        (["champion", "--format", "player", "--name", "Player"], 'needs the name "Player"'),
    ],
)
def test_bad_input_changes_nothing(arguments, message, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = throwdown("export", "-o", "entry.py", *arguments)
    assert ran.code == 2 and message in " ".join(ran.err.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
