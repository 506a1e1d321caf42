"""A player gives the same matches for as long as it keeps its version, since a resume keeps those that are stored."""

import pytest

from tests.release import seeded


@pytest.mark.parametrize("key", [key for key in seeded.PINS if key == seeded.current_key(key)])
def test_matches(key):
    assert seeded.play(key) == seeded.PINS[key], "its play has changed, so raise its version"
