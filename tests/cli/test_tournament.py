import csv

from tests.cli.running import throwdown

HOSTILE_NAMES = ["<script>alert(1)<script>", "=1+1", "[red]x", "\x1b[2Jclear"]


def test_json_has_the_standings_and_every_match():
    results = throwdown("tournament", "rock", "paper", "kris", "-m", 10, "--matches", 2, "--json").json
    assert [(each["player"], each["points"]) for each in results["standings"]] == [
        ("kris", 12),
        ("paper", 6),
        ("rock", 0),
    ]
    assert [match["rounds"] for match in results["matches"]] == [10] * 6


def test_resuming_says_what_is_left(tmp_path):
    throwdown("tournament", "rock", "paper", "--out", tmp_path, "--matches", 2)
    ran = throwdown("tournament", "rock", "paper", "kris", "--out", tmp_path, "--resume", "--rank-by", "score")
    assert "2 matches are stored, 4 are to play" in ran.err
    assert ran.out.split()[:3] == ["#", "Player", "Score"]


def test_names_stay_text_in_the_terminal_and_the_csv_and_namesakes_are_kept(tmp_path):
    (folder := tmp_path / "entries").mkdir()
    for name in [*HOSTILE_NAMES, "rock"]:
        (folder / f"{name}.py").write_text("def player(previous): return 'P'")
    ran = throwdown("tournament", "rock", folder, "-m", 5, "--matches", 1, "--in-process", "--out", tmp_path / "out")
    for name in [*HOSTILE_NAMES[:3], "\\x1b[2Jclear", "rock (rock.py)"]:
        assert f" {name} " in ran.out
    assert "\x1b" not in ran.out
    for table in ("standings", "cross_table", "matches"):
        with (tmp_path / "out" / f"{table}.csv").open(newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {"'=1+1", "[red]x", HOSTILE_NAMES[0], "rock", "rock (rock.py)"} <= cells
        assert "=1+1" not in cells
