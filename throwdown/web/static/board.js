// Draws a match. Whatever came from a player goes into the page as text, never as markup.

export const MOVES = { R: "Rock", P: "Paper", S: "Scissors", D: "Dynamite", W: "Waterbomb" };

const SVG = "http://www.w3.org/2000/svg";
const TAPE_ROUNDS = 36;
const RACE_POINTS = 500;

export const find = (selector, within = document) => within.querySelector(selector);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function icon(letter, className = "") {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon ${className}`);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", MOVES[letter]);
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `moves.svg#${letter}`);
  return svg;
}

const seats = ["first", "second"].map((side) => {
  const seat = find("#seat").content.firstElementChild.cloneNode(true);
  seat.classList.add(side);
  return find("#table").appendChild(seat);
});

/** `report` is the server's latest word on the match, and `history` all its rounds so far. */
export function drawMatch(report, history) {
  const { rules } = report;
  find("#welcome").hidden = true;
  find("main").hidden = false;
  find("#played").textContent = report.played;
  find("#goal").textContent = rules.target ? `first to ${rules.target}` : `of ${rules.rounds}`;
  find("#pot-box").hidden = !rules.pot || report.verdict !== "";
  find("#pot-box").classList.toggle("rich", report.pot > 1);
  find("#pot").textContent = report.pot;
  find("#verdict").textContent = report.verdict;
  find("#seed-used").textContent = `seed ${report.seed}`;
  seats.forEach((seat, side) => drawSeat(seat, side, report, history.at(-1)));
  drawTape(history);
  drawRace(report, history);
}

function drawSeat(seat, side, report, round) {
  const { rules } = report;
  find(".name", seat).textContent = report.players[side];
  find(".score", seat).textContent = report.score[side].toLocaleString("en", { useGrouping: false });
  Object.assign(find(".bar", seat), { max: rules.target || rules.rounds, value: report.score[side] });
  find(".wins", seat).textContent = `Rounds won: ${report.wins[side]}`;
  find(".throw", seat).replaceChildren(...(round ? [thrown(round, side)] : []));
  find(".sticks", seat).hidden = rules.sticks === 0;
  Object.assign(find(".sticks progress", seat), { max: rules.sticks || 1, value: report.sticks[side] });
  find(".sticks span", seat).textContent = `Sticks left: ${report.sticks[side]}`;
  find(".fault", seat).textContent = report.faults[side] === null ? "" : `Forfeit: ${report.faults[side]}`;

  const forecast = report.forecasts[side];
  find(".forecast", seat).hidden = forecast === null;
  if (forecast) {
    drawChances(find(".expected", seat), forecast.expected, round.moves[1 - side]);
    drawChances(find(".mix", seat), forecast.mix, round.moves[side]);
  }
}

function thrown(round, side) {
  const outcome = side === 0 ? round.outcome : -round.outcome;
  return icon(round.moves[side], ["lost", "drew", "won"][outcome + 1]);
}

function drawChances(box, chances, came) {
  box.replaceChildren(
    ...chances.map((chance, move) => {
      const [letter, name] = Object.entries(MOVES)[move];
      const bar = Object.assign(element("progress", ""), { value: chance });
      const percent = element("span", "percent", `${Math.round(chance * 100)}%`);
      return element("div", letter === came ? "chance came" : "chance", name, bar, percent);
    }),
  );
}

function drawTape(history) {
  const columns = history.slice(-TAPE_ROUNDS).map((round) => {
    return element("div", "", element("div", "first", thrown(round, 0)), element("div", "second", thrown(round, 1)));
  });
  find("#tape").replaceChildren(...columns);
}

function drawRace(report, history) {
  const lead = report.score[0] - report.score[1];
  const leader = report.players[lead > 0 ? 0 : 1];
  find("#lead").textContent = lead === 0 ? "Level" : `Ahead by ${Math.abs(lead).toLocaleString("en")}: ${leader}`;

  const stride = Math.ceil(history.length / RACE_POINTS);
  const reach = history.reduce((most, round) => Math.max(most, Math.abs(round.lead)), 5);
  const x = (rounds) => (1000 * rounds) / Math.max(history.length, TAPE_ROUNDS);
  const points = [];
  for (let played = history.length; played > 0; played -= stride) {
    points.push(`${x(played)},${(-95 * history[played - 1].lead) / reach}`);
  }
  for (const area of document.querySelectorAll("#race polygon")) {
    area.setAttribute("points", `${x(history.length)},0 ${points.join(" ")} 0,0`);
  }
}
