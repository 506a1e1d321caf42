// @HEADING@
//
// It has no imports, and runs in Node and in a browser. The agent is the WebAssembly module at the end.
//   As a Softwire entry: module.exports.makeMove({ rounds: [{ p1: "R", p2: "P" }] })
//   In a page, where there is no `module`: const match = throwdown.@NAME@.newMatch();
//     then each round match.mix, match.forecast, match.choose() and match.tell(mine, theirs).
// @DECLARATION@
(function (agent) {
  "use strict";
  // The syntax is that of 2017, since Softwire's DynamiteJS parses nothing newer.

  const NOT_A_MOVE = -1;
  const MATCHES_KEPT = 4;
  const PAGE_BYTES = 65536;
  const { layout } = agent;

  // By hand, because a referee's sandbox may have neither atob nor Buffer.
  function fromBase64(text) {
    const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const digits = new Uint8Array(128);
    [...alphabet].forEach((digit, value) => (digits[digit.charCodeAt(0)] = value));
    const bytes = new Uint8Array((text.length * 3) >> 2);
    for (let index = 0; index < bytes.length; index++) {
      const first = ((index * 4) / 3) | 0;
      const pair = (digits[text.charCodeAt(first)] << 6) | digits[text.charCodeAt(first + 1)];
      bytes[index] = pair >> (4 - 2 * (index % 3));
    }
    return bytes;
  }

  // A record comes as runs: an offset, a length, then that many bytes. The rest of it is zero.
  function unpack(runs, record) {
    const view = new DataView(runs.buffer);
    for (let at = 0; at < runs.length; ) {
      const [offset, length] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
      record.set(runs.subarray(at + 8, at + 8 + length), offset);
      at += 8 + length;
    }
  }

  // From the system where there is one to ask, because a host or a rival can replace Math.random.
  function secretSeed() {
    const words = Uint32Array.from([0, 0], () => Math.random() * 2 ** 32);
    if (typeof crypto === "object" && crypto.getRandomValues) crypto.getRandomValues(words);
    return (BigInt(words[0]) << BigInt(32)) | BigInt(words[1]);
  }

  const kernel = new WebAssembly.Module(fromBase64(agent.kernel));
  const [settings, opening] = [fromBase64(agent.settings), fromBase64(agent.opening)];

  function moveReader(names, letters) {
    const numbers = new Map();
    names.forEach((name, move) => numbers.set(name, move).set(move, move));
    [...letters].forEach((letter, move) => numbers.set(letter, move).set(letter.toLowerCase(), move));
    return (move) => {
      const key = numbers.has(move) ? move : String(move).toLowerCase();
      return numbers.has(key) ? numbers.get(key) : NOT_A_MOVE;
    };
  }

  const [myNumber, theirNumber] = [moveReader(agent.moves, agent.letters), moveReader(agent.theirMoves, agent.theirLetters)];

  const READERS = {
    int64: (view, at) => Number(view.getBigInt64(at, true)),
    float64: (view, at) => view.getFloat64(at, true),
    bool: (view, at) => view.getUint8(at) !== 0,
  };

  // The agent in one match. Each has a memory of its own, which goes when the match does.
  class Match {
    constructor(seed) {
      const { memory, __heap_base: heap, [layout.symbol]: act } = new WebAssembly.Instance(kernel).exports;
      const spareAt = heap.value;
      const settingsAt = spareAt + 16;
      const seatAt = settingsAt + layout.settingsBytes;
      memory.grow(Math.ceil((seatAt + layout.seatBytes - spareAt) / PAGE_BYTES));
      unpack(settings, new Uint8Array(memory.buffer, settingsAt));
      unpack(opening, new Uint8Array(memory.buffer, seatAt));
      this._seat = new DataView(memory.buffer, seatAt);
      this._seat.setBigUint64(layout.seed, BigInt(seed), true);
      this._seat.setBigUint64(layout.noise, BigInt.asUintN(53, BigInt(seed) * BigInt("0x2545f4914f6cdd1d")), true);
      const result = new DataView(memory.buffer, spareAt);
      this._act = (action, mine = 0, theirs = 0) => {
        if (act(spareAt, spareAt + 8, settingsAt, seatAt, action, mine, theirs)) throw new Error("the agent failed");
        return result.getInt32(0, true);
      };
    }

    // The chance of each of its moves in the coming round.
    get mix() {
      return this._chances(layout.mix, agent.moves);
    }

    // The chance that it gives each of the opponent's.
    get forecast() {
      return this._chances(layout.forecast, agent.theirMoves);
    }

    // The score and the rest, from the agent's seat. `outcome` is 1, 0 or -1: how the match counts if it ends now.
    get state() {
      const fields = Object.entries(layout.state).map(([name, [at, type]]) => [name, READERS[type](this._seat, at)]);
      return Object.assign(Object.fromEntries(fields), { outcome: this._act(layout.outcome) });
    }

    // The number of a move, drawn from the mix.
    choose() {
      return this._act(layout.choose);
    }

    // Take in a round. Each move is a number, a letter or a name.
    tell(mine, theirs) {
      this._act(layout.tell, myNumber(mine), theirNumber(theirs));
    }

    // The same for a page that has no referee: Throwdown's own judges the moves, and adds any noise.
    play(mine, theirs) {
      if (this.state.over) throw new RangeError("the match is over");
      this._act(layout.play, myNumber(mine), theirNumber(theirs));
    }

    _chances(at, moves) {
      this._act(layout.decide);
      return moves.map((_, move) => READERS.float64(this._seat, at + 8 * move));
    }
  }

  const myMove = (round) => ("p1" in round ? round.p1 : round.myMove);
  const theirMove = (round) => ("p2" in round ? round.p2 : round.opponentMove);
  // Most recent first. A referee never says which match it asks about, and may give this bot both seats.
  let recent = [];

  function isContinued({ mine, theirs }, rounds) {
    if (mine.length > rounds.length) return false;
    for (let index = 0; index < mine.length; index++) {
      if (mine[index] !== myMove(rounds[index]) || theirs[index] !== theirMove(rounds[index])) return false;
    }
    return true;
  }

  function matchAfter(rounds) {
    const [longest] = recent.filter((each) => isContinued(each, rounds)).sort((a, b) => b.mine.length - a.mine.length);
    const tracked = longest || { match: new Match(secretSeed()), mine: [], theirs: [] };
    recent = [tracked, ...recent.filter((each) => each !== tracked)].slice(0, MATCHES_KEPT);
    for (const round of rounds.slice(tracked.mine.length)) {
      tracked.match.tell(myMove(round), theirMove(round));
      tracked.mine.push(myMove(round));
      tracked.theirs.push(theirMove(round));
    }
    return tracked.match;
  }

  class Bot {
    constructor() {
      const { name, moves, letters, theirMoves, theirLetters, payoffs, rules } = agent;
      Object.assign(this, { name, moves, letters, theirMoves, theirLetters, payoffs, rules });
    }

    // The letter of its next move. No rounds means a new match.
    makeMove(gamestate) {
      return agent.letters[matchAfter(gamestate.rounds || gamestate).choose()];
    }

    // The mix and the forecast behind the latest makeMove.
    get mix() {
      return recent.length ? recent[0].match.mix : undefined;
    }

    get forecast() {
      return recent.length ? recent[0].match.forecast : undefined;
    }

    newMatch(seed = secretSeed()) {
      return new Match(seed);
    }
  }

  if (typeof module === "object" && module && !module.nodeType) module.exports = new Bot();
  else globalThis.throwdown = Object.assign(Object.create(null), globalThis.throwdown, { [agent.name]: new Bot() });
})(@AGENT@);
