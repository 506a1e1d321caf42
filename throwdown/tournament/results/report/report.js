// The report's cross-table, and finding the match that was chosen.

const PRINTED_COLUMNS = 14;

const data = JSON.parse(find("#data").textContent);
const pairings = new Map(data.pairings.map((names, index) => [JSON.stringify(names), index]));
const colourOf = heatScale(data.table, data.rules);
const replay = new Replay(find("#board"));
const picker = new MatchPicker(find("#picker"), showMatch);
const heatMap = new CrossTable(find("#heat-map"), openPairing);
let latestRequest = 0;

function openPairing(player, opponent) {
  picker.choose(player, opponent);
  goTo(find("#match"));
}

/** Move the view and the focus there. The address keeps the chosen match. */
function goTo(target) {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

function scrollToNamedMatch() {
  if (location.hash.includes("=")) find("#match").scrollIntoView();
}

async function showMatch(choice) {
  const { player, opponent, number } = choice ?? picker.show(data.table.rows[0], data.table.columns[0], 1);
  const index = pairings.get(JSON.stringify([player, opponent])) ?? pairings.get(JSON.stringify([opponent, player]));
  const pairing = { ...JSON.parse(find(`#pairing-${index}`).textContent), players: data.pairings[index] };
  const request = ++latestRequest;
  heatMap.mark(player, opponent);
  find("#extra").hidden = number <= data.matches;
  try {
    const embedded = pairing.matches[number - 1];
    if (!embedded) showTrouble("Reading the log…");
    const match = embedded ? unpacked(embedded) : await findInLog(pairing, number - 1);
    if (request !== latestRequest) return;
    showTrouble("");
    replay.load(data.rules, data.rounds, match, player);
  } catch (error) {
    if (request === latestRequest) showTrouble(error.message);
  }
}

function showTrouble(message) {
  replay.pause();
  find("#trouble").textContent = message;
  find("#absent").hidden = !message;
  find("#board").hidden = Boolean(message);
}

/** The page may pack a round into one letter, where the log spells out both players' moves. */
function unpacked(match) {
  if (match.moves) return match;
  const { letters } = data.rules;
  const codes = Array.from(match.packed, (letter) => letter.charCodeAt(0) - "a".charCodeAt(0));
  const spelt = (move) => codes.map((code) => letters[move(code)]).join("");
  return { ...match, moves: [spelt((code) => Math.floor(code / letters.length)), spelt((code) => code % letters.length)] };
}

async function findInLog(pairing, number) {
  const file = find("#log").files[0];
  if (!file) throw new Error("This match did not fit in the page.");
  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const found = new Map();
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const match of lines.filter((line) => [0, number].some((each) => line.includes(`"number": ${each},`))).map(parsed)) {
      // Of two lines for one match, the later counts.
      if (same(match.players, pairing.players) && same(match.entries, pairing.entries)) found.set(match.number, match);
    }
  }
  if (found.get(0)?.seed !== pairing.seed || !same(found.get(0).score, pairing.score)) {
    throw new Error(`${file.name} is not this report's log: it may be another tournament's.`);
  }
  if (!found.has(number)) throw new Error(`${file.name} does not hold this match: it may have been cut short.`);
  return found.get(number);
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return {};
  }
}

/** Paper cannot scroll or unfold, so the cross-table is cut into tables of a page's width. */
function prepareToPrint() {
  for (const details of document.querySelectorAll(".opponents")) details.open = true;
  if (find("#printed-maps").firstChild) return;
  const { rows, columns, cells } = data.table;
  for (let first = 0; first < columns.length; first += PRINTED_COLUMNS) {
    const cut = (row) => row.slice(first, first + PRINTED_COLUMNS);
    const table = find("#printed-maps").appendChild(element("table", "heat-map"));
    new CrossTable(table).draw({ rows, columns: cut(columns), cells: cells.map(cut) }, colourOf);
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const namesMatch = link.hash.includes("=");
  if (namesMatch) {
    history.pushState(null, "", link.hash);
    picker.follow();
  }
  goTo(find(namesMatch ? "#match" : link.hash));
});
// A link from elsewhere to a report that is already open changes only the address.
addEventListener("hashchange", scrollToNamedMatch);
find("#log").onchange = () => picker.follow();
addEventListener("beforeprint", prepareToPrint);
matchMedia("print").addEventListener("change", prepareToPrint);

heatMap.draw(data.table, colourOf);
if (data.cooperation) {
  new CrossTable(find("#cooperation-map"), openPairing).draw(data.cooperation, heatScale(data.cooperation, data.rules));
}
picker.offer(data.table);
picker.follow();
fitAllNames();
scrollToNamedMatch();
