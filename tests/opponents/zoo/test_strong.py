import pytest

from throwdown.tournament import evaluate


@pytest.mark.parametrize(
    ("bot", "victim", "least"),
    [
        ("markov", "quincy", 900),
        ("history-match", "cycle:moves=RPSSPRRSPPS", 950),
        ("iocaine", "kris", 950),
        ("iocaine", "history-match", 700),
        ("ensemble", "abbey", 500),
        ("ensemble", "history-match", 700),
        ("bandit", "copycat", 600),
        ("regret-matching", "rock", 990),
    ],
)
def test_each_takes_what_its_idea_promises(bot, victim, least):
    assert evaluate(bot, victim, matches=3, seed=1, exploitability=False)[0].population_return.value > least
