// A person against the agent. The referee is inside the agent's script, and scores every round.

/** Habits are read from this many of the latest rounds, so one that the person drops goes off the list. */
const HABIT_ROUNDS = 300;

const { name, rules, edition } = JSON.parse(find("#data").textContent);
const players = ["You", name];
const board = new Board(find("#board"));
const keys = new MoveKeys(find("#keys"), throwMove);
// A match is kept as its throws, which another agent would answer differently. So each export keeps its own.
const storageKey = `throwdown ${location.pathname} ${edition}`;

/** The match under way: { seed, thrown, agent, rounds, forecast }. */
let match;
/** The one that New match put aside, as [seed, thrown]. */
let setAside = null;
let isStored = false;

/** The same seed and throws give the same match, which is how it outlasts the tab. */
function begin(seed = crypto.getRandomValues(new Uint32Array(1))[0], thrown = "") {
  match = { seed, thrown: "", agent: throwdown.ThrowdownAgent.newMatch(seed), rounds: [], forecast: null };
  for (const letter of thrown) if (legalMoves().includes(letter)) playRound(letter);
  draw();
}

function legalMoves() {
  const { over, theirSticks } = match.agent.state;
  return over ? "" : rules.game.has_dynamite && !theirSticks ? rules.letters.replace("D", "") : rules.letters;
}

function playRound(letter) {
  const { agent } = match;
  const before = agent.state;
  match.forecast = { expected: agent.forecast, mix: agent.mix };
  const chosen = [rules.letters.indexOf(letter), agent.choose()];
  agent.play(chosen[1], chosen[0]);
  const { state } = agent;
  const thrown = [state.theirLast, state.myLast];
  match.thrown += letter;
  match.rounds.push({
    moves: thrown.map((move, side) => sideOf(rules, side).letters[move]).join(""),
    rulings: thrown.map((move, side) => (move === chosen[side] ? null : "noise")),
    outcome: -state.lastOutcome,
    score: [state.theirScore, state.myScore],
    wins: [state.theirWins, state.myWins],
    sticks: [state.theirSticks, state.mySticks],
    pot: state.pot,
    yours: thrown[0],
    its: thrown[1],
    expected: match.forecast.expected,
    itsGain: state.myScore - before.myScore - (rules.pays_both ? 0 : state.theirScore - before.theirScore),
  });
}

function throwMove(letter) {
  if (match.agent.state.over) return notify("The match is over. New match starts another.");
  if (!legalMoves().includes(letter)) return notify("You have no dynamite left.");
  playRound(letter);
  draw();
  store();
}

function draw() {
  const { rounds, forecast } = match;
  const { over, outcome } = match.agent.state;
  const result = over ? { players, rounds: rounds.length, score: rounds.at(-1).score, winner: [0, null, 1][outcome + 1] } : null;
  board.draw(rounds, { result, forecasts: [null, forecast] });
  keys.allow(legalMoves());
  drawHabits(rounds.slice(-HABIT_ROUNDS));
  notify();
  find("#back").hidden = !setAside;
}

function store() {
  const saved = JSON.stringify([match.seed, match.thrown, setAside]);
  isStored = withStorage((storage) => (storage.setItem(storageKey, saved), true));
}

function drawHabits(rounds) {
  const items = findHabits(rules, rounds).map(({ habit, occasions: { length }, kept, chance, expected, gain }) =>
    element(
      "li",
      "",
      element("b", "", habit.text),
      `${kept} times out of ${length}, where chance gives ${Math.round(chance)}. It expected that ${percent(expected / length)} `,
      rules.is_zero_sum ? `of the time, and gained ${counted(gain, "point")} on you in those rounds.` : "of the time.",
    ));
  find("#habits ul").replaceChildren(...items);
  const bar = `too steady to be chance${rules.is_zero_sum ? ", and is costing you" : ""}`;
  const none = `None so far. A habit shows here once it is ${bar}.`;
  const unnamed = "It is reading a pattern in your throws, but not one that this page can name.";
  find("#habits .hint").textContent = items.length ? "" : isReading(rules, rounds) ? unnamed : none;
}

/** A mail program's preview may forbid storage. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function resume() {
  const [seed, thrown, other] = withStorage((storage) => JSON.parse(storage.getItem(storageKey))) ?? [];
  [setAside, isStored] = [other ?? null, thrown !== undefined];
  begin(seed, thrown);
}

/** Go to another match, or a new one. The one that is left is kept, unless nothing was thrown in it. */
function switchTo(other, button) {
  button.blur();
  if (match.thrown) setAside = [match.seed, match.thrown];
  else if (other) setAside = null;
  begin(...(other ?? []));
  store();
}

find("#race").before(find("#habits"));
find("#habits").hidden = false;
if (!rules.is_zero_sum) find("#habits h2").textContent = "Your habits";
find("#again").onclick = ({ target }) => switchTo(null, target);
find("#back").onclick = ({ target }) => switchTo(setAside, target);
// Two tabs show one match, so that neither writes over the other's throws.
addEventListener("storage", ({ key, newValue }) => key === storageKey && newValue && resume());
addEventListener("beforeunload", (event) => !isStored && match?.thrown && !match.agent.state.over && event.preventDefault());
board.load(players, rules, true);
keys.load(rules);
if (globalThis.throwdown) {
  resume();
  document.body.dataset.started = "";
}
