import pytest

from throwdown import InputError
from throwdown.game.rules import parse_rules
from throwdown.opponents.generated import family_shares
from throwdown.tournament import evaluate, play_match

FAMILIES = [(rules, family) for rules in ("classic", "dynamite-strict") for family in family_shares(parse_rules(rules))]


@pytest.mark.parametrize(("rules", "family"), FAMILIES)
def test_each_seed_gives_its_own_legal_bot_and_the_same_one_again(rules, family):
    def moves(seed):
        result = play_match(f"generated:{family}", "random", rules, seed=seed)
        assert result.faults == (None, None)
        return result.moves[0]

    assert len({moves(seed) for seed in range(25)}) > 12
    assert moves(3) == moves(3)


@pytest.mark.parametrize("player", ["generated:council", "generated:ensemble", "generated:blender"])
def test_the_adaptive_families_beat_a_fixed_move(player):
    assert evaluate(player, "rock", matches=30, seed=1, exploitability=False)[0].population_return.value > 300


def test_an_unknown_family_names_the_nearest():
    with pytest.raises(InputError, match='did you mean "drift"'):
        play_match("generated:drif", "rock")
