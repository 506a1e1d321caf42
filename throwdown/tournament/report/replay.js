"use strict";
// One match on the screen: the scoreboard, the two charts and the moves.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const SEATS = ["first", "second"];
const MOVES_SHOWN = 40;
const REPLAY_SECONDS = 15;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const formatted = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// The page packs a round into one letter; the log spells out both players' moves.
function movesOf(match) {
  if (match.moves) return match.moves.map((text) => Array.from(text, (letter) => data.letters.indexOf(letter)));
  const codes = Array.from(match.packed, (letter) => letter.charCodeAt(0) - "a".charCodeAt(0));
  const kinds = data.letters.length;
  return [codes.map((code) => Math.floor(code / kinds)), codes.map((code) => code % kinds)];
}

// Each side's score before the first round and after every one.
function scoresOf([mine, theirs]) {
  const scores = [[0], [0]];
  let pot = 1;
  mine.forEach((move, round) => {
    const outcome = data.outcomes[move][theirs[round]];
    const gains = outcome ? [outcome > 0 ? pot : 0, outcome < 0 ? pot : 0] : Array(2).fill(data.rules.draw_points);
    scores.forEach((side, seat) => side.push(side[round] + gains[seat]));
    pot = data.rules.pot && !outcome ? pot + 1 : 1;
  });
  return scores;
}

function verdictOf(match) {
  const parts = [];
  for (let forfeit = match.forfeit; forfeit; forfeit = forfeit.also) {
    parts.push(`${match.players[forfeit.player]} forfeits in round ${forfeit.round}: ${forfeit.reason.split("\n")[0]}`);
  }
  if (match.winner !== null) {
    const [high, low] = [match.winner, 1 - match.winner].map((seat) => formatted(match.score[seat]));
    parts.push(`${match.players[match.winner]} wins, ${high} to ${low}`);
  } else {
    parts.push(match.forfeit ? "both lose" : "drawn");
  }
  return [...parts, `seed ${match.seed}`].join(" · ");
}

function chart(canvas, lines, until) {
  const scale = devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  const em = parseFloat(getComputedStyle(canvas).fontSize);
  const last = Math.max(1, lines[0].values.length - 1);
  const [low, high] = [Math.min, Math.max].map((pick) =>
    pick(...lines.map((line) => line.values.reduce((a, b) => pick(a, b)))));
  const x = (round) => 3.5 * em + (round / last) * (width - 5.5 * em);
  const y = (value) => em + ((high - value) / (high - low || 1)) * (height - 3 * em);

  Object.assign(pen, { font: `${0.8 * em}px system-ui`, fillStyle: colour("quiet"), strokeStyle: colour("line") });
  Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
  for (const value of ticks(low, high)) {
    pen.fillText(formatted(value), x(0) - em / 2, y(value));
    pen.stroke(new Path2D(`M${x(0)} ${y(value)}H${x(last)}`));
  }
  pen.textAlign = "center";
  for (const round of ticks(0, last)) pen.fillText(formatted(round), x(round), height - em);

  Object.assign(pen, { lineWidth: em / 7, lineJoin: "round" });
  const stride = Math.ceil(last / (2 * width));
  for (const { values, seat, filled } of lines) {
    const path = new Path2D();
    for (let round = 0; round < until; round += stride) path.lineTo(x(round), y(values[round]));
    path.lineTo(x(until), y(values[until]));
    pen.strokeStyle = pen.fillStyle = colour(seat);
    if (filled) {
      path.lineTo(x(until), y(0));
      pen.fill(path);
    } else {
      pen.stroke(path);
    }
  }
}

// A few round numbers from low to high.
function ticks(low, high) {
  const rough = Math.max(1, (high - low) / 6);
  const step = [1, 2, 5, 10].map((unit) => unit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step + 0);
}

const replay = {
  timer: null,

  // `seat` is the one whose player is drawn on the left.
  load(match, seat) {
    const order = [seat, 1 - seat];
    const moves = movesOf(match);
    this.moves = order.map((side) => moves[side]);
    this.scores = scoresOf(this.moves);
    const lead = this.scores[0].map((score, round) => score - this.scores[1][round]);
    this.leads = [Math.max, Math.min].map((pick) => lead.map((value) => pick(value, 0)));
    this.awarded = match.forfeit && order.map((side) => match.score[side]);
    order.forEach((side, place) => (byId("name-" + place).textContent = match.players[side]));
    byId("verdict").textContent = verdictOf(match);
    byId("round").max = this.rounds = match.rounds;
    this.pause();
    this.show(match.rounds);
  },

  show(round) {
    byId("round").value = this.round = round;
    byId("round-label").textContent = `round ${formatted(round)} of ${formatted(this.rounds)}`;
    const now = (round === this.rounds && this.awarded) || this.scores.map((side) => side[round]);
    now.forEach((score, place) => (byId("score-" + place).textContent = formatted(score)));
    chart(byId("race"), this.scores.map((values, place) => ({ values, seat: SEATS[place] })), round);
    chart(byId("lead"), this.leads.map((values, place) => ({ values, seat: SEATS[place], filled: true })), round);
    const tiles = [];
    for (let index = Math.max(0, round - MOVES_SHOWN); index < round; index++) {
      const pair = this.moves.map((side) => side[index]);
      pair.forEach((move, place) => {
        const won = data.outcomes[move][pair[1 - place]] > 0;
        tiles.push(element("b", data.letters[move], SEATS[place] + (won ? " won" : "")));
        tiles.at(-1).title = `round ${index + 1}`;
      });
    }
    byId("moves").replaceChildren(...tiles);
  },

  play() {
    const [from, started] = [this.round < this.rounds ? this.round : 0, performance.now()];
    byId("play").textContent = "Pause";
    const advance = () => {
      const share = (performance.now() - started) / 1000 / REPLAY_SECONDS;
      this.show(Math.min(this.rounds, from + Math.floor(share * this.rounds)));
      if (this.round < this.rounds) this.timer = requestAnimationFrame(advance);
      else this.pause();
    };
    advance();
  },

  pause() {
    cancelAnimationFrame(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
  },
};

byId("play").onclick = () => (replay.timer ? replay.pause() : replay.play());
byId("round").oninput = (event) => {
  replay.pause();
  replay.show(event.target.valueAsNumber);
};
onresize = () => replay.moves && replay.show(replay.round);
