// The form that chooses a match.

const YOU = { key: "", name: "You", section: "In person" };

let menu = [];
/** The players that were last chosen, as { key, name }. They come back with rules that they can play. */
let picked = null;

/** Fetch the menu. Choices that it still offers stay chosen. */
async function loadMenu() {
  const spec = find("#rules").value;
  menu = await ask("GET", "menu");
  find("#rules").replaceChildren(...menu.map((each) => new Option(each.spec, each.spec, false, each.spec === spec)));
  const [{ players }] = menu;
  const yours = players.filter((player) => player.section === "Yours");
  picked ??= { first: yours.length > 1 ? yours[0] : YOU, second: yours[1] ?? players[0] };
  offerPlayers();
  find("#start").disabled = false;
}

/** A choice that is not on offer is left blank. Gives those. */
function offerPlayers() {
  const { players, rounds, target } = menu[find("#rules").selectedIndex];
  fillSelect(find("#first"), [YOU, ...players], picked.first);
  fillSelect(find("#second"), players, picked.second);
  fitAllNames();
  // A race to a target ends when it will.
  Object.assign(find("#rounds"), { placeholder: rounds, disabled: target > 0 }, target > 0 && { value: "" });
  return SIDES.filter((seat) => find(`#${seat}`).selectedIndex < 0).map((seat) => picked[seat]);
}

function fillSelect(select, players, chosen) {
  const sections = new Map();
  for (const { key, name, section } of players) {
    if (!sections.has(section)) sections.set(section, Object.assign(element("optgroup"), { label: section }));
    sections.get(section).append(new Option(name, key));
  }
  select.replaceChildren(...sections.values());
  select.selectedIndex = [...select.options].findIndex((option) => option.value === chosen.key);
}

function readSetup() {
  const numberIn = (selector) => (find(selector).value === "" ? null : find(selector).valueAsNumber);
  return {
    first: find("#first").value || null,
    second: find("#second").value,
    rules: find("#rules").value,
    rounds: numberIn("#rounds"),
    seed: numberIn("#seed"),
  };
}

function showSetup({ setup: { first, second, rules, rounds, seed }, players }) {
  find("#rules").value = rules;
  find("#rounds").value = rounds ?? "";
  find("#seed").value = seed ?? "";
  picked = { first: { key: first ?? YOU.key, name: players[0] }, second: { key: second, name: players[1] } };
  offerPlayers();
}

find("#rules").addEventListener("change", () => {
  find("#rounds").value = "";
  const names = [...new Set(offerPlayers().map(({ name }) => name))];
  const listed = names.flatMap((name, place) => [place ? " and " : "", isolated(name)]);
  notify(...(names.length ? [...listed, " cannot play these rules. Choose another player."] : []));
});
for (const seat of SIDES) {
  find(`#${seat}`).addEventListener("change", ({ target }) => {
    picked[seat] = { key: target.value, name: target.selectedOptions[0].text };
    notify();
  });
}
