from tests.cli.running import throwdown


def test_a_known_match():
    assert "paper 334, queue 666: queue wins" in throwdown("match", "paper", "queue").out
    assert throwdown("match", "abbey", "quincy", "--json").json["wins"] == [599, 0]


def test_a_draw_with_unequal_scores_is_explained():
    assert "lead of 20" in throwdown("match", "rock", "paper", "--rules", "kaggle", "-m", 5).out
    assert "neither reached 1000" in throwdown("match", "rock", "paper", "--rules", "dynamite", "-m", 5).out


def test_verbose_shows_each_round_and_leaves_json_alone():
    arguments = "match", "rock", "queue", "--rules", "dynamite", "-m", 2, "--verbose"
    rounds = [" ".join(line.split()) for line in throwdown(*arguments).out.splitlines()[1:3]]
    assert rounds == ["1 rock = rock 0 to 0, pot 2", "2 rock > scissors 2 to 0"]
    assert throwdown(*arguments, "--json").json["score"] == [2, 0]


def test_a_forfeit_is_a_result(tmp_path):
    (tmp_path / "bad.py").write_text("def player(previous):\n    raise ValueError('\\x1b[2Joops')\n")
    ran = throwdown("match", tmp_path / "bad.py", "rock")
    assert ran.code == 0
    assert "bad forfeits in round 1" in ran.out
    assert "oops" in ran.out
    assert "\x1b" not in ran.out
