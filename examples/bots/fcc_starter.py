"""freeCodeCamp's format. This bot expects the opponent to repeat its move of two rounds ago."""

BEATS = {"R": "P", "P": "S", "S": "R"}
history = []


def player(prev_play):
    if prev_play:
        history.append(prev_play)
    else:
        history.clear()
    return BEATS[history[-2]] if len(history) >= 2 else "R"
