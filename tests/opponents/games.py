"""Games from a file, of the smallest and largest sizes and with uneven stakes, and some in which both can gain."""

from throwdown.game.rules import parse_rules

NAMES = [f"move{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
GAMES = {
    "two": parse_rules({"version": 1, "moves": ["high", "low"], "beats": {"high": {"low": 0.01}}}),
    "dilemma": parse_rules({"moves": ["confess", "silent"], "payoffs": [[-2, 0], [-3, -1]], "end_chance": 0.001}),
    "chicken": parse_rules("chicken:noise=0.1"),
    "well": parse_rules("well:noise=0.1"),
    "largest": parse_rules(
        {
            "version": 1,
            "moves": NAMES,
            "beats": {
                name: {NAMES[index - 1]: 1 + 40 * index, NAMES[index - 3]: 2} for index, name in enumerate(NAMES)
            },
        }
    ),
}
