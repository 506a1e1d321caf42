"use strict";
// Small helpers for every page. Whatever came from a player goes into the page as text, never as markup.

const SIDES = ["first", "second"];

const find = (selector, within = document) => within.querySelector(selector);

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A player's text, set apart so that a right-to-left name cannot reorder the figures beside it. */
const isolated = (text, className = "") => element("bdi", className, text);

/** A score, to the referee's eight decimals and the terminal's ten digits. */
const points = (value) => String(Number(Number(value.toFixed(8)).toPrecision(10)));

const signed = (value) => (value > 0 ? "+" : "") + points(value);

/** A mean, to four digits. */
const roughly = (value) => points(Number(value.toPrecision(4)));

const percent = (share) => `${Math.round(100 * share)}%`;

const counted = (count, noun) => `${points(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Show a message over the foot of the page, where it moves nothing. With no parts, hide it. */
function notify(...parts) {
  const notice = find("#notice");
  const text = parts.map((part) => part.textContent ?? part).join("");
  // A screen reader repeats whatever is written again.
  if (text !== notice.textContent) notice.replaceChildren(...parts);
}
