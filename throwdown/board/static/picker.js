// Choosing a stored match. The address holds the choice, so that a link, a reload and Back all agree with the pickers.

const matchLink = (player, opponent, match) => `#${new URLSearchParams({ player, opponent, match })}`;

class MatchPicker {
  /** `onChange` is called with { player, opponent, number }, or with null when the address names no match. */
  constructor(root, onChange) {
    this.onChange = onChange;
    root.innerHTML = `
      <select id="player" aria-label="Player" autocomplete="off"></select>
      <span>against</span>
      <select id="opponent" aria-label="Opponent" autocomplete="off"></select>
      <label>match <input id="number" type="number" min="1" autocomplete="off"> of <span id="count"></span></label>`;
    root.onchange = () => this.choose(find("#player").value, find("#opponent").value, find("#number").value);
    addEventListener("popstate", () => this.follow());
  }

  /** `table` is a cross-table. */
  offer(table) {
    this.table = table;
    for (const [selector, names] of [["#player", table.rows], ["#opponent", table.columns]]) {
      if (find(selector).length) continue;
      find(selector).append(...names.toSorted((a, b) => a.localeCompare(b)).map((name) => new Option(name, name)));
    }
  }

  choose(player, opponent, number = 1) {
    const choice = this.#nearest(player, opponent, number);
    const link = matchLink(choice.player, choice.opponent, choice.number);
    if (link !== location.hash) history.pushState(null, "", link);
    this.follow();
  }

  /** Show the match that the address names. */
  follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    // An address cannot hold half a surrogate pair.
    const known = (names, key) => names.find((name) => name.toWellFormed() === asked.get(key));
    const [player, opponent] = [known(this.table.rows, "player"), known(this.table.columns, "opponent")];
    notify(...(asked.has("player") && !(player && opponent) ? ["The address names a player who is not here."] : []));
    this.onChange(player && opponent ? this.show(player, opponent, asked.get("match")) : null);
  }

  /** Set the pickers, and give the choice that they hold. */
  show(player, opponent, number) {
    const choice = this.#nearest(player, opponent, number);
    find("#player").value = choice.player;
    find("#opponent").value = choice.opponent;
    for (const option of find("#opponent").options) option.disabled = !this.#cell(choice.player, option.value);
    find("#count").textContent = find("#number").max = choice.count;
    find("#number").value = choice.number;
    for (const selector of ["#player", "#opponent"]) fitOptions(find(selector));
    return choice;
  }

  #cell(player, opponent) {
    return this.table.cells[this.table.rows.indexOf(player)][this.table.columns.indexOf(opponent)];
  }

  #nearest(player, wanted, number) {
    const opponent = [wanted, ...this.table.columns].find((name) => this.#cell(player, name));
    const count = this.#cell(player, opponent)[3];
    return { player, opponent, count, number: Math.min(count, Math.max(1, Math.floor(number) || 1)) };
  }
}
