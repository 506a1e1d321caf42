// Watching and playing a match that the server holds. Its key is in the address, so a reload finds it again.

const ROUNDS_A_SECOND = [1, 2, 5, 10, 20, 50, 100, 200, 500, 2000];
const FRAMES_A_SECOND = 20;
const RETRY_MS = 1000;
const WAITS = { start: " to start.", move: " to move.", compile: " to be compiled, which happens once." };

const board = new Board(find("#board"));
const keys = new MoveKeys(find("#keys"), throwMove);
const speed = () => ROUNDS_A_SECOND[find("#speed").value];

/** The match on show: { report, history, byHand, paused, gone, troubled, queue }. */
let current = null;
let latestStart = 0;

const inPlay = (match) => match === current && !match.gone && !match.report.result;

async function start() {
  const attempt = ++latestStart;
  notify("Getting the players ready…");
  try {
    const report = await ask("POST", "matches", { ...readSetup(), replaces: current?.report.key });
    if (attempt !== latestStart) return await ask("DELETE", `matches/${report.key}`);
    // Keys must reach the match, not the list that had the focus.
    document.activeElement.blur();
    show(report, false);
  } catch (error) {
    if (attempt !== latestStart) return;
    notify(error.message);
    // The server may have been restarted with other players.
    if (error instanceof Refusal) await loadMenu();
  }
}

function show(report, paused) {
  const byHand = report.setup.first === null;
  const match = { report, history: report.rounds, byHand, paused, gone: false, troubled: true };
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
}

function remember() {
  history.replaceState({ paused: current.paused, speed: find("#speed").value }, "", `#${current.report.key}`);
}

function draw() {
  const { report, history, paused } = current;
  const { result, forecasts, seed, awaited } = report;
  board.draw(history, { result, forecasts, seed });
  keys.allow(inPlay(current) ? report.legal_moves : "");
  Object.assign(find("#pause"), { textContent: paused ? "Resume" : "Pause", disabled: !inPlay(current) });
  if (current.gone) return;
  // Only the match's own message is cleared: a refused Start stays to be read while the match goes on.
  if (awaited) notify("Waiting for ", isolated(report.players[awaited.side]), WAITS[awaited.to]);
  else if (current.troubled) notify();
  current.troubled = Boolean(awaited);
}

/** Ask for more rounds, or with nothing `wanted`, only for news. The server plays no round twice, so it is safe to repeat. */
async function advance(match, wanted) {
  const [path, since] = [`matches/${match.report.key}`, match.history.length];
  try {
    match.report = await (wanted ? ask("POST", `${path}/rounds`, { ...wanted, since }) : ask("GET", `${path}?since=${since}`));
    for (const round of match.report.rounds) match.history.push(round);
    if (match === current) draw();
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

async function watch(match) {
  while (inPlay(match)) {
    const count = Math.ceil(speed() / FRAMES_A_SECOND);
    const frame = sleep((1000 * count) / speed());
    if (!match.paused) await advance(match, { count });
    else if (match.report.awaited) await advance(match);
    await frame;
  }
}

/** Keys pressed faster than the server answers are played in order. */
function throwMove(move) {
  const match = current;
  match.queue = match.queue.then(async () => {
    if (!inPlay(match)) return;
    if (!match.report.legal_moves.includes(move)) return notify("You have no dynamite left.");
    notify();
    const played = match.history.length;
    while (inPlay(match) && match.history.length === played) await advance(match, { move });
  });
}

function togglePause() {
  current.paused = !current.paused;
  remember();
  draw();
}

function showSpeed() {
  find("#speed-text").textContent = `${counted(speed(), "round")} a second`;
}

/** Show the match that the address names. */
async function reopen() {
  const key = location.hash.slice(1);
  if (!/^[\w-]+$/.test(key) || key === current?.report.key) return;
  const report = await ask("GET", `matches/${key}`);
  find("#speed").value = history.state?.speed ?? find("#speed").value;
  showSpeed();
  showSetup(report.setup);
  show(report, history.state?.paused ?? false);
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
// A match whose page has gone is the first to make room for others.
addEventListener("pagehide", () => current && navigator.sendBeacon(`api/matches/${current.report.key}/leave`));

const parade = { letters: "RPSDW", game: { names: ["rock", "paper", "scissors", "dynamite", "waterbomb"] } };
find("#parade").append(...Array.from(parade.letters, (letter) => moveIcon(parade, letter)));
showSpeed();
loadMenu().then(reopen).catch(complain);
