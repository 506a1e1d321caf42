"""`throwdown export`."""

import re
import runpy
import sys

import pytest

from tests.cli.running import throwdown
from throwdown.formats import load_entries
from throwdown.formats.entries import isolation
from throwdown.formats.export import writing
from throwdown.support.extras import install_command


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
        ("champion --format js", "dynamite-strict"),
        ("champion --format html", "classic"),
        ("three.safetensors --format js", "classic"),
        ("three.safetensors --format library", "hundred"),
        ("three.safetensors --format ruby --native", "classic"),
        ("three.safetensors --format onnx", "classic"),
        ("five.safetensors --format softwire", "dynamite-strict"),
        ("five.safetensors --format player", "dynamite:target=30,sticks=5"),
    ],
)
def test_it_takes_the_contests_rules_unless_told_otherwise(arguments, rules, folder):
    ran = throwdown("export", *arguments.split(), "-o", "out/entry")
    assert ran.code == 0 and ran.out.endswith(f"for the rules {rules}\n")
    assert "It played a trial match" in ran.err
    assert "library" in arguments or rules.encode() in (folder / "out/entry").read_bytes()


def test_force_replaces_a_file_with_the_same_bytes_each_time(folder):
    for file in ("mine.py", "other.py"):
        assert throwdown("export", "champion:max_loss=20", "--format", "fcc", "-o", file, "--force").code == 0
    assert (folder / "mine.py").read_bytes() == (folder / "other.py").read_bytes()
    assert runpy.run_path("mine.py")["packed_agent"]().settings.max_loss == 20


def test_an_export_that_cannot_play_is_written_only_with_no_trial(folder, monkeypatch):
    monkeypatch.setattr(writing, "python_source", lambda *_, **__: "def player(previous):\n    return 1 / 0\n")
    ran = throwdown("export", "three.safetensors", "--format", "fcc", "-o", "entry.py")
    assert ran.code == 2 and "failed its trial" in ran.err and "ZeroDivisionError" in ran.err
    assert "--no-trial" in ran.err and not (folder / "entry.py").exists()
    ran = throwdown("export", "three.safetensors", "--format", "fcc", "-o", "entry.py", "--no-trial")
    assert (ran.code, ran.err) == (0, "") and (folder / "entry.py").exists()


def test_under_a_memory_limit_it_advises_only_its_own_options(folder, monkeypatch):
    monkeypatch.setattr(writing, "python_source", lambda *_, **__: "def player(previous):\n    raise MemoryError\n")
    monkeypatch.setattr("resource.getrlimit", lambda kind: (10**9, 10**9))
    monkeypatch.setattr("resource.setrlimit", lambda kind, limits: None)
    ran = throwdown("export", "three.safetensors", "--format", "fcc", "-o", "entry.py")
    assert (ran.code, "raise ulimit -v" in ran.err, re.findall(r"--[\w-]+", ran.err)) == (2, True, ["--no-trial"])


@pytest.mark.parametrize(("format", "note"), [("fcc", "It played a trial match"), ("ruby", "It was not tried")])
def test_it_exports_where_entries_cannot_be_isolated(format, note, folder, monkeypatch):
    monkeypatch.setattr(isolation, "is_available", lambda: False)
    ran = throwdown("export", "three.safetensors", "--format", format, "-o", "entry")
    assert ran.code == 0 and note in ran.err and (folder / "entry").exists()


def test_it_passes_on_what_the_contest_would_refuse(folder):
    ran = throwdown("export", "three.safetensors", "--format", "c", "--name", "B" * 21, "-o", "entry.c")
    assert ran.code == 0 and "About.com took names of up to 20 characters" in ran.err


@pytest.mark.parametrize("native", [[], ["--native"]])
def test_ruby_does_not_take_a_name_for_its_files_encoding(native, folder):
    ran = throwdown("export", "three.safetensors", "--format", "ruby", *native, "--name", "VibeCoding", "-o", "entry")
    assert ran.code == 0 and "It played a trial match" in ran.err


def test_a_name_is_not_taken_for_the_author(folder):
    throwdown("export", "three.safetensors", "--format", "fcc", "--name", "Author", "-o", "entry.py", "--no-trial")
    assert [entrant.author for entrant in load_entries("entry.py")] == [""]


def test_it_is_written_untried_where_its_language_is_missing(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    ran = throwdown("export", "three.safetensors", "--format", "ruby", "-o", "entry.rb")
    assert ran.code == 0 and "not tried, because it needs ruby" in ran.err and (folder / "entry.rb").exists()


@pytest.mark.parametrize(
    ("module", "format", "extra"),
    [("ziglang", "js", "native"), ("ziglang", "ruby --native", "native"), ("onnxruntime", "onnx", "onnx")],
)
def test_without_an_extra_it_says_what_to_install(module, format, extra, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    ran = throwdown("export", "three.safetensors", "--format", *format.split(), "-o", "entry")
    assert ran.code == 2 and install_command(extra) in ran.err
    assert throwdown("export", "three.safetensors", "--format", "fcc", "-o", "entry").code == 0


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
        (["champion", "--format", "c", "--name", 'x"; int y = "'], "cannot name a bot in the c format"),
        (["champion", "--format", "fcc", "--name", "Bot\n"], "cannot name"),
        (["champion", "--format", "fcc", "--name", ""], "cannot name"),
        (["champion", "--format", "fcc", "--name", "B" * 61], "60 at most"),
        (["champion", "--format", "ruby", "--name", "bot"], "a capital letter"),
        (["champion", "--format", "ruby", "--name", "String"], "reserved"),
        (["champion", "--format", "ruby", "--native", "--name", "Fiddle"], "reserved"),
        (["champion", "--format", "softwire", "--name", "make_move"], "reserved"),
        (["champion", "--format", "fcc", "--native"], "has no --native form"),
        (["champion", "--format", "js", "--target", "linux"], "--target is only for"),
        (["champion", "--format", "ruby", "--target", "linux"], "--target is only for"),
        (["champion", "--format", "library", "--target", "widows"], 'did you mean "windows"'),
        (["champion", "--format", "js", "--author", "Me"], "--author is only for"),
        (["champion", "--format", "library", "--author", "a\nb"], "one line"),
        (["champion", "--format", "onnx"], "reads the bank of predictors"),
        (["three.safetensors", "--format", "fcc", "--rules", "well"], "only rock-paper-scissors, not the game well"),
        (["champion", "--format", "player", "--name", "class"], "reserved"),
        (["champion", "--format", "player", "--name", "Player"], 'needs the name "Player"'),
    ],
)
def test_bad_input_changes_nothing(arguments, message, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = throwdown("export", "-o", "entry.py", *arguments)
    assert ran.code == 2 and message in " ".join(ran.err.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
