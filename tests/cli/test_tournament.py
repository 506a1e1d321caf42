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
    assert "2 stored, 4 to play" in ran.err
    assert ran.out.split()[:3] == ["#", "Player", "Score"]


def test_resuming_takes_the_stored_rules_whatever_became_of_the_game_file(tmp_path):
    game, text = tmp_path / "game.yaml", "moves: [a, b, c]\nbeats: {a: {b: 2}, b: c, c: a}"
    game.write_text(text)
    arguments = "tournament", "always:move=a", "always:move=b", "--out", tmp_path / "out", "--resume", "--json"
    throwdown(*arguments, "--rules", game, "-m", 4, "--matches", 1)
    game.write_text(text.replace("2", "3"))
    assert "other moves or payoffs; leave --rules" in throwdown(*arguments, "--rules", game, "-m", 4).err
    game.unlink()
    assert [match["score"] for match in throwdown(*arguments, "--matches", 2).json["matches"]] == [[8, 0]] * 2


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


def test_the_tables_count_invalid_moves_and_hold_no_control_characters(tmp_path):
    (tmp_path / "odd.py").write_text("def player(previous): return 'lizard'")
    (tmp_path / "\x1b[2J.py").write_text("def player(previous): raise ValueError('\\x1b]0;x\\x07\\x9b\\u202e')")
    arguments = "tournament", "rock", tmp_path, "--rules", "hundred", "--matches", 2, "--out", tmp_path / "out"
    for flags in ([], ["--resume"]):
        assert "odd gave no valid move in 200 rounds" in throwdown(*arguments, *flags).out
    tables = {path.stem: path.read_text() for path in (tmp_path / "out").glob("*.csv")}
    assert all(line.isprintable() for table in tables.values() for line in table.split("\n"))
    assert "ValueError: \\x1b]0;x\\x07" in tables["matches"]
    counts = {row["player"]: row["invalid_moves"] for row in csv.DictReader(tables["standings"].splitlines())}
    assert counts == {"rock": "0", "odd": "200", "\\x1b[2J": "0"}


def test_forfeits_are_replayed_only_when_resuming():
    assert "needs --resume" in throwdown("tournament", "rock", "paper", "--replay-forfeits").err
