// The controls, and the conversation with the server.

import { MOVES, drawMatch, element, find, icon } from "./board.js";

const YOU = "";
const ROUNDS_A_SECOND = [1, 2, 5, 10, 20, 50, 100, 200, 500, 2000];
const FRAMES_A_SECOND = 20;
const PATIENCE_MS = 1500;

let menu = [];
// The match on show: { report, history, byHand, paused, queue }.
let current = null;

async function ask(method, path, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server is not answering. Is throwdown ui still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

function notify(text) {
  find("#notice").textContent = text;
}

const complain = (error) => notify(error.message);
const speed = () => ROUNDS_A_SECOND[find("#speed").value];
const numberIn = (input) => (input.value === "" || input.disabled ? null : input.valueAsNumber);

/** Offer the players of the chosen rules, keeping the present choices where they can play. */
function offerPlayers() {
  const { players, rounds, target } = menu[find("#rules").selectedIndex];
  const you = { key: YOU, name: "You", section: "By keyboard" };
  const yours = players.filter((player) => player.section === "Yours");
  fill(find("#first"), [you, ...players], yours.length > 1 ? yours[0] : you);
  fill(find("#second"), players, yours[1] ?? players[0]);
  // A race to a target ends when it will.
  Object.assign(find("#rounds"), { placeholder: rounds, disabled: target > 0, value: "" });
}

function fill(select, players, fallback) {
  const chosen = players.find((player) => select.length > 0 && player.key === select.value) ?? fallback;
  const sections = new Map();
  for (const { key, name, section } of players) {
    if (!sections.has(section)) sections.set(section, Object.assign(element("optgroup", ""), { label: section }));
    sections.get(section).append(new Option(name, key));
  }
  select.replaceChildren(...sections.values());
  select.value = chosen.key;
}

async function start() {
  const byHand = find("#first").value === YOU;
  const previous = current;
  current = null;
  notify("Getting the players ready…");
  if (previous) await ask("DELETE", `matches/${previous.report.key}`);
  const report = await ask("POST", "matches", {
    first: byHand ? null : find("#first").value,
    second: find("#second").value,
    rules: find("#rules").value,
    rounds: numberIn(find("#rounds")),
    seed: numberIn(find("#seed")),
  });
  current = { report, history: [], byHand, paused: false, queue: Promise.resolve() };
  // Keys must reach the match, not the list that had the focus.
  document.activeElement.blur();
  find("#keys").replaceChildren(...Object.keys(MOVES).slice(0, report.rules.moves).map(keyButton));
  notify("");
  draw();
  if (!byHand) watch(current);
}

function keyButton(letter) {
  const button = element("button", "", icon(letter), MOVES[letter], element("kbd", "", letter));
  return Object.assign(button, { value: letter, onclick: () => throwMove(letter) });
}

function draw() {
  const { report, history, byHand, paused } = current;
  drawMatch(report, history);
  find("#keys").hidden = !byHand;
  find("#pace").hidden = byHand;
  find("#pause").textContent = paused ? "Resume" : "Pause";
  find("#pause").disabled = report.verdict !== "";
  for (const button of find("#keys").children) button.disabled = !mayThrow(current, button.value);
}

async function advance(match, wanted) {
  const waiting = setTimeout(notify, PATIENCE_MS, "Waiting for a move. A built-in player compiles before its first.");
  match.report = await ask("POST", `matches/${match.report.key}/rounds`, wanted).finally(() => clearTimeout(waiting));
  match.history.push(...match.report.rounds);
  if (match === current) {
    notify("");
    draw();
  }
}

async function watch(match) {
  try {
    while (match === current && !match.report.verdict) {
      const count = Math.ceil(speed() / FRAMES_A_SECOND);
      const frame = new Promise((resolve) => setTimeout(resolve, (1000 * count) / speed()));
      if (!match.paused) await advance(match, { count });
      await frame;
    }
  } catch (error) {
    if (match === current) complain(error);
  }
}

function mayThrow(match, letter) {
  return match === current && !match.report.verdict && match.report.legal_moves.includes(letter);
}

/** Keys pressed faster than the server answers are played in order. */
function throwMove(letter) {
  const match = current;
  match.queue = match.queue.then(() => mayThrow(match, letter) && advance(match, { move: letter })).catch(complain);
}

function togglePause() {
  current.paused = !current.paused;
  draw();
}

function onKey(event) {
  const busyElsewhere = event.target.matches("select, input[type=number]");
  if (!current || busyElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const letter = event.key.toUpperCase();
  if (current.byHand && letter in MOVES) {
    throwMove(letter);
  } else if (!current.byHand && event.key === " " && !event.target.matches("button")) {
    event.preventDefault();
    togglePause();
  }
}

function showSpeed() {
  find("#speed-text").textContent = `${speed()} ${speed() === 1 ? "round" : "rounds"} a second`;
}

async function open() {
  find("#parade").append(...Object.keys(MOVES).map((letter) => icon(letter)));
  menu = await ask("GET", "menu");
  find("#rules").append(...menu.map(({ spec }) => new Option(spec)));
  offerPlayers();
  showSpeed();
  find("#start").disabled = false;
}

find("#setup").addEventListener("submit", async (event) => {
  event.preventDefault();
  find("#start").disabled = true;
  await start().catch(complain);
  find("#start").disabled = false;
});
find("#rules").addEventListener("change", offerPlayers);
find("#speed").addEventListener("input", showSpeed);
find("#pause").addEventListener("click", () => current && togglePause());
document.addEventListener("keydown", onKey);
open().catch(complain);
