// The board: one match on the screen.
//
// It draws rounds that the engine has scored. A round is { moves: "RP", outcome, score, wins, sticks, pot, rulings },
// as things stand after it, with the outcome as the first side had it. A history is anything with `at` and `length`.

const SIDES = ["first", "second"];
const TAPE_ROUNDS = 40;
const CHART_POINTS = 500;

const seatMarkup = (side) => `
  <article class="seat ${SIDES[side]}">
    <h2 class="name" id="name-${side}" dir="auto"></h2>
    <p class="score" id="score-${side}"></p>
    <div class="throw"></div>
    <progress class="bar" aria-label="Score"></progress>
    <p class="wins"></p>
    <p class="thrown"></p>
    <div class="sticks"><span></span><progress aria-label="Dynamite left"></progress></div>
  </article>`;

const forecastMarkup = (side) => `
  <div class="forecast panel ${SIDES[side]}" hidden>
    <div><p class="caption">It expected</p><div class="expected"></div></div>
    <div><p class="caption">So it drew from</p><div class="mix"></div></div>
  </div>`;

const BOARD_MARKUP = `
  <div id="seats">
    ${seatMarkup(0)}
    <div id="middle">
      <div id="round-box"><p class="caption">Round</p><p id="played"></p><p id="goal"></p></div>
      <div id="pot-box"><p class="caption">Pot</p><p id="pot"></p></div>
    </div>
    ${seatMarkup(1)}
  </div>
  <div id="controls"></div>
  <div id="ending" role="status"><p><b id="verdict"></b> <span id="reason"></span></p><div id="faults"></div></div>
  <div id="tape" class="panel" role="group" aria-label="The latest rounds, newest last"></div>
  <div id="insight">
    ${forecastMarkup(0)}
    <div id="race" class="panel">
      <p id="lead"></p>
      <svg viewBox="0 -100 1000 200" preserveAspectRatio="none" role="img" aria-label="The lead, round by round">
        <line x2="1000"/><polygon class="first"/><polygon class="second"/>
      </svg>
      <p id="widest"></p>
    </div>
    ${forecastMarkup(1)}
  </div>
  <div id="small-print">
    <details id="legend"><summary></summary><ul></ul></details>
    <p id="seed-used"></p>
  </div>`;

class Board {
  /** What `root` already holds becomes the controls, which sit under the two seats. */
  constructor(root) {
    const controls = [...root.children];
    root.innerHTML = BOARD_MARKUP;
    find("#controls").append(...controls);
  }

  /** Set up for a match. `personPlays` if the first side is the viewer. */
  load(players, rules, personPlays = false) {
    Object.assign(this, { players, rules, personPlays });
    players.forEach((name, side) => Object.assign(find(`#name-${side}`), { textContent: name, title: name }));
    find("#goal").textContent = rules.target ? `first to ${rules.target}` : `of ${rules.rounds}`;
    find("#pot-box").hidden = !rules.pot;
    find("#legend summary").textContent = `Rules: ${rules.spec}`;
    find("#legend ul").replaceChildren(...this.#legend().map((parts) => element("li", "", ...parts)));
  }

  /** Show the first `played` rounds of `history`, and the `result` if the match ends there. */
  draw(history, { played = history.length, result = null, forecasts = [null, null], seed = null } = {}) {
    const { sticks } = this.rules;
    const round = played ? history.at(played - 1) : { score: [0, 0], wins: [0, 0], sticks: [sticks, sticks], pot: 1 };
    // A forfeit awards points that no round did.
    const score = result?.score ?? round.score;
    find("#played").textContent = played;
    find("#pot").textContent = round.pot;
    find("#pot-box").classList.toggle("rich", round.pot > 1);
    find("#seed-used").textContent = seed === null ? "" : `seed ${seed}`;
    for (const side of [0, 1]) {
      this.#drawSeat(side, round, score[side]);
      this.#drawForecast(side, round, forecasts[side]);
    }
    this.#drawEnding(result);
    this.#drawTape(history, played);
    this.#drawLead(history, played, score[0] - score[1]);
  }

  #legend() {
    const { rules } = this;
    const notes = [
      rules.pot && "A draw adds a point to the pot, which the next winner takes.",
      rules.draw_points && `A draw scores ${points(rules.draw_points)} for each side.`,
      rules.sticks && `Each side has ${counted(rules.sticks, "stick")} of dynamite.`,
      rules.noise && `Noise replaces ${points(100 * rules.noise)}% of throws with a random move.`,
      rules.margin && `A win takes a lead of ${rules.margin}.`,
      "The throw that won its round is filled in.",
    ];
    return [
      ...Array.from(rules.letters, (each) => [moveIcon(rules, each), describeWins(rules, each)]),
      ...notes.filter(Boolean).map((note) => [note]),
    ];
  }

