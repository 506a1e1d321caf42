// Watching and playing a match that the server holds. Its key is in the address, so a reload finds it again.

const ROUNDS_A_SECOND = [1, 2, 5, 10, 20, 50, 100, 200, 500, 2000];
const FRAMES_A_SECOND = 20;
const RETRY_MS = 1000;
const NEWS_MS = 1000;
const WAITS = {
  start: " to start.",
  move: " to move.",
  compile: " to be compiled, which happens once.",
  yield: " to answer in another match. With --in-process, bots take turns; if it hangs, restart the server without that.",
};

const board = new Board(find("#board"));
const keys = new MoveKeys(find("#keys"), throwMove);
const speed = () => ROUNDS_A_SECOND[find("#speed").value];

/** The match on show: { report, history, byHand, pauses, gone, troubled, queue }. */
let current = null;
/** Counts Starts and changes of address. An answer to any but the latest is dropped. */
let latestChoice = 0;

const inPlay = (match) => match === current && !match.gone && !match.report.result;

/** `pauses` counts the presses of Pause and Resume in all of a match's tabs. */
const isPaused = (match) => match.pauses % 2 === 1;

/** A person's throws cannot be played again, as a bot's can from the seed. */
function mayLeave(match) {
  if (!match?.byHand || !inPlay(match) || !match.history.length) return true;
  return confirm(`Give up your match after ${counted(match.history.length, "round")}, and start a new one?`);
}

async function start() {
  if (!mayLeave(current)) return;
  const attempt = ++latestChoice;
  notify("Getting the players ready…");
  try {
    const setup = readSetup();
    const report = await ask("POST", "matches", { ...setup, replaces: current?.report.key });
    if (attempt !== latestChoice) return await ask("DELETE", `matches/${report.key}`);
    // Keys must reach the match, not the list that had the focus.
    document.activeElement.blur();
    show(report);
    // The server follows a player whose file has been broken, mended or renamed inside.
    if (SIDES.some((seat) => report.setup[seat] !== setup[seat])) await loadMenu().then(() => showSetup(report));
  } catch (error) {
    if (attempt !== latestChoice) return;
    notify(error.message);
    // The server may have been restarted with other players.
    if (error instanceof Refusal) await loadMenu();
  }
}

function show(report) {
  const byHand = report.setup.first === null;
  const match = { report, history: report.rounds, byHand, pauses: report.pauses, gone: false, troubled: true };
  current = match;
  board.load(report.players, report.rules, byHand);
  keys.load(report.rules);
  find("#welcome").hidden = true;
  find("#board").hidden = false;
  find("#keys").hidden = !byHand;
  find("#pace").hidden = byHand;
  remember();
  draw();
  match.queue = byHand ? awaitPlayers(match) : watch(match);
  if (byHand) followOtherTabs(match);
}

/** Tell the server that this page no longer shows its match, which is then the first to make room for others. */
function leave() {
  if (current) ask("POST", `matches/${current.report.key}/leave`).catch(() => {});
}

function remember() {
  history.replaceState({ speed: find("#speed").value }, "", `#${current.report.key}`);
}

function draw() {
  const { report, history } = current;
  const { result, forecasts, seed, awaited } = report;
  board.draw(history, { result, forecasts, seed });
  keys.allow(inPlay(current) ? report.legal_moves : "");
  Object.assign(find("#pause"), { textContent: isPaused(current) ? "Resume" : "Pause", disabled: !inPlay(current) });
  if (current.gone) return;
  // Only the match's own message is cleared: a refused Start stays to be read while the match goes on.
  if (awaited) notify("Waiting for ", isolated(awaited.name ?? report.players[awaited.side]), WAITS[awaited.to]);
  else if (current.troubled) notify();
  current.troubled = Boolean(awaited);
}

