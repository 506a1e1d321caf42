// Which of the person's habits the agent has been living on.
//
// The agent has no list of habits. These are read from the match, and one is named only if the person keeps it
// far more often than chance would, the agent expected it, and the agent is ahead in the rounds where it applied.
// Where both sides can gain, nobody wins a round, and that last test is left out.

const MOST_HABITS = 3;
const FEWEST_OCCASIONS = 6;
/** In standard deviations. Dozens of habits are tried after every round, so the bar is high. */
const SURPRISE_NEEDED = 3.3;

/** Each has `text`, and `predicts(last, before)`: the moves that keep the habit, given the last two rounds, or null. */
function possibleHabits(rules) {
  const { names, payoffs } = rules.game;
  const moves = [...names.keys()];
  const beating = (beaten) => moves.filter((move) => payoffs[move][beaten] > 0);
  const beatenBy = (winner) => moves.filter((move) => payoffs[winner][move] > 0);
  const change = (last) => moves.filter((move) => move !== last.yours);
  // Several wordings may fit the same throws. The first is then used, so those that people use come first.
  const replies = [
    ["you repeat your last move", (last) => [last.yours]],
    ["you copy its last move", (last) => [last.its]],
    rules.is_zero_sum && ["you throw what would have won", (last) => beating(last.its)],
    ["you change your move", change],
    rules.is_zero_sum && ["you throw what beats your own last move", (last) => beating(last.yours)],
    rules.is_zero_sum && ["you throw what your own last move beats", (last) => beatenBy(last.yours)],
    rules.is_zero_sum && ["you throw what loses to its last move", (last) => beatenBy(last.its)],
  ].filter(Boolean);
  const outcomes = rules.is_zero_sum ? [["After a win", 1], ["After a loss", -1], ["After a draw", 0]] : [];
  const habit = (text, applies, predicts) => ({
    text: `${text[0].toUpperCase()}${text.slice(1)}.`,
    predicts: (last, before) => (last && applies(last, before) ? predicts(last) : null),
  });
  const twice = (last, before) => before?.yours === last.yours;
  return [
    ...moves.map((move) => ({ text: `You favour ${names[move]}.`, predicts: () => [move], isFavourite: true })),
    ...replies.map(([reply, predicts]) => habit(reply, () => true, predicts)),
    ...outcomes.flatMap(([when, outcome]) => [
      ...replies.map(([reply, predicts]) => habit(`${when}, ${reply}`, (last) => last.outcome === outcome, predicts)),
      ...moves.map((move) => habit(`${when}, you throw ${names[move]}`, (last) => last.outcome === outcome, () => [move])),
    ]),
    habit("you avoid the same move three times running", twice, change),
    ...(rules.is_zero_sum ? [] : moves).flatMap((its) => moves.map((move) =>
      habit(`after its ${names[its]}, you throw ${names[move]}`, (last) => last.its === its, () => [move]))),
    ...moves.flatMap((first) => moves.map((move) =>
      habit(`after ${names[first]}, you throw ${names[move]}`, (last) => last.yours === first, () => [move]))),
  ];
}

/** How a habit fares in the rounds that no stronger one has explained. `usual` is the chance of each move without it. */
function weighHabit(habit, rounds, explained, usual) {
  const tally = { occasions: [], kept: 0, chance: 0, variance: 0, expected: 0, gain: 0 };
  rounds.forEach((round, index) => {
    const predicted = explained.has(index) ? null : habit.predicts(rounds[index - 1], rounds[index - 2]);
    if (!predicted?.length) return;
    const share = (chances) => predicted.reduce((sum, move) => sum + chances[move], 0);
    tally.occasions.push(index);
    tally.kept += predicted.includes(round.yours);
    tally.chance += share(usual);
    tally.variance += share(usual) * (1 - share(usual));
    tally.expected += share(round.expected);
    tally.gain += round.itsGain;
  });
  return tally;
}

/** The strongest first. A round is { yours, its, outcome, expected, itsGain }, with moves as numbers. */
function findHabits(rules, rounds) {
  const { names, has_dynamite: hasDynamite } = rules.game;
  // Nobody throws dynamite and water as often as the rest, and rock is no favourite for that.
  const even = names.map(() => 1 / (names.length - (hasDynamite ? 2 : 0)));
  const own = names.map((_, move) => rounds.filter((round) => round.yours === move).length / rounds.length);
  const [found, explained] = [[], new Set()];
  let candidates = possibleHabits(rules).map((habit, place) => ({ ...habit, place }));
  while (found.length < MOST_HABITS) {
    const lived = candidates
      .map((habit) => ({ habit, ...weighHabit(habit, rounds, explained, habit.isFavourite ? even : own) }))
      .map((each) => ({ ...each, surprise: (each.kept - each.chance - 0.5) / Math.sqrt(each.variance) }))
      .filter((each) => each.occasions.length >= FEWEST_OCCASIONS && each.surprise >= SURPRISE_NEEDED)
      .filter((each) => each.expected > each.chance && (each.gain > 0 || !rules.is_zero_sum))
      .sort((one, other) => other.surprise - one.surprise || one.habit.place - other.habit.place);
    if (!lived.length) break;
    found.push(lived[0]);
    for (const index of lived[0].occasions) explained.add(index);
    candidates = lived.slice(1).map((each) => each.habit);
  }
  return found;
}
