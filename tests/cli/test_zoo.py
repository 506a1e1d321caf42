from tests.cli.running import throwdown
from throwdown.opponents.zoo import bot_names


def test_the_table_has_a_line_for_every_bot():
    lines = {line.split()[0]: line for line in throwdown("zoo").out.splitlines()[2:]}
    assert sorted(lines) == sorted(bot_names())
    assert "fcc" in lines["abbey"]
    assert "(n=5)" in lines["ngram"]


def test_json_gives_sources_rules_and_parameters():
    bots = {bot["name"]: bot for bot in throwdown("zoo", "--json").json}
    assert (bots["kris"]["group"], bots["kris"]["source"]) == ("fcc", "freeCodeCamp")
    assert bots["pacer"]["rules"] == ["dynamite", "dynamite-strict"]
    assert bots["ngram"]["parameters"]["n"]["default"] == 5


def test_rules_narrow_the_list():
    classic, dynamite = (
        {bot["name"] for bot in throwdown("zoo", "--json", "--rules", rules).json} for rules in ("classic", "dynamite")
    )
    assert "abbey" in classic & dynamite
    assert "pacer" in dynamite - classic


def test_a_game_from_a_file_lists_the_general_bots():
    bots = {bot["name"]: bot for bot in throwdown("zoo", "--json", "--rules", "well").json}
    assert "lizard-spock" in bots["markov"]["rules"]
    assert "iocaine" not in bots


def test_unknown_rules_name_the_nearest():
    ran = throwdown("zoo", "--rules", "dinamite")
    assert (ran.code, ran.out) == (2, "")
    assert 'did you mean "dynamite"' in ran.err
