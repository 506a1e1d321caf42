// The host of Softwire's JavaScript entries: node softwire.cjs FILE
"use strict";

const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const { pathToFileURL } = require("url");
const { inspect } = require("util");
const vm = require("vm");

const [FROM_REFEREE, TO_REFEREE] = [3, 4];
const MODULE_SYNTAX = /^\s*(export\s|import\s*[\w{*"'])/m;

function say(line) {
  fs.writeSync(TO_REFEREE, line.slice(0, 4000).replaceAll("\n", "\r") + "\n");
}

function fail(error) {
  const lines = String(error?.stack ?? error).split("\n");
  const own = lines.filter((line) => line && !line.includes(__filename) && !/\bnode:|\(<anonymous>\)/.test(line));
  // The stack of a syntax error begins with its place.
  const headline = String(error).split("\n")[0];
  say("!" + [headline, ...own.filter((line) => line !== headline)].join("\n"));
  process.exit(0);
}

function* readLines() {
  const buffer = Buffer.alloc(4096);
  let unread = "";
  for (let count; (count = fs.readSync(FROM_REFEREE, buffer)); ) {
    const lines = (unread + buffer.toString("latin1", 0, count)).split("\n");
    unread = lines.pop();
    yield* lines;
  }
}

// SplitMix64 (Steele, Lea and Flood, 2014) seeds sfc32 (Doty-Humphrey), which needs no BigInt.
function seededRandom(seed) {
  const word = () => {
    let bits = (seed = BigInt.asUintN(64, seed + 0x9e3779b97f4a7c15n));
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return Number(bits >> 32n) | 0;
  };
  let [a, b, c, counter] = [word(), word(), word(), word()];
  return () => {
    const sum = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };
}

// Everything that the file might have meant as its bot.
async function runEntry(file) {
  const source = fs.readFileSync(file, "utf8").replace(/^#!.*/, "");
  // Compiled by hand, so that even `exports = new Bot()` is seen.
  const ending = `\n;return [exports, typeof Bot === "undefined" || Bot, typeof makeMove === "undefined" || { makeMove }];`;
  let script;
  try {
    const parameters = ["module", "exports", "require", "__filename", "__dirname"];
    script = vm.compileFunction(source + ending, parameters, { filename: file });
  } catch (error) {
    if (!MODULE_SYNTAX.test(source)) throw error;
    fs.writeFileSync(`${file}.mjs`, source);
    return [await import(pathToFileURL(`${file}.mjs`))];
  }
  const entry = { exports: {} };
  const others = script.call(entry.exports, entry, entry.exports, createRequire(file), file, path.dirname(file));
  return [entry.exports, ...(others ?? [])];
}

function findBot(candidates) {
  for (const candidate of candidates.flatMap((each) => [each, each?.default, ...Object.values(each ?? {})])) {
    if (typeof candidate?.makeMove === "function") return candidate;
    if (typeof candidate?.prototype?.makeMove === "function") return new candidate();
  }
  throw new TypeError("it exports nothing with a makeMove method");
}

function seedGenerators(seed) {
  const random = (Math.random = seededRandom(seed));
  if (!globalThis.crypto) return;
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.forEach((_, index) => (bytes[index] = random() * 256));
    return array;
  };
}

// Softwire's two referees name a round's moves differently. A bot can read both, and finds only its own referee's among the keys.
function roundMaker(source) {
  const forDynamiteJs = /\b(myMove|opponentMove)\b/.test(source) && !/\bp[12]\b/.test(source);
  const field = (value, enumerable) => ({ value, enumerable, writable: true, configurable: true });
  return ([mine, theirs]) =>
    Object.defineProperties({}, {
      p1: field(mine, !forDynamiteJs),
      p2: field(theirs, !forDynamiteJs),
      myMove: field(mine, forDynamiteJs),
      opponentMove: field(theirs, forDynamiteJs),
    });
}

async function play(file) {
  const lines = readLines();
  seedGenerators(BigInt(lines.next().value.split("\t")[0]));
  const round = roundMaker(fs.readFileSync(file, "utf8"));
  const bot = findBot(await runEntry(file));
  // One game state lasts the match, and entries keep it or write in it.
  const gamestate = { rounds: [] };
  const kind = bot.constructor?.name;
  say(`ready\t${kind && kind !== "Object" ? `${kind}.` : ""}makeMove`);
  for (const line of lines) {
    if (line !== "go") gamestate.rounds.push(round(line));
    const move = await bot.makeMove(gamestate);
    say(typeof move === "string" && /^[A-Z]$/i.test(move) ? move.toUpperCase() : `?${inspect(move)}`);
  }
  process.exit(0);
}

process.on("uncaughtException", fail);
process.on("beforeExit", () => fail("the promise that makeMove returned never settled"));
play(path.resolve(process.argv.pop())).catch(fail);
