// Fitting long names into their boxes. Names often differ only at the end or in the middle, so a cut keeps those parts.

const NAME_BOXES = ".fit, .clip";
const ALWAYS_FITS = 6;
const KEPT_ANYWAY = 2;
const ruler = document.createElement("canvas").getContext("2d");

/** A function that gives the width of a text in the type of `box`. */
function widthIn(box) {
  const { fontWeight, fontSize, fontFamily } = getComputedStyle(box);
  return (text) => Object.assign(ruler, { font: `${fontWeight} ${fontSize} ${fontFamily}` }).measureText(text).width;
}

/** The places of a name's characters, the most telling first: where it parts from another name, then its two ends. */
function tellingOrder(name, others) {
  const characters = [...name];
  const forks = new Set(others.map((other) => [...other]).map((other) => characters.findIndex((each, at) => each !== other[at])));
  // Part of a number would pass for another number.
  const inOneNumber = (...ends) => /^[\d.]+$/.test(characters.slice(Math.min(...ends), Math.max(...ends) + 1).join(""));
  const distance = (at, fork) => Math.abs(at - fork) / (inOneNumber(at, fork) ? 16 : at < fork ? 1 : 2);
  const fromFork = (at) => [...forks].filter((fork) => fork > KEPT_ANYWAY).map((fork) => distance(at, fork) - 2);
  const dullness = characters.map((_, at) => Math.min(at, characters.length - 1 - at, ...fromFork(at)));
  return [...characters.keys()].sort((one, other) => dullness[one] - dullness[other]);
}

/** The name as runs of { text, isCut }, with as few characters cut as lets `fits` accept what is shown. */
function shortened(name, others, fits) {
  const [characters, order] = [[...name], tellingOrder(name, others)];
  const keeping = (count) => {
    const [kept, runs] = [new Set([-1, ...order.slice(0, count), characters.length]), []];
    characters.forEach((character, at) => {
      // An ellipsis is no shorter than one character.
      const isCut = !kept.has(at) && !(kept.has(at - 1) && kept.has(at + 1));
      if (runs.at(-1)?.isCut === isCut) runs.at(-1).text += character;
      else runs.push({ text: character, isCut });
    });
    return runs;
  };
  let [least, most] = [1, characters.length];
  while (least < most) {
    const count = Math.ceil((least + most) / 2);
    if (fits(shownOf(keeping(count)))) least = count;
    else most = count - 1;
  }
  return keeping(least);
}

const shownOf = (runs) => runs.map(({ text, isCut }) => (isCut ? "…" : text)).join("");

/** Cut the names that overflow. What is cut is only hidden, so it is still found, copied and read aloud. */
function fitNames(within = document) {
  const boxes = [...within.querySelectorAll(NAME_BOXES)].filter((box) => box.textContent.length > ALWAYS_FITS);
  // Writing, measuring and writing again in three passes costs one layout, rather than one for each name.
  for (const box of boxes) if (find(".cut", box)) box.replaceChildren(box.textContent);
  const overflowing = boxes.flatMap((box) => {
    const side = getComputedStyle(box).writingMode.startsWith("vertical") ? "Height" : "Width";
    const [room, needed] = [box[`client${side}`], box[`scroll${side}`]];
    return needed > room ? [{ box, share: (room - 3) / needed, width: widthIn(box) }] : [];
  });
  if (!overflowing.length) return;
  const others = [...new Set(Array.from(document.querySelectorAll(`${NAME_BOXES}, option`), (box) => box.textContent))];
  for (const { box, share, width } of overflowing) {
    const name = (box.title = box.textContent);
    const runs = shortened(name, others, (shown) => width(shown) <= share * width(name));
    box.replaceChildren(...runs.map(({ text, isCut }) => (isCut ? element("span", "cut", element("span", "", text)) : text)));
  }
}

/** A closed list shows only the start of its choice, so options that would look alike get shorter labels. */
function fitOptions(select) {
  const [width, room] = [widthIn(select), select.clientWidth - 2.8 * parseFloat(getComputedStyle(select).fontSize)];
  const names = Array.from(select.options, (option) => option.text);
  for (const option of room > 0 ? select.options : []) {
    const start = option.text.slice(0, (option.text.length * room) / width(option.text) - 2);
    const looksAlike = width(option.text) > room && names.some((other) => other !== option.text && other.startsWith(start));
    option.label = looksAlike ? shownOf(shortened(option.text, names, (shown) => width(shown) <= room)) : option.text;
    option.title = option.text;
  }
}

function fitAllNames() {
  fitNames();
  document.querySelectorAll("select").forEach(fitOptions);
}

addEventListener("resize", fitAllNames);
addEventListener("toggle", fitAllNames, true);
