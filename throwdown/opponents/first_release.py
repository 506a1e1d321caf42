"""What stands for version 1 in the fingerprints of the first release's bots.

That release hashed each bot's source, and the results that it stored hold those hashes. Never change this table.
"""

_BOTS_BY_HASH = {
    "045a462e629f16bb69f8": "rock paper scissors queue quincy cycle",
    "0809c328620a55b0ea48": "bias-breaker bias-flipper bias-inverter mrugesh majority",
    "d6c4540ba1f42d05f226": "random biased no-repeat streaky second-guess",
    "b46f43f855693bf8ba7d": "irrflug mean step-ahead kris copycat game-theory game-theory-defence",
    "9b7f5c3ba9485cc4ae52": "abbey ngram",
    "169f36fba28626de155b": "dynamite-on-draw guesstimater",
    "017ac02c42792da3357f": "equilibrium pacer water-trap",
    "5440632382ed9bbb942b": "lookahead",
    "e5903d16f89f03f7d4ee": "markov history-match iocaine ensemble",
    "97fa1a283856fd15b9f4": "bandit regret-matching",
    "c0e05994ab6e57fff5df": "switcher",
}
FIRST_STAMPS = {name: stamp for stamp, names in _BOTS_BY_HASH.items() for name in names.split()}
