// The cross-table, as a heat map.
//
// A table is { rows, columns, cells }: two lists of names, and for each pairing null or
// [the row's utility, short text, long text, matches, how many of them the row forfeited, how many the column did].

const NOT_PLAYED = "·";

/** A function from a cell's value to its colour: ahead or behind, or where both sides can gain, less or more. */
function heatScale(table, rules) {
  const values = table.cells.flat().filter((cell) => cell && cell[1] !== NOT_PLAYED).map(([value]) => value);
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((one, other) => pick(one, other), values[0]));
  const mixed = (colour, share) => `color-mix(in srgb, var(--${colour}) ${52 * (share || 0)}%, var(--panel))`;
  if (!rules.is_zero_sum) return (value) => mixed("good", (value - least) / (most - least));
  // The root keeps close pairings visible beside routs.
  return (net) => mixed(SIDES[net < 0 ? 1 : 0], Math.sqrt(Math.abs(net) / Math.max(most, -least)));
}

class CrossTable {
  /** `root` is an empty table. `onChoose` is called with the names of a cell's row and column. */
  constructor(root, onChoose) {
    Object.assign(this, { root, onChoose });
    root.onclick = ({ target }) => this.#choose(target);
    root.onkeydown = (event) => this.#onKey(event);
    for (const type of ["mouseover", "focusin"]) root.addEventListener(type, ({ target }) => this.#describe(target));
  }

  /** Cells are kept from one drawing to the next, and so are the focus and a press that is under way. */
  draw(table, colourOf) {
    this.table = table;
    if (this.root.rows.length !== table.rows.length + 1 || this.root.rows[0].cells.length !== table.columns.length + 1) {
      this.#build();
    }
    const label = (heading, name) => Object.assign(heading.firstChild, { textContent: name, title: name });
    table.columns.forEach((name, column) => label(this.root.rows[0].cells[column + 1], name));
    table.rows.forEach((name, row) => {
      const [heading, ...cells] = this.root.rows[row + 1].cells;
      label(heading, name);
      table.cells[row].forEach((cell, column) => {
        cells[column].textContent = cell?.[1] ?? "";
        cells[column].style.background = !cell ? "" : cell[1] === NOT_PLAYED ? "var(--panel)" : colourOf(cell[0]);
        cells[column].classList.toggle("forfeited", cell?.[4] > 0);
        cells[column].classList.toggle("awarded", cell?.[5] > 0);
      });
    });
    const longest = table.cells.flat().reduce((most, cell) => Math.max(most, cell?.[1].length ?? 0), 0);
    this.root.style.setProperty("--cell", Math.max(3.6, 0.72 * longest));
    if (!find("[tabindex='0']", this.root)) this.#makeTabStop(find("td", this.root));
  }

  /** Outline a pairing's cell. */
  mark(player, opponent) {
    const cell = this.#cell(this.table.rows.indexOf(player), this.table.columns.indexOf(opponent));
    find(".chosen", this.root)?.classList.remove("chosen");
    cell.classList.add("chosen");
    this.#makeTabStop(cell);
    this.#describe(cell);
  }

  #build() {
    const heading = (scope) => Object.assign(element("th", "", Object.assign(element("div", "fit"), { dir: "auto" })), { scope });
    const rows = this.table.rows.map((_, row) => {
      const cells = this.table.columns.map((_, column) => {
        const cell = element("td");
        Object.assign(cell.dataset, { row, column });
        return cell;
      });
      return element("tr", "", heading("row"), ...cells);
    });
    const headings = element("tr", "", element("th"), ...this.table.columns.map(() => heading("col")));
    this.root.style.setProperty("--columns", this.table.columns.length);
    this.root.replaceChildren(element("thead", "", headings), element("tbody", "", ...rows));
  }

  #cell(row, column) {
    return row < 0 || column < 0 ? undefined : this.root.rows[row + 1]?.cells[column + 1];
  }

  /** Tab stops at one cell, and the arrow keys move between them. */
  #makeTabStop(cell) {
    find("[tabindex='0']", this.root)?.setAttribute("tabindex", -1);
    cell.tabIndex = 0;
  }

  #onKey(event) {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (event.altKey || event.metaKey || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return this.#choose(event.target);
    const { row, column } = event.target.dataset;
    const next = this.#cell(Number(row) + step[0], Number(column) + step[1]);
    if (!next) return;
    this.#makeTabStop(next);
    next.focus();
  }

  #pairing({ dataset: { row, column } }) {
    const cell = this.table.cells[row]?.[column];
    const forfeits = [`${cell?.[4]} lost by forfeit`, `${cell?.[5]} won by forfeit`].filter((_, side) => cell?.[4 + side]);
    return cell && { player: this.table.rows[row], opponent: this.table.columns[column], text: [cell[2], ...forfeits].join("; ") };
  }

  #choose(target) {
    const pairing = this.#pairing(target);
    if (pairing) this.onChoose(pairing.player, pairing.opponent);
  }

  #describe(target) {
    const pairing = this.#pairing(target);
    if (!pairing) return;
    const [player, opponent] = [pairing.player, pairing.opponent].map((name) => isolated(name, "fit"));
    find("#readout").replaceChildren(player, " against ", opponent, `: ${pairing.text}`);
    fitNames(find("#readout"));
  }
}
