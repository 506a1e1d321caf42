"""The same seeds give what they gave in each release."""

import pytest

from tests.release import seeded


def recorded(kind):
    return [pytest.param(key, value, id=key) for key, value in seeded.RECORD.items() if key.startswith(f"{kind} ")]


@pytest.mark.parametrize(("key", "expected"), recorded("match"))
def test_matches(key, expected):
    assert seeded.play(key) == expected
