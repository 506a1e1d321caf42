// Softwire's referees, with the input and output of referee.py: node referee.cjs FILE runner|dynamitejs [mixes]
const fs = require("fs");

const [file, dialect, mixes] = process.argv.slice(2);
// So that a comparison of mixes meets the same match each time.
if (mixes) Object.defineProperty(globalThis, "crypto", { value: { getRandomValues: (words) => words.fill(1) } });
// The Node runner evals the file with `module` in scope, and one object plays match after match.
const bot = ((module, require) => (eval(fs.readFileSync(file, "utf8")), module.exports))({ exports: {} });

let gamestate;
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (theirs) => {
    if (theirs.startsWith("new")) return (gamestate = { rounds: [] });
    const mine = bot.makeMove(gamestate);
    if (mixes) fs.writeSync(2, bot.mix.join(" ") + "\n");
    gamestate.rounds.push(dialect === "runner" ? { p1: mine, p2: theirs } : { myMove: mine, opponentMove: theirs });
    fs.writeSync(1, mine + "\n");
  });
