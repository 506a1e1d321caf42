// The cross-table, as a heat map.
//
// A table is { rows, columns, cells }: two lists of names, and for each pairing null or
// [the row's utility, short text, long text, matches, how many of them the row forfeited, how many the column did].

const NOT_PLAYED = "·";
/** A finger has left the table before its tap arrives. */
const TAP_MS = 300;

function inOrderOf({ rows, columns }, table) {
  const places = columns.map((name) => table.columns.indexOf(name));
  const cells = rows.map((name) => table.cells[table.rows.indexOf(name)]).map((row) => places.map((place) => row[place]));
  return { rows, columns, cells };
}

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
    root.addEventListener("focusin", ({ target }) => this.#describe(target));
    root.onmousemove = ({ target }) => this.#pointAt(target);
    root.onpointerenter = () => (this.isPointedAt = Boolean(this.table));
    root.onpointerleave = () => {
      this.isPointedAt = false;
      setTimeout(() => this.draw(...this.latest), TAP_MS);
    };
  }

  /** Under the pointer the players keep their places. The focus and the caption stay with their pairing. */
  draw(table, colourOf) {
    this.latest = [table, colourOf];
    const [focused, described] = [this.#focused(), this.described].map((cell) => cell && this.#pairing(cell));
    this.table = this.isPointedAt ? inOrderOf(this.table, table) : table;
    this.#fill(this.table, colourOf);
    if (focused) this.#focus(this.#cellOf(focused), { preventScroll: true });
    if (described) this.#describe(this.#cellOf(described));
    fitNames(this.root);
  }

  /** Cells are kept from one drawing to the next, and so is a press that is under way. */
  #fill(table, colourOf) {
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
    const cell = this.#cellOf({ player, opponent });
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

  #cellOf({ player, opponent }) {
    return this.#cell(this.table.rows.indexOf(player), this.table.columns.indexOf(opponent));
  }

  /** It counts even while another window is in front, where `:focus` does not. */
  #focused() {
    return this.root.contains(document.activeElement) ? document.activeElement : null;
  }

  #focus(cell, options) {
    this.#makeTabStop(cell);
    cell.focus(options);
  }

  /** Enter opens the pairing that the caption names, so the focus goes along if it is in the table. */
  #pointAt(cell) {
    if (cell === this.described || !this.#pairing(cell)) return;
    if (this.#focused()) this.#focus(cell, { preventScroll: true });
    this.#describe(cell);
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
    if (next) this.#focus(next);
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
    this.described = target;
    const [player, opponent] = [pairing.player, pairing.opponent].map((name) => isolated(name, "fit"));
    find("#readout").replaceChildren(player, " against ", opponent, `: ${pairing.text}`);
    fitNames(find("#readout"));
  }
}
