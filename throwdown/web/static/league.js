// The live league: it asks for the standings every second, and plays back any finished match.

const POLL_MS = 1000;

const replay = new Replay(find("#board"));
const picker = new MatchPicker(find("#picker"), showMatch);
const heatMap = new CrossTable(find("#heat-map"), (player, opponent) => picker.choose(player, opponent));

let league = null;
/** The choice that the board shows, or is waiting to show. */
let wanted = null;

function drawLeague() {
  const { played, total, finished, standings, table, latest } = league;
  document.body.classList.toggle("finished", finished);
  document.body.style.setProperty("--players", standings.length);
  find("#about").replaceChildren("Rules ", isolated(league.rules.spec), ` · seed ${league.seed}`);
  find("#progress-text").textContent = finished ? `Final: ${total} played` : `${played} of ${total} played`;
  Object.assign(find("#progress"), { max: total, value: played });
  find("#report").hidden = !finished;
  find("#ranked-by").textContent = league.ranked_by;
  find("#standings tbody").replaceChildren(...standings.map(standingRow));
  heatMap.draw(table);
  picker.offer(table);
  drawLatest(latest);
}

/** A link does not change while it is pressed, and the focus stays in its place. */
function drawLatest(latest) {
  const cards = find("#latest");
  if (find("a:active", cards)) return;
  const focused = [...cards.children].indexOf(document.activeElement);
  cards.replaceChildren(...latest.map(matchCard));
  cards.children[focused]?.focus({ preventScroll: true });
}

function standingRow({ rank, player, total, played, won, drawn, lost, forfeits, difference }) {
  const name = Object.assign(element("b", "clip", player), { dir: "auto", title: player });
  return element(
    "tr",
    rank === 1 && played ? "leader" : "",
    element("td", "place", rank),
    element("td", "name", name, ...(forfeits ? [element("span", "badge bad", `${forfeits} forfeited`)] : [])),
    element("td", "", element("b", "", total)),
    ...[played, `${won}-${drawn}-${lost}`, difference].map((figure) => element("td", "", figure)),
  );
}

function matchCard({ players, score, winner, number }) {
  const [first, second] = players.map((name, side) => element("bdi", side === winner ? "winner" : "", name));
  const card = element("a", "panel", first, element("b", "", score.map(points).join(" : ")), second);
  return Object.assign(card, { href: matchLink(...players, number + 1) });
}

async function showMatch(choice) {
  wanted = choice;
  replay.pause();
  if (!choice) return find("#match").close();
  if (!find("#match").open) find("#match").showModal();
  try {
    const query = matchLink(choice.player, choice.opponent, choice.number).slice(1);
    const { match, rounds } = await ask("GET", `league/match?${query}`);
    if (choice !== wanted) return;
    replay.load(league.rules, rounds, match, choice.player);
    showTrouble("");
  } catch (error) {
    if (choice === wanted) showTrouble(error.message);
  }
}

function showTrouble(message) {
  find("#trouble").textContent = message;
  find("#board").hidden = Boolean(message);
}

async function poll() {
  const before = league;
  try {
    league = await ask("GET", "league");
  } catch (error) {
    return notify(...(league?.finished ? [] : [`${error.message} If the tournament was stopped, --resume goes on with it.`]));
  }
  const fields = [before, league].map((each) => JSON.stringify([each?.seed, each?.rules, each?.table.rows.toSorted()]));
  if (before && fields[0] !== fields[1]) return location.reload();
  if (before) notify();
  if (JSON.stringify(league) === JSON.stringify(before)) return;
  drawLeague();
  if (!before) picker.follow();
  else if (wanted && find("#board").hidden) showMatch(wanted);
}

find("#close").onclick = () => find("#match").close();
find("#match").onclose = () => {
  if (!wanted || find("#match").open) return;
  history.pushState(null, "", location.pathname);
  picker.follow();
};
find("#board").hidden = true;
(async () => {
  for (;;) await poll().then(() => sleep(POLL_MS));
})();
