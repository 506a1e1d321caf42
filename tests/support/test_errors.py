import pytest

from throwdown import InputError
from throwdown.game import parse_rules
from throwdown.support.errors import unknown


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        (
            "ipd",
            "the choices are classic, hundred, kaggle, dynamite, dynamite-strict, battle, .*, well",
        ),
        ("classic:ranking=elo", "the choices are league, score, rounds"),
        ("dynamit", 'did you mean "dynamite"'),
        ("classic:nosie=0.1", 'did you mean "noise"'),
    ],
)
def test_only_a_close_name_is_suggested(spec, hint):
    with pytest.raises(InputError, match=hint):
        parse_rules(spec)


def test_a_long_list_of_choices_is_cut():
    assert str(unknown("file", "x", map(str, range(1000)))).endswith("58, 59 and 940 more")
