// The board: one match on the screen.
//
// It draws rounds that the engine has scored. A round is { moves: "RP", outcome, score, wins, sticks, pot, rulings },
// as things stand after it, with the outcome as the first side had it. A history is anything with `at` and `length`.

const TAPE_ROUNDS = 40;
const MOST_CHANCES = 6;

const seatMarkup = (side) => `
  <article class="seat ${SIDES[side]}">
    <h2 class="name fit" id="name-${side}" dir="auto"></h2>
    <p class="score" id="score-${side}"></p>
    <div class="throw"></div>
    <progress class="bar" aria-label="Score"></progress>
    <p class="wins"></p>
    <p class="thrown fit"></p>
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
  <div id="legend" role="group" aria-label="What each move scores"></div>
  <div id="tape" class="panel" role="group" aria-label="The latest rounds, newest last"></div>
  <div id="insight">
    ${forecastMarkup(0)}
    ${RACE_MARKUP}
    ${forecastMarkup(1)}
  </div>
  <div id="small-print">
    <p id="rules-used"></p>
    <p id="seed-used"></p>
  </div>`;

class Board {
  /** What `root` already holds becomes the controls, which sit under the two seats. */
  constructor(root) {
    const controls = [...root.children];
    this.root = root;
    root.innerHTML = BOARD_MARKUP;
    find("#controls").append(...controls);
  }

  /** Set up for a match. `personPlays` if the first side is the viewer. */
  load(players, rules, personPlays = false) {
    const payoffs = [rules.game, rules.other.game].flatMap((game) => game.payoffs.flat());
    const [lowest, highest] = [rules.pays_both ? Math.min(0, ...payoffs) : 0, Math.max(rules.draw_points, ...payoffs)];
    Object.assign(this, { players, rules, personPlays, lowest, highest });
    players.forEach((name, side) => Object.assign(find(`#name-${side}`), { textContent: name, title: name }));
    find("#goal").textContent = rules.target ? `first to ${rules.target}` : `of ${rules.ends_by_chance ? "up to " : ""}${rules.rounds}`;
    find("#pot-box").hidden = !rules.pot;
    find("#legend").replaceChildren(legendOf(rules));
    find("#rules-used").replaceChildren("Rules: ", isolated(rules.spec), `. ${notesOn(rules)}`);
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
      this.#drawSeat(side, round, score[side], played);
      this.#drawForecast(side, round, forecasts[side]);
    }
    this.#drawEnding(result);
    this.#drawTape(history, played);
    drawRace(this, history, played, score);
    for (const cell of document.querySelectorAll("#legend td")) cell.classList.toggle("came", cell.dataset.moves === round.moves);
    fitNames(this.root);
  }

  #drawSeat(side, round, score, played) {
    const { rules, lowest, highest } = this;
    const seat = find(`.seat.${SIDES[side]}`);
    find(".score", seat).textContent = points(score);
    find(".score", seat).style.setProperty("--digits", points(score).length);
    // Where payoffs can be negative, the bar counts from the worst that could have happened.
    const bar = rules.target ? [rules.target, score] : [rules.rounds * (highest - lowest) || 1, score - played * lowest];
    Object.assign(find(".bar", seat), { max: bar[0], value: bar[1] });
    const mean = played ? `${roughly(round.score[side] / played)} a round` : "";
    find(".wins", seat).textContent = rules.is_zero_sum ? `Rounds won: ${round.wins[side]}` : mean;
    find(".throw", seat).replaceChildren(...(round.moves ? [this.#tile(round, side)] : []));
    find(".thrown", seat).textContent = round.moves ? describeMove(sideOf(rules, side), round.moves[side], round.rulings?.[side]) : "";
    find(".sticks", seat).hidden = rules.sticks === 0;
    Object.assign(find(".sticks progress", seat), { max: rules.sticks || 1, value: round.sticks[side] });
    find(".sticks span", seat).textContent = `Sticks left: ${round.sticks[side]}`;
  }

  /** A throw shows whether it won its round, or where both sides can gain, what it paid. */
  #tile(round, side) {
    const { lowest, highest } = this;
    const [rules, letter, ruling] = [sideOf(this.rules, side), round.moves[side], round.rulings?.[side]];
    const look = rules.is_zero_sum ? ["lost", "drew", "won"][1 + (side ? -round.outcome : round.outcome)] : "paid";
    const tile = element("div", `tile ${SIDES[side]} ${look} ${ruling ?? ""}`, moveIcon(rules, letter, ruling));
    if (!rules.is_zero_sum) {
      const payoff = payoffOf(rules, letter, round.moves[1 - side]);
      tile.append(element("b", "", signed(payoff)));
      tile.style.cssText = `--share: ${(payoff - lowest) / (highest - lowest || 1)}; --digits: ${signed(payoff).length}`;
    }
    return Object.assign(tile, { title: describeMove(rules, letter, ruling) });
  }

  #drawForecast(side, round, forecast) {
    const panel = find(`.forecast.${SIDES[side]}`);
    panel.hidden = !forecast;
    if (!forecast) return;
    find(".expected", panel).replaceChildren(...this.#chances(forecast.expected, round, 1 - side));
    find(".mix", panel).replaceChildren(...this.#chances(forecast.mix, round, side));
  }

  /** In a large game, only the likeliest moves and the one that came. */
  #chances(chances, round, side) {
    const [rules, came] = [sideOf(this.rules, side), round.moves[side]];
    const moves = Array.from(rules.letters, (letter, move) => ({ letter, move }));
    const weight = ({ letter, move }) => (letter === came ? 2 : chances[move]);
    const shown = [...moves].sort((one, other) => weight(other) - weight(one)).slice(0, MOST_CHANCES);
    return moves.filter((each) => shown.includes(each)).map(({ letter, move }) => {
      const bar = Object.assign(element("progress"), { value: chances[move], ariaHidden: true });
      const parts = [element("span", "fit", moveName(rules, letter)), bar, element("span", "", percent(chances[move]))];
      return element("div", letter === came ? "chance came" : "chance", ...parts);
    });
  }

  #drawEnding(result) {
    if (result && result === this.result) return;
    this.result = result;
    find("#ending").classList.toggle("over", result !== null);
    find("#verdict").replaceChildren(...(result ? verdictParts(this.rules, result, this.personPlays) : []));
    find("#reason").textContent = result && (this.rules.is_zero_sum || result.forfeit) ? verdictReason(this.rules, result) : "";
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
}
