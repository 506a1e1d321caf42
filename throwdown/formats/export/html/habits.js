// Which of the person's habits the agent has been living on.
//
// The agent has no list of habits. These are read from the match, and one is named only if the person keeps it
// far more often than chance would, the agent expected it, and the agent is ahead in the rounds where it applied.
// Where both sides can gain, nobody lives on the other, and only the first test is made.

const MOST_HABITS = 3;
const FEWEST_OCCASIONS = 6;
/** In standard deviations. Dozens of habits are tried after every round, so the bar is high. */
const SURPRISE_NEEDED = 3.3;
const LONGEST_CYCLE = 12;
/** How many times likelier than by chance the agent must have found the person's throws, to be reading them. */
const ODDS_NEEDED = 1000;

/** The cycle of this length that the person has gone round most, as moves; none unless it went round twice. */
function commonestCycle(rounds, length) {
  const [thrown, counts] = [rounds.map((round) => String.fromCharCode(65 + round.yours)).join(""), new Map()];
  for (let start = 0; start + 2 * length <= thrown.length; start++) {
    const [once, twice] = [1, 2].map((times) => thrown.slice(start, start + times * length));
    // A shorter cycle that was gone round several times is found again sooner.
    if (twice !== once + once || twice.indexOf(once, 1) < length) continue;
    const [cycle] = Array.from(once, (_, turn) => twice.slice(turn, turn + length)).sort();
    counts.set(cycle, (counts.get(cycle) ?? 0) + 1);
  }
  const [cycle = "", count] = [...counts].sort((one, other) => other[1] - one[1])[0] ?? [];
  // A stretch of repeats in a long match is not how the person plays.
  return 4 * count >= thrown.length - 2 * length ? Array.from(cycle, (letter) => letter.charCodeAt(0) - 65) : [];
}

/** Each has `text`, and `predicts(index)`: the moves that would keep the habit in that round, or null. */
function possibleHabits(rules, rounds) {
  const { names, payoffs, has_dynamite: hasDynamite } = rules.game;
  const [moves, itsNames] = [[...names.keys()], rules.other.game.names];
  // Where the seats differ, one of the person's moves neither copies nor beats another.
  const hasCircle = rules.is_zero_sum && !rules.seat;
  const beating = (beaten) => moves.filter((move) => payoffs[move][beaten] > 0);
  const beatenBy = (winner) => moves.filter((move) => payoffs[winner][move] > 0);
  const change = (last) => moves.filter((move) => move !== last.yours);
  // Several wordings may fit the same throws. The first is then used, so those that people use come first.
  const replies = [
    ["you repeat your last move", (last) => [last.yours]],
    !rules.seat && ["you copy its last move", (last) => [last.its]],
    rules.is_zero_sum && ["you throw what would have won", (last) => beating(last.its)],
    ["you change your move", change],
    hasCircle && ["you throw what beats your own last move", (last) => beating(last.yours)],
    hasCircle && ["you throw what your own last move beats", (last) => beatenBy(last.yours)],
    hasCircle && ["you throw what loses to its last move", (last) => beatenBy(last.its)],
  ].filter(Boolean);
  const outcomes = rules.is_zero_sum ? [["After a win", 1], ["After a loss", -1], ["After a draw", 0]] : [];
  const habit = (text, applies, predicts) => ({
    text: `${text[0].toUpperCase()}${text.slice(1)}.`,
    predicts: (index) => (index && applies(rounds[index - 1], rounds[index - 2]) ? predicts(rounds[index - 1]) : null),
  });
  const twice = (last, before) => before?.yours === last.yours;
  const missing = (move) => ({
    text: `You ${rounds.some((round) => round.yours === move) ? "seldom" : "never"} throw ${names[move]}.`,
    predicts: () => moves.filter((other) => other !== move),
    isOverall: true,
  });
  const cycles = Array.from({ length: LONGEST_CYCLE - 1 }, (_, place) => commonestCycle(rounds, place + 2));
  return [
    ...moves.slice(0, hasDynamite ? 3 : undefined).flatMap((move) => [
      { text: `You favour ${names[move]}.`, predicts: () => [move], isOverall: true },
      ...(moves.length > 2 ? [missing(move)] : []),
    ]),
    ...replies.map(([reply, predicts]) => habit(reply, () => true, predicts)),
    ...outcomes.flatMap(([when, outcome]) => [
      ...replies.map(([reply, predicts]) => habit(`${when}, ${reply}`, (last) => last.outcome === outcome, predicts)),
      ...moves.map((move) => habit(`${when}, you throw ${names[move]}`, (last) => last.outcome === outcome, () => [move])),
    ]),
    habit("you avoid the same move three times running", twice, change),
    ...(hasCircle ? [] : [...itsNames.keys()]).flatMap((its) => moves.map((move) =>
      habit(`after its ${itsNames[its]}, you throw ${names[move]}`, (last) => last.its === its, () => [move]))),
    ...moves.flatMap((first) => moves.map((move) =>
      habit(`after ${names[first]}, you throw ${names[move]}`, (last) => last.yours === first, () => [move]))),
    ...cycles.filter((cycle) => cycle.length).map((cycle) => ({
      text: `You go round a cycle: ${cycle.map((move) => names[move]).join(", ")}.`,
      predicts: (index) => (index < cycle.length ? null : [rounds[index - cycle.length].yours]),
    })),
  ];
}

