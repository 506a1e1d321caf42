import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.agents.random_agents import random_agent
from tests.agents.test_agent_file import VERSION_2
from throwdown import InputError, Move
from throwdown.agents import AgentPlayer, load_agent
from throwdown.agents.run_folder import AGENT_FILE, CONFIG_FILE, checkpoint_folder
from throwdown.roster import resolve
from throwdown.tournament import play_match


@pytest.fixture
def seeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in (1, 2):
        run = Path(f"seeds/seed-{seed}")
        for steps, folder in (500, checkpoint_folder(run, 500)), (900, run):
            agent = random_agent()
            vars(agent).update(steps=steps, seed=seed)
            agent.save(folder / AGENT_FILE)
        (run / CONFIG_FILE).touch()


@pytest.mark.parametrize(
    ("name", "seed", "steps"),
    [("seeds/seed-2", 2, 900), (Path("seeds/seed-1"), 1, 900), ("seeds/seed-2@500", 2, 500)],
)
def test_load_agent_takes_a_players_name(seeds, name, seed, steps):
    agent = load_agent(name)
    assert (agent.seed, agent.steps) == (seed, steps)


def test_a_folder_of_seeds_at_a_checkpoint_is_each_seeds_checkpoint(seeds):
    players = resolve("seeds@500:max_loss=3", "classic")
    assert [(each.name, each.agent.seed, each.agent.steps, each.max_loss) for each in players] == [
        (f"seeds/seed-{seed}@500:max_loss=3", seed, 500, 3) for seed in (1, 2)
    ]
    shutil.rmtree("seeds/seed-2")
    assert load_agent("seeds@500").seed == 1


@pytest.mark.parametrize(
    ("name", "rules", "message"),
    [
        ("seeds", None, "2 agents; choose one: seeds/seed-1, seeds/seed-2"),
        ("seeds@500", None, "seeds/seed-1@500, seeds/seed-2@500"),
        ("seeds@600", None, "the nearest: 500"),
        ("seeds/seed-1", "dynamite", "trained with 3 moves"),
        ("champion:max_loss=off", None, "give max_loss to"),
        ("abbey", None, 'no agent "abbey"'),
        (".", None, "no agent"),
        (3, None, "text or a path"),
    ],
)
def test_a_name_that_is_not_one_agent_is_refused(seeds, name, rules, message):
    with pytest.raises(InputError, match=message):
        load_agent(name, rules)


def test_the_champion_answers_rock_with_paper_and_says_so_briefly():
    champion = load_agent("Champion")
    after = champion.policy(mine="RPSRPPPPPPPP", theirs="R" * 12)
    assert (after.mix.argmax(), after.forecast.argmax()) == (Move.PAPER, Move.ROCK)
    assert repr(after).splitlines()[2].split() == ["paper", f"{after.mix[1]:.3f}", f"{after.forecast[1]:.3f}"]
    assert len(repr(champion)) < 100
    assert load_agent("champion", "dynamite").rules.has_dynamite


@pytest.mark.parametrize("name", ["champion", VERSION_2])
@pytest.mark.parametrize("max_loss", [0.5, None])
def test_policy_is_what_it_plays_in_a_match(name, max_loss):
    asked = []

    class Asking(AgentPlayer):
        def choose(self):
            move, match = super().choose(), self.match
            answer = agent.policy(match.my_moves, match.their_moves, match.rules, max_loss)
            asked.append(np.array_equal([answer.mix, answer.forecast], [self.mix, self.expected]))
            return move

    agent = load_agent(name)
    play_match(lambda: Asking(agent, max_loss), "random", agent.rules.with_rounds(8), seed=1)
    assert asked == [True] * 8


def test_a_history_is_letters_names_or_moves():
    agent = random_agent()
    spellings = "RPs", "rock, Paper scissors", ["r", "paper", Move.SCISSORS], np.arange(3)
    assert len({agent.policy(mine, "RRR").mix.tobytes() for mine in spellings}) == 1
    assert not np.array_equal(agent.policy("RPS", "RRR").mix, agent.policy().mix)


@pytest.mark.parametrize(
    ("mine", "theirs", "message"),
    [
        ("RP", "R", "mine has 2 moves and theirs 1"),
        ("RX", "RR", "in mine: unknown move"),
        ([0], [5], "in theirs: 5 is not one of the moves"),
        (None, "", "mine is a list of moves"),
        ("DD", "RR", "2 sticks"),
        ("RRR", "RRR", "ends with round 3"),
    ],
)
def test_a_history_that_cannot_be_is_refused(mine, theirs, message):
    with pytest.raises(InputError, match=message):
        random_agent("dynamite:sticks=1,rounds=3").policy(mine, theirs)
