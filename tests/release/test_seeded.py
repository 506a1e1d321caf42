"""The same seeds give what they gave in each release. Training is held to the second, which mended its advantages."""

import pytest

from tests.release import seeded


def recorded(kind):
    return [pytest.param(key, value, id=key) for key, value in seeded.RECORD.items() if key.startswith(f"{kind} ")]


@pytest.mark.parametrize(("key", "expected"), recorded("match"))
def test_matches(key, expected):
    assert seeded.play(key) == expected


@pytest.mark.parametrize(("key", "expected"), recorded("env"))
def test_trajectories(key, expected):
    found = seeded.play(key)
    assert found["rewards"] == expected["rewards"]
    assert found["observations"] == pytest.approx(expected["observations"], abs=0.01)


@pytest.mark.parametrize(("key", "expected"), recorded("run"))
def test_training(key, expected):
    assert seeded.play(key) == pytest.approx(expected, rel=1e-4)
