"""Random games, for property tests."""

from itertools import combinations

from hypothesis import strategies as st


@st.composite
def descriptions(draw, most_moves=25):
    names = [f"m{number}" for number in range(draw(st.integers(2, most_moves)))]
    beats = {name: {} for name in names}
    for first, second in combinations(names, 2):
        points = draw(st.sampled_from([-3, -1, -1, -0.25, 0, 0.25, 1, 1, 2, 10]))
        if points:
            winner, loser = (first, second) if points > 0 else (second, first)
            beats[winner][loser] = abs(points)
    return {"moves": names, "beats": beats}
