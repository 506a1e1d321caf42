import pytest

from tests.opponents.games import GAMES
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


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("family", family_shares(GAMES["well"]))
def test_every_family_plays_games_from_a_file(family, game):
    rules = GAMES[game].with_rounds(1100)
    results = [play_match(f"generated:{family}", "random", rules, seed=seed) for seed in (*range(12), 0)]
    assert {result.faults for result in results} == {(None, None)}
    assert len({result.moves[0] for result in results}) > 3
    assert results[0] == results[-1]


@pytest.mark.parametrize("player", ["generated:council", "generated:ensemble", "generated:blender"])
def test_the_adaptive_families_beat_a_cycle_of_five_moves(player):
    scores = [play_match(player, "cycle:moves=RRLOOP", "lizard-spock", seed=seed).score for seed in range(30)]
    assert sum(mine - theirs for mine, theirs in scores) / 30 > 300


@pytest.mark.parametrize("rules", ["classic", "lizard-spock"])
def test_a_seed_pins_the_bot(rules):
    def moves(player):
        return {play_match(player, "random", rules, seed=seed).moves[0] for seed in range(4)}

    # Some bots have no noise, and such a cycle plays the same moves in every match.
    pinned = [moves(f"generated:cycle:seed={seed}") for seed in range(12)]
    assert len({played.pop() for played in pinned if len(played) == 1}) > 2
    assert len(moves("generated:cycle")) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drift:seed=-1", "must be from 0"),
        ("drift:seed=x", "whole number"),
        ("drift:sed=1", 'mean "seed"'),
        ("seed=3", "names no family"),
    ],
)
def test_a_bad_pin_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        play_match(f"generated:{text}", "rock")


@pytest.mark.parametrize("player", ["generated:council", "generated:ensemble", "generated:blender"])
def test_the_adaptive_families_beat_a_fixed_move(player):
    assert evaluate(player, "rock", matches=30, seed=1, exploitability=False)[0].population_return.value > 300


def test_an_unknown_family_names_the_nearest():
    with pytest.raises(InputError, match='did you mean "drift"'):
        play_match("generated:drif", "rock")
