// Softwire's format, in JavaScript; p1 is this bot. It plays at random, and answers dynamite with dynamite
// after a draw. Nothing tells it the rules, so by never throwing first it can play classic matches too.
class Bot {
  makeMove({ rounds }) {
    const last = rounds.at(-1);
    const provoked = rounds.some((round) => round.p2 === "D");
    const spent = rounds.filter((round) => round.p1 === "D").length;
    if (provoked && spent < 100 && last.p1 === last.p2) return "D";
    return "RPS"[Math.floor(Math.random() * 3)];
  }
}

module.exports = new Bot();
