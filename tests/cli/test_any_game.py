import pytest

from tests.cli.running import throwdown
from tests.game.test_game_files import WELL

BRIEF = "observation=moves", "steps=512", "ppo.matches=16", "evaluation={every: 0, final_matches: 0}"


@pytest.mark.parametrize("rules", ["lizard-spock", "mine.yaml", "large.yaml:noise=0.2"])
def test_quick_trains_in_any_game_and_its_agent_outlives_the_file(tmp_path, monkeypatch, rules):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(WELL)
    beats = {f"m{number}": f"m{(number + 1) % 16}" for number in range(16)}
    (tmp_path / "large.yaml").write_text(f"moves: {list(beats)}\nbeats: {beats}")
    trained = throwdown("train", "quick", "--out", "run", *(f"--set={each}" for each in (f"rules={rules}", *BRIEF)))
    assert (trained.code, "Leaving out" in trained.err) == (0, True), trained.err
    (scores,) = throwdown("evaluate", "run", "--rules", rules, "-m", 20, "--matches", 1, "--workers", 1, "--json").json
    assert {"random", "markov", "equilibrium"} <= set(scores["opponents"])

    for file in tmp_path.glob("*.yaml"):
        file.unlink()
    assert throwdown("train", "run", "--resume", "--set", "steps=1024").code == 0
    refused = throwdown("match", "run", "random", "--rules=dynamite")
    assert (refused.code, "was trained with" in refused.err) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("match", "iocaine", "random", "--rules", "weighted"),
        ("match", "roshambo:greenberg", "random", "--rules", "weighted"),
        ("match", "examples/bots/fcc_starter.py", "random", "--rules", "lizard-spock"),
    ],
)
def test_what_is_tied_to_three_moves_says_so_in_one_line(arguments):
    refused = throwdown(*arguments)
    assert (refused.code, " only " in refused.err, refused.err.count("\n")) == (2, True, 1), refused.err
