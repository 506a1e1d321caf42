"""The same seeds give what they gave in the first release."""

import json

import pytest

from tests.release import seeded
from throwdown.training.ppo.rollout import Rollout

RECORD = json.loads((seeded.FIXTURES / "seeded.json").read_text())


def recorded(kind):
    return [pytest.param(key.split()[1:], value, id=key) for key, value in RECORD.items() if key.startswith(f"{kind} ")]


@pytest.mark.parametrize(("names", "expected"), recorded("match"))
def test_matches(names, expected):
    assert seeded.matches(*names) == expected


@pytest.mark.parametrize(("names", "expected"), recorded("env"))
def test_trajectories(names, expected):
    found = seeded.TRAJECTORIES[names[0]](*names[1:])
    assert found["rewards"] == expected["rewards"]
    assert found["observations"] == pytest.approx(expected["observations"], abs=0.01)


@pytest.mark.parametrize(("names", "expected"), recorded("run"))
def test_training(names, expected, monkeypatch):
    estimate = Rollout.estimate_advantages

    def as_released(rollout, *arguments):
        """The release gave a match that was cut short no value to come, which was a fault."""
        rollout.cut_values.fill(0)
        estimate(rollout, *arguments)

    monkeypatch.setattr(Rollout, "estimate_advantages", as_released)
    assert seeded.RUNS[names[0]](names[1]) == pytest.approx(expected, rel=1e-4)
