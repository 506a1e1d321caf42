// The live league: it asks for the standings every second, and plays back any finished match.

const POLL_MS = 1000;

const replay = new Replay(find("#board"));
const picker = new MatchPicker(find("#picker"), showMatch);
const heatMap = new CrossTable(find("#heat-map"), (player, opponent) => picker.choose(player, opponent));

let league = null;
/** The choice that the board shows, or is waiting to show. */
let wanted = null;
/** The match on the board, as JSON. */
let shown = "";

function drawLeague() {
  const { played, total, finished, standings, table, latest } = league;
  document.body.classList.toggle("finished", finished);
  document.body.style.setProperty("--players", standings.length);
  find("#about").replaceChildren("Rules ", isolated(league.rules.spec), ` · seed ${league.seed}`);
  find("#progress-text").textContent = finished ? `Final: ${total} played` : `${played} of ${total} played`;
  Object.assign(find("#progress"), { max: total, value: played });
  find("#report").hidden = !finished;
  find("#ranked-by").textContent = league.ranked_by;
  const per = league.rules.ends_by_chance ? "round" : "match";
  find("#mean").textContent = `A ${per}`;
  find("#per")?.replaceChildren(per);
  document.body.classList.toggle("both-gain", !league.rules.is_zero_sum);
  redraw(find("#standings tbody"), standings.map(standingRow));
  heatMap.draw(table, heatScale(table, league.rules));
  picker.offer(table);
  redraw(find("#latest"), latest.map(matchCard));
  fitNames();
}

/** A link does not change while it is pressed, and the focus stays in its place. */
function redraw(parent, children) {
  if (find("a:active", parent)) return;
  const focused = [...parent.querySelectorAll("a")].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  parent.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
}

function standingRow({ rank, player, total, played, won, drawn, lost, forfeits, first_forfeit: first, difference, mean }) {
  const name = Object.assign(element("b", "clip", player), { dir: "auto", title: player });
  const badge = first && Object.assign(element("a", "badge bad", `${forfeits} forfeited`), {
    href: matchLink(player, first.opponent, first.number + 1),
    title: "See why",
  });
  const figures = league.rules.is_zero_sum ? [played, `${won}-${drawn}-${lost}`, difference] : [played, mean];
  return element(
    "tr",
    rank === 1 && played ? "leader" : "",
    element("td", "place", rank),
    element("td", "name", name, badge || ""),
    element("td", "", element("b", "", total)),
    ...figures.map((figure) => element("td", "", figure)),
  );
}

function matchCard({ players, score, winner, number, forfeit }) {
  const forfeited = forfeitsOf({ forfeit }).map(({ player }) => player);
  const look = (side) => (forfeited.includes(side) ? "forfeiter" : side === winner || !league.rules.is_zero_sum ? "winner" : "");
  const lines = players.flatMap((name, side) => [
    isolated(name, `fit ${look(side)}`),
    element("b", look(side), forfeited.includes(side) ? element("small", "", "forfeit ") : "", points(score[side])),
  ]);
  return Object.assign(element("a", "panel", ...lines), { href: matchLink(...players, number + 1) });
}

function showMatch(choice) {
  [wanted, shown] = [choice, ""];
  replay.pause();
  if (!choice) return find("#match").close();
  if (!find("#match").open) find("#match").showModal();
  fitAllNames();
  fetchMatch(choice);
}

/** A replay that is under way goes on, unless its match has been played again. */
async function fetchMatch(choice) {
  try {
    const query = matchLink(choice.player, choice.opponent, choice.number).slice(1);
    const { match, rounds } = await ask("GET", `league/match?${query}`);
    if (choice !== wanted || JSON.stringify(match) === shown) return;
    shown = JSON.stringify(match);
    showTrouble("");
    replay.load(league.rules, rounds, match, choice.player);
  } catch (error) {
    if (choice !== wanted) return;
    shown = "";
    showTrouble(error.message);
  }
}

function showTrouble(message) {
  find("#trouble").textContent = message;
  find("#board").hidden = Boolean(message);
}

/** What changes when the chosen match may have: the run, or its pairing's cell. */
function newsOf({ run, table }) {
  return JSON.stringify([run, table.cells[table.rows.indexOf(wanted.player)][table.columns.indexOf(wanted.opponent)]]);
}

function describeWait([first, second], seconds) {
  return ["Waiting for ", isolated(first), " against ", isolated(second), `, for ${seconds} s so far.`];
}

async function poll() {
  const before = league;
  try {
    league = await ask("GET", "league");
  } catch (error) {
    find("#awaited").replaceChildren();
    return notify(...(league?.finished ? [] : [`${error.message} If the tournament was stopped, its terminal says how to go on.`]));
  }
  const fields = [before, league].map((each) => JSON.stringify([each?.seed, each?.rules, each?.table.rows.toSorted()]));
  if (before && fields[0] !== fields[1]) return location.reload();
  if (before) notify();
  find("#awaited").replaceChildren(...(league.awaited ? describeWait(...league.awaited) : []));
  if (JSON.stringify({ ...league, awaited: null }) === JSON.stringify({ ...before, awaited: null })) return;
  drawLeague();
  if (!before) return picker.follow();
  if (!wanted || (shown && newsOf(league) === newsOf(before))) return;
  const { player, opponent, number } = wanted;
  fetchMatch((wanted = picker.show(player, opponent, number)));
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