  #drawSeat(side, round, score) {
    const { rules } = this;
    const seat = find(`.seat.${SIDES[side]}`);
    find(".score", seat).textContent = points(score);
    find(".score", seat).style.setProperty("--digits", points(score).length);
    const most = rules.target || rules.rounds * Math.max(1, ...rules.game.payoffs.flat());
    Object.assign(find(".bar", seat), { max: most, value: score });
    find(".wins", seat).textContent = `Rounds won: ${round.wins[side]}`;
    find(".throw", seat).replaceChildren(...(round.moves ? [this.#tile(round, side)] : []));
    find(".thrown", seat).textContent = round.moves ? describeMove(rules, round.moves[side], round.rulings?.[side]) : "";
    find(".sticks", seat).hidden = rules.sticks === 0;
    Object.assign(find(".sticks progress", seat), { max: rules.sticks || 1, value: round.sticks[side] });
    find(".sticks span", seat).textContent = `Sticks left: ${round.sticks[side]}`;
  }

  #tile(round, side) {
    const outcome = ["lost", "drew", "won"][1 + (side ? -round.outcome : round.outcome)];
    const [letter, ruling] = [round.moves[side], round.rulings?.[side]];
    const tile = element("div", `tile ${SIDES[side]} ${outcome} ${ruling ?? ""}`, moveIcon(this.rules, letter, ruling));
    return Object.assign(tile, { title: describeMove(this.rules, letter, ruling) });
  }

  #drawForecast(side, round, forecast) {
    const panel = find(`.forecast.${SIDES[side]}`);
    panel.hidden = !forecast;
    if (!forecast) return;
    find(".expected", panel).replaceChildren(...this.#chances(forecast.expected, round.moves[1 - side]));
    find(".mix", panel).replaceChildren(...this.#chances(forecast.mix, round.moves[side]));
  }

  #chances(chances, came) {
    return Array.from(this.rules.letters, (letter, move) => {
      const bar = Object.assign(element("progress"), { value: chances[move], ariaHidden: true });
      const parts = [element("span", "", moveName(this.rules, letter)), bar, element("span", "", percent(chances[move]))];
      return element("div", letter === came ? "chance came" : "chance", ...parts);
    });
  }

  #drawEnding(result) {
    if (result && result === this.result) return;
    this.result = result;
    find("#ending").classList.toggle("over", result !== null);
    find("#verdict").replaceChildren(...(result ? verdictParts(result, this.personPlays) : []));
    find("#reason").textContent = result ? verdictReason(this.rules, result) : "";
    const faults = (result ? forfeitsOf(result) : []).map(({ player, round, reason }) =>
      element("p", "fault", isolated(result.players[player]), ` forfeits in round ${round}: `, isolated(reason)));
    find("#faults").replaceChildren(...faults);
  }

  /** The newest comes first, and the styles lay them out from the right, so a narrow screen loses the oldest. */
  #drawTape(history, played) {
    const columns = Array.from({ length: Math.min(played, TAPE_ROUNDS) }, (_, age) => {
      const round = history.at(played - 1 - age);
      return element("div", "", this.#tile(round, 0), this.#tile(round, 1));
    });
    find("#tape").replaceChildren(...columns);
  }

  #drawLead(history, played, lead) {
    const leader = isolated(this.players[lead > 0 ? 0 : 1]);
    const gap = Number(Math.abs(lead).toFixed(6));
    find("#lead").replaceChildren(...(gap ? [`Ahead by ${points(gap)}: `, leader] : ["Level"]));

    const samples = [];
    for (let at = played, stride = Math.ceil(played / CHART_POINTS); at > 0; at -= stride) {
      const { score } = history.at(at - 1);
      samples.push([at, score[0] - score[1]]);
    }
    const reach = Math.ceil(Math.max(5, ...samples.map(([, value]) => Math.abs(value))));
    find("#widest").textContent = `The lead by round, up to ${reach} either way`;
    const x = (rounds) => (1000 * rounds) / Math.max(history.length, TAPE_ROUNDS);
    [Math.max, Math.min].forEach((ownHalf, side) => {
      const outline = samples.map(([at, value]) => `${x(at)},${(-97 * ownHalf(value, 0)) / reach}`);
      find(`#race .${SIDES[side]}`).setAttribute("points", `${x(played)},0 ${outline.join(" ")} 0,0`);
    });
  }
}
