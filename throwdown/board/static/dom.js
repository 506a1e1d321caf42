"use strict";
// Small helpers for every page. Whatever came from a player goes into the page as text, never as markup.

const find = (selector, within = document) => within.querySelector(selector);

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A player's text, set apart so that a right-to-left name cannot reorder the figures beside it. */
const isolated = (text) => element("bdi", "", text);

/** A score, to the terminal's ten digits. */
const points = (value) => String(Number(value.toPrecision(10)));

const percent = (share) => `${Math.round(100 * share)}%`;

const counted = (count, noun) => `${points(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Show a message over the foot of the page, where it moves nothing. With no parts, hide it. */
function notify(...parts) {
  const notice = find("#notice");
  const text = parts.map((part) => part.textContent ?? part).join("");
  // A screen reader repeats whatever is written again.
  if (text !== notice.textContent) notice.replaceChildren(...parts);
}