/** Ask for more rounds, or with nothing `wanted`, only for news. The server plays no round twice, so it is safe to repeat. */
async function advance(match, wanted) {
  const [path, since] = [`matches/${match.report.key}`, match.history.length];
  try {
    match.report = await (wanted ? ask("POST", `${path}/rounds`, { ...wanted, since }) : ask("GET", `${path}?since=${since}`));
    for (const round of match.report.rounds) match.history.push(round);
    const wasToggled = match.report.pauses > match.pauses;
    if (wasToggled) match.pauses = match.report.pauses;
    if (match === current && (wasToggled || match.troubled || match.report.rounds.length || match.report.awaited || match.report.result)) draw();
  } catch (error) {
    if (match !== current) return;
    Object.assign(match, { gone: error instanceof Refusal, troubled: true });
    notify(match.gone ? error.message : `${error.message} Trying again…`);
    if (match.gone) draw();
    else await sleep(RETRY_MS);
  }
}

async function awaitPlayers(match) {
  while (inPlay(match) && match.report.awaited) await advance(match);
}

async function followOtherTabs(match) {
  while (inPlay(match)) {
    await sleep(NEWS_MS);
    await (match.queue = match.queue.then(() => inPlay(match) && advance(match)));
  }
}

async function watch(match) {
  for (let askedAt = Date.now(); inPlay(match); ) {
    const count = Math.ceil(speed() / FRAMES_A_SECOND);
    const frame = sleep((1000 * count) / speed());
    if (!isPaused(match) || match.report.awaited || Date.now() > askedAt + NEWS_MS) {
      await advance(match, { count, pauses: match.pauses });
      askedAt = Date.now();
    }
    await frame;
  }
}

/** Keys pressed faster than the server answers are played in order, and so are those of two tabs. */
function throwMove(move) {
  const match = current;
  match.queue = match.queue.then(async () => {
    if (!inPlay(match)) return;
    notify();
    const played = match.history.length;
    const newRounds = (isOurs) => match.history.slice(played).some((round) => (round.viewer === VIEWER) === isOurs);
    while (inPlay(match) && !newRounds(true)) {
      if (!match.report.legal_moves.includes(move)) return notify("You have no dynamite left.");
      await advance(match, { move });
    }
    if (match === current && newRounds(false)) notify(`Another tab ${newRounds(true) ? "threw first, so this throw came after" : "finished the match"}.`);
  });
}

function togglePause() {
  const { report, history } = current;
  current.pauses += 1;
  // Other tabs stop at once. Should this be lost, the next request says the same.
  if (isPaused(current)) ask("POST", `matches/${report.key}/rounds`, { pauses: current.pauses, since: history.length }).catch(() => {});
  draw();
}

function showSpeed() {
  find("#speed-text").textContent = `${counted(speed(), "round")} a second`;
}

/** Show the match that the address names, or none. */
async function reopen() {
  const [key, attempt] = [location.hash.slice(1), ++latestChoice];
  if (key === current?.report.key) return;
  leave();
  current = null;
  for (const selector of ["#board", "#keys"]) find(selector).hidden = true;
  find("#welcome").hidden = false;
  notify();
  if (!/^[\w-]+$/.test(key)) return;
  const report = await ask("GET", `matches/${key}`);
  if (attempt !== latestChoice) return;
  find("#speed").value = history.state?.speed ?? find("#speed").value;
  showSpeed();
  showSetup(report);
  show(report);
}

const complain = (error) => notify(error.message);

find("#setup").addEventListener("submit", (event) => {
  event.preventDefault();
  start().catch(complain);
});
find("#speed").addEventListener("input", showSpeed);
find("#speed").addEventListener("change", remember);
find("#pause").addEventListener("click", togglePause);
document.addEventListener("keydown", (event) => {
  if (event.key !== " " || !current || current.byHand || event.target.matches("button, select, summary")) return;
  event.preventDefault();
  if (!event.repeat) togglePause();
});
addEventListener("hashchange", () => reopen().catch(complain));
addEventListener("pagehide", leave);

const parade = { letters: "RPSDW", game: { names: ["rock", "paper", "scissors", "dynamite", "waterbomb"] } };
find("#parade").append(...Array.from(parade.letters, (letter) => moveIcon(parade, letter)));
showSpeed();
loadMenu().then(reopen).catch(complain);
