// The rules, as the board explains them.

/** What `mine` pays against `theirs`, both by letter. */
const payoffOf = (rules, mine, theirs) => rules.game.payoffs[rules.letters.indexOf(mine)][rules.other.letters.indexOf(theirs)];

/** What beats what, or where each side scores its own cell, the payoff table. */
function legendOf(rules) {
  if (rules.pays_both) return payoffTable(rules);
  return element("ul", "", ...Array.from(rules.letters, (each) => element("li", "", moveIcon(rules, each), describeWins(rules, each))));
}

/** The first side's moves are the rows, and every figure has its side's colour. */
function payoffTable(rules) {
  const heading = (letter, side, scope) =>
    Object.assign(element("th", side, element("div", "fit", moveName(sideOf(rules, SIDES.indexOf(side)), letter))), { scope });
  const cell = (row, column) => {
    const [first, second] = [payoffOf(rules, row, column), payoffOf(sideOf(rules, 1), column, row)].map(points);
    const made = element("td", "", element("b", "first", first), ", ", element("b", "second", second));
    made.dataset.moves = row + column;
    return made;
  };
  const [rows, columns] = [[...rules.letters], [...rules.other.letters]];
  return element(
    "table",
    "",
    element("tr", "", element("th", "caption", "Payoffs"), ...columns.map((each) => heading(each, "second", "col"))),
    ...rows.map((row) => element("tr", "", heading(row, "first", "row"), ...columns.map((column) => cell(row, column)))),
  );
}

function noteOnEnding(rules) {
  if (!rules.end_chance) return `The match lasts from ${rules.min_rounds} to ${rules.rounds} rounds, by chance.`;
  const from = rules.min_rounds ? ` from round ${rules.min_rounds} on,` : "";
  return `After each round${from} the match has a ${points(100 * rules.end_chance)}% chance of ending.`;
}

function notesOn(rules) {
  const notes = [
    rules.seat && `The player on the left has seat ${rules.seat}.`,
    rules.pot && "A draw adds a point to the pot, which the next winner takes.",
    rules.draw_points && `A draw scores ${points(rules.draw_points)} for each side.`,
    rules.sticks && `Each side has ${counted(rules.sticks, "stick")} of dynamite.`,
    rules.noise && `Noise replaces ${points(100 * rules.noise)}% of throws with a random move.`,
    rules.ends_by_chance && noteOnEnding(rules),
    rules.margin && `A win takes a lead of ${rules.margin}.`,
    rules.is_zero_sum ? "The throw that won its round is filled in." : "The more a throw paid, the brighter it is.",
  ];
  return notes.filter(Boolean).join(" ");
}
