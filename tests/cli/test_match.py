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


def test_invalid_moves_and_sticks_counted_as_water_are_shown(tmp_path):
    (bot := tmp_path / "odd.py").write_text("def player(previous): return 'lizard'")
    shown = throwdown("match", bot, "rock", "--rules", "hundred", "--verbose").out
    assert "odd gave no valid move in 100 rounds" in shown
    assert shown.splitlines()[1].split()[:4] == ["1", "invalid", "<", "rock"]
    (spender := tmp_path / "spender.py").write_text("def make_move(rounds): return 'D'")
    arguments = "match", "rock", spender, "--rules", "dynamite:sticks=3", "-m", 10
    assert throwdown(*arguments, "--json").json["sticks_as_water"] == [0, 7]
    assert "counted as a waterbomb, in 7 rounds" in throwdown(*arguments).out


def test_where_both_can_gain_it_says_what_each_did():
    assert throwdown("match", "tit-for-tat", "defector", "--rules", "chicken", "-m", 10, "--seed", 1).out == (
        "tit-for-tat lost 91 (9.10 a round), and defector lost 89 (8.90 a round).\n"
        "Moves of tit-for-tat: swerve 1, straight 9\n"
        "Moves of defector: swerve 0, straight 10\n"
        "Rounds played: 10; seed 1\n"
    )
    counts = throwdown("match", "tit-for-tat", "defector", "--rules", "chicken", "-m", 10, "--json").json["move_counts"]
    assert counts == [{"swerve": 1, "straight": 9}, {"swerve": 0, "straight": 10}]
