// Playing a stored match back on the board.

const REPLAY_SECONDS = 20;
const FEWEST_ROUNDS_A_SECOND = 2;
const RULED_ROUNDS = { invalid_rounds: "invalid", water_rounds: "overspent" };

/** A stored match's rounds, each looked up in the engine's table (round_table.py). */
class StoredHistory {
  /** A row of numbers for each round: a million rounds would not fit as objects. */
  #totals;
  static #COLUMNS = 8;

  /** With `swapped`, its second player takes the first side. */
  constructor(rules, table, match, swapped) {
    const width = StoredHistory.#COLUMNS;
    this.swapped = swapped;
    this.moves = match.moves;
    this.length = match.rounds;
    this.rulings = [0, 1].map((side) => new Map(Object.entries(RULED_ROUNDS).flatMap(([key, ruling]) =>
      (match[key]?.[side] ?? []).map((round) => [round, ruling]))));
    this.#totals = new Float64Array(width * this.length);
    let totals = [0, 1, 0, 0, rules.sticks, rules.sticks, 0, 0];
    for (let round = 0; round < this.length; round++) {
      const [, pot, score0, score1, sticks0, sticks1, wins0, wins1] = totals;
      const entry = table[pot + this.moves[0][round] + this.moves[1][round] + (match.seat ?? "")];
      if (!entry) throw new Error("This match has too long a run of draws to be replayed here.");
      const [outcome, nextPot, gain0, gain1, used0, used1] = entry;
      totals = [outcome, nextPot, score0 + gain0, score1 + gain1, sticks0 - used0, sticks1 - used1];
      totals.push(wins0 + (outcome > 0), wins1 + (outcome < 0));
      this.#totals.set(totals, width * round);
    }
  }

  at(round) {
    const width = StoredHistory.#COLUMNS;
    const [outcome, pot, ...pairs] = this.#totals.subarray(width * round, width * (round + 1));
    const sides = this.swapped ? [1, 0] : [0, 1];
    const [score, sticks, wins] = [0, 2, 4].map((place) => sides.map((side) => pairs[place + side]));
    const rulings = sides.map((side) => this.rulings[side].get(round));
    const moves = sides.map((side) => this.moves[side][round]).join("");
    return { moves, outcome: this.swapped ? -outcome : outcome, pot, score, sticks, wins, rulings };
  }
}

/** The same result with its sides exchanged. */
function mirrored({ players, score, winner, forfeit, rounds, seed }) {
  const mirror = (each) => each && { ...each, player: 1 - each.player, also: mirror(each.also) };
  const sides = { players: players.toReversed(), score: score.toReversed(), winner: winner === null ? null : 1 - winner };
  return { ...sides, forfeit: mirror(forfeit), rounds, seed };
}

class Replay {
  #timer = null;

  constructor(root) {
    root.innerHTML = `<div id="playback">
      <button id="play" type="button">Play</button>
      <input id="round" type="range" min="0" aria-label="Round" autocomplete="off">
    </div>`;
    this.board = new Board(root);
    find("#play").onclick = () => (this.#timer ? this.pause() : this.play());
    find("#round").oninput = (event) => {
      this.pause();
      this.#show(event.target.valueAsNumber);
    };
  }

  /** Show how a match ended, with `player` on the left. */
  load(rules, table, match, player) {
    this.pause();
    const swapped = match.players[0] !== player;
    this.history = new StoredHistory(rules, table, match, swapped);
    this.match = swapped ? mirrored(match) : match;
    this.board.load(this.match.players, sideOf(rules, swapped !== ((match.seat ?? 0) !== rules.seat)));
    find("#round").max = match.rounds;
    this.#show(match.rounds);
  }

  play() {
    const { rounds } = this.match;
    const [from, started] = [this.played < rounds ? this.played : 0, performance.now()];
    const roundsASecond = Math.max(FEWEST_ROUNDS_A_SECOND, rounds / REPLAY_SECONDS);
    find("#play").textContent = "Pause";
    const advance = () => {
      const played = Math.min(rounds, from + Math.floor(((performance.now() - started) / 1000) * roundsASecond));
      if (played !== this.played) this.#show(played);
      if (played < rounds) this.#timer = requestAnimationFrame(advance);
      else this.pause();
    };
    advance();
  }

  pause() {
    cancelAnimationFrame(this.#timer);
    this.#timer = null;
    find("#play").textContent = "Play";
  }

  #show(played) {
    const { match } = this;
    find("#round").value = this.played = played;
    this.board.draw(this.history, { played, result: played === match.rounds ? match : null, seed: match.seed });
  }
}
