"""The dilemma's bots, against their published descriptions."""

import pytest

from throwdown.game import parse_rules
from throwdown.tournament import play_match

DEFECT_FIRST = {"moves": ["defect", "cooperate"], "payoffs": [[1, 5], [0, 3]]}
BOTH_ORDERS = pytest.mark.parametrize("rules", [parse_rules("dilemma"), parse_rules(DEFECT_FIRST)], ids=["cd", "dc"])


@BOTH_ORDERS
@pytest.mark.parametrize(
    ("bot", "plays"),
    [
        ("cooperator", "CCCCCCCCCCCCC"),
        ("defector", "DDDDDDDDDDDDD"),
        ("tit-for-tat", "CCDCDDCCCCCCC"),
        ("generous-tit-for-tat:generosity=0", "CCDCDDCCCCCCC"),
        ("generous-tit-for-tat:generosity=1", "CCCCCCCCCCCCC"),
        ("tit-for-two-tats", "CCCCCDCCCCCCC"),
        ("grudger", "CCDDDDDDDDDDD"),
        ("win-stay-lose-shift", "CCDDCDDDDDDDD"),
        ("gradual", "CCDCCDDDCCCCC"),
    ],
)
def test_moves(bot, plays, rules):
    result = play_match(bot, "cycle:moves=CDCDDCCCCCCCC", rules.with_rounds(13), seed=1)
    assert rules.game.spell_moves(result.moves[0]) == plays


@BOTH_ORDERS
@pytest.mark.parametrize(("opponent", "factor"), [("cooperator", 3), ("random", 2), ("win-stay-lose-shift", 2)])
def test_the_extortioner_takes_its_multiple_from_anyone(opponent, factor, rules):
    result = play_match(f"extortioner:factor={factor}", opponent, rules.with_rounds(200_000), seed=1)
    mine, theirs = (score / result.rounds - 1 for score in result.score)
    assert theirs > 0.3
    assert mine == pytest.approx(factor * theirs, abs=0.05)
