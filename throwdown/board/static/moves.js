// The moves' names and pictures.

/** By name: an outline, and the lines drawn on it. Any other move shows its letter. */
const PICTURES = new Map(Object.entries({
  rock: ["M10 62 22 28 52 14 80 28 92 60 74 84H28Z", "M22 28 42 46 52 14M42 46 66 56 80 28M66 56 74 84M42 46 28 84"],
  paper: ["M22 9H60L80 29V91H22Z", "M60 9V29H80M35 46H67M35 60H67M35 74H56"],
  scissors: [
    "M14 77a14 14 0 1 0 28 0a14 14 0 1 0-28 0M58 77a14 14 0 1 0 28 0a14 14 0 1 0-28 0" +
      "M36 65 72 9Q76 28 57 52ZM64 65 28 9Q24 28 43 52Z",
    "",
  ],
  dynamite: ["M8 74 50 32 68 50 26 92Z", "M20 62 38 80M38 44 56 62M59 41Q72 36 74 26M77 7V13M93 23H87M89 11 85 15M64 12 68 16"],
  waterbomb: ["M50 8Q80 44 80 62A30 30 0 0 1 20 62Q20 44 50 8Z", "M34 63A16 16 0 0 0 49 78"],
  lizard: [
    "M50 6Q65 17 56 29Q68 48 54 68H46Q32 48 44 29Q35 17 50 6Z",
    "M40 37 26 39 20 27M60 37 74 39 80 27M41 59 27 61 22 73M59 59 73 61 78 73M50 68Q48 94 70 91",
  ],
  spock: ["M38 92 12 62 19 54 34 64 23 17 42 12 54 50 64 10 83 15 76 68 70 92Z", "M33 15 42 52M73 13 66 52"],
  well: ["M22 60H78V91H22ZM12 30 50 8 88 30Z", "M28 30V60M72 30V60M50 30V48M22 75H78M41 60V75M60 75V91"],
}));
const CROSS = ["", "M24 24 76 76M76 24 24 76"];
const BADGE = ["M8 50a42 42 0 1 0 84 0a42 42 0 1 0-84 0", ""];

/** What the referee or the rules' noise made of a move, after its name. */
const RULINGS = { overspent: "no dynamite left", noise: "changed by noise" };

/** The rules as the first side (0) or the second has them. */
function sideOf(rules, side) {
  const { game, letters, seat, other } = rules;
  return side ? { ...rules, ...other, seat: seat && 3 - seat, other: { game, letters } } : rules;
}

function moveName(rules, letter) {
  const name = rules.game.names[rules.letters.indexOf(letter)];
  return name[0].toUpperCase() + name.slice(1);
}

function describeMove(rules, letter, ruling) {
  if (ruling === "invalid") return "Invalid move";
  return moveName(rules, letter) + (ruling ? ` (${RULINGS[ruling]})` : "");
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function moveIcon(rules, letter, ruling) {
  const picture = ruling === "invalid" ? CROSS : PICTURES.get(moveName(rules, letter).toLowerCase());
  const [outline, lines] = picture ?? BADGE;
  return svgElement(
    "svg",
    { class: "icon", viewBox: "0 0 100 100", role: "img", "aria-label": describeMove(rules, letter, ruling) },
    svgElement("path", { d: outline }),
    picture ? svgElement("path", { d: lines, fill: "none" }) : svgElement("text", { x: 50, y: 68 }, letter),
  );
}

/** Such as "Rock beats scissors (2 points), lizard". A tooltip holds no markup, so Unicode's isolates stand for `bdi`. */
function describeWins(rules, letter) {
  const [{ names }, { payoffs }] = [rules.other.game, rules.game];
  const wins = payoffs[rules.letters.indexOf(letter)].flatMap((payoff, move) =>
    payoff > 0 ? [`\u2068${names[move]}\u2069${payoff === 1 ? "" : ` (${counted(payoff, "point")})`}`] : []);
  return `${moveName(rules, letter)} beats ${wins.join(", ") || "nothing"}`;
}
