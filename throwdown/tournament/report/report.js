// The heat map, and choosing a match.

const SMALLEST_CELL_WITH_TEXT = 28;
// Halves go away from zero, so that the two cells of a pairing mirror each other.
const rounded = (value) => Math.sign(value) * Math.round(Math.abs(value));
const pairings = new Map(data.pairings.map((names, index) => [JSON.stringify(names), index]));

function drawHeatMap() {
  const table = byId("heat-map");
  const em = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const size = Math.max(13, Math.min(4.5 * em, (table.parentNode.clientWidth - 13 * em) / data.columns.length - 1));
  const height = Math.max(12, Math.min(0.62 * size, (0.68 * innerHeight) / data.rows.length - 1));
  table.style.setProperty("--cell", Math.floor(size) + "px");
  table.style.setProperty("--row", Math.floor(height) + "px");
  const largest = data.nets.flat().reduce((most, net) => Math.max(most, Math.abs(net?.[0] ?? 0)), 1);
  const heading = (name) => {
    const cell = Object.assign(element("th"), { title: name });
    cell.append(element("div", name));
    return cell;
  };
  table.createTHead().insertRow().append(heading(""), ...data.columns.map(heading));
  const body = table.createTBody();
  data.rows.forEach((name, row) => {
    const cells = data.nets[row].map((net, column) => {
      if (!net) return element("td");
      const cell = element("td", size >= SMALLEST_CELL_WITH_TEXT ? rounded(net[0]) : "");
      // The root keeps close pairings visible beside routs.
      const strength = 72 * Math.sqrt(Math.abs(net[0]) / largest);
      cell.style.background = `color-mix(in srgb, var(--${SEATS[net[0] < 0 ? 1 : 0]}) ${strength}%, var(--panel))`;
      Object.assign(cell.dataset, { row, column });
      return cell;
    });
    body.insertRow().append(heading(name), ...cells);
  });
  table.onmouseover = ({ target }) => target.dataset.column && describe(target.dataset);
  table.onclick = ({ target }) => {
    if (!target.dataset.column) return;
    choose(Number(target.dataset.row), Number(target.dataset.column));
    byId("match").scrollIntoView({ behavior: "smooth" });
  };
}

function describe({ row, column }) {
  const [net, ci95] = data.nets[row][column];
  const interval = ci95 === null ? "" : ` ± ${formatted(ci95)}`;
  byId("readout").textContent = `${data.rows[row]} against ${data.columns[column]}: ${formatted(net)}${interval}`;
}

function choose(row, column) {
  if (!data.nets[row][column]) column = data.nets[row].findIndex(Boolean);
  byId("player").selectedIndex = row;
  byId("opponent").selectedIndex = column;
  data.nets[row].forEach((net, index) => (byId("opponent").options[index].disabled = !net));
  document.querySelector(".chosen")?.classList.remove("chosen");
  byId("heat-map").tBodies[0].rows[row].cells[column + 1].classList.add("chosen");
  describe({ row, column });
  showMatch();
}

let latestRequest = 0;

async function showMatch() {
  const names = [data.rows[byId("player").selectedIndex], data.columns[byId("opponent").selectedIndex]];
  const seat = pairings.has(JSON.stringify(names)) ? 0 : 1;
  const seated = JSON.stringify(seat ? names.reverse() : names);
  const pairing = JSON.parse(byId("pairing-" + pairings.get(seated)).textContent);
  const number = Math.min(pairing.count, Math.max(1, Math.floor(byId("number").valueAsNumber) || 1));
  byId("count").textContent = byId("number").max = pairing.count;
  byId("number").value = number;
  const request = ++latestRequest;
  const match = pairing.matches[number - 1] ?? (await findInLog(seated, pairing.entries, number - 1));
  if (request !== latestRequest) return;
  byId("absent").hidden = Boolean(match);
  byId("replay").hidden = !match;
  if (match) replay.load(match, seat);
}

async function findInLog(seated, entries, number) {
  const file = byId("log").files[0];
  if (!file) return null;
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((text) => text.includes(`"number": ${number},`))) {
      const match = JSON.parse(line);
      if (JSON.stringify(match.players) === seated && String(match.entries) === String(entries)) return match;
    }
  }
  return null;
}

byId("player").append(...data.rows.map((name) => element("option", name)));
byId("opponent").append(...data.columns.map((name) => element("option", name)));
byId("player").onchange = byId("opponent").onchange = () =>
  choose(byId("player").selectedIndex, byId("opponent").selectedIndex);
byId("number").onchange = byId("log").onchange = showMatch;
drawHeatMap();
choose(0, 0);