/** How a habit fares in the rounds that no stronger one has explained. `usual` is the chance of each move without it. */
function weighHabit(habit, rounds, explained, usual) {
  const tally = { occasions: [], kept: 0, chance: 0, variance: 0, expected: 0, gain: 0 };
  rounds.forEach((round, index) => {
    const predicted = explained.has(index) ? null : habit.predicts(index);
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

/** The share of each move among the person's throws, and what it would be for one with no favourites. */
function usualShares({ game }, rounds) {
  const own = game.names.map((_, move) => rounds.filter((round) => round.yours === move).length / rounds.length);
  // Nobody throws dynamite and water as often as the rest, and rock is no favourite for that.
  const even = game.has_dynamite ? own.map((share, move) => (move < 3 ? (1 - own[3] - own[4]) / 3 : share)) : own.map(() => 1 / own.length);
  return { own, even };
}

/** Whether the agent's forecasts, or its lead, are too good to be luck. */
function isReading(rules, rounds) {
  const { even } = usualShares(rules, rounds);
  const sum = (part) => rounds.reduce((total, round) => total + part(round), 0);
  const logOdds = sum(({ expected, yours }) => Math.log(expected[yours] / even[yours]));
  const lead = sum((round) => round.itsGain) / Math.sqrt(sum((round) => round.itsGain ** 2));
  return logOdds >= Math.log(ODDS_NEEDED) || (rules.is_zero_sum && lead >= SURPRISE_NEEDED);
}

/** The strongest first. A round is { yours, its, outcome, expected, itsGain }, with moves as numbers. */
function findHabits(rules, rounds) {
  const { own, even } = usualShares(rules, rounds);
  const [found, explained] = [[], new Set()];
  let candidates = possibleHabits(rules, rounds).map((habit, place) => ({ ...habit, place }));
  while (found.length < MOST_HABITS) {
    const lived = candidates
      .map((habit) => ({ habit, ...weighHabit(habit, rounds, explained, habit.isOverall ? even : own) }))
      .map((each) => ({ ...each, surprise: (each.kept - each.chance - 0.5) / Math.sqrt(each.variance) }))
      .filter((each) => each.occasions.length >= FEWEST_OCCASIONS && each.surprise >= SURPRISE_NEEDED)
      .filter((each) => !rules.is_zero_sum || (each.expected > each.chance && each.gain > 0))
      .sort((one, other) => other.surprise - one.surprise || one.habit.place - other.habit.place);
    if (!lived.length) break;
    found.push(lived[0]);
    for (const index of lived[0].occasions) explained.add(index);
    candidates = lived.slice(1).map((each) => each.habit);
  }
  return found;
}
