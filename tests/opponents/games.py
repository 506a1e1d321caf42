"""Games from a file, of the smallest and largest sizes and with uneven stakes."""

from throwdown.game.rules import parse_rules

NAMES = [f"move{letter}" for letter in "abcdefghijklmnop"]
GAMES = {
    "two": parse_rules({"version": 1, "moves": ["high", "low"], "beats": {"high": {"low": 0.01}}}),
    "well": parse_rules("well:noise=0.1"),
    "sixteen": parse_rules(
        {
            "version": 1,
            "moves": NAMES,
            "beats": {
                name: {NAMES[index - 1]: 1 + 60 * index, NAMES[index - 3]: 2} for index, name in enumerate(NAMES)
            },
        }
    ),
}
