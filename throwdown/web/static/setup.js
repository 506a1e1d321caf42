// The form that chooses a match.

const YOU = { key: "", name: "You", section: "In person" };

let menu = [];

/** Fetch the menu. Choices that it still offers stay chosen. */
async function loadMenu() {
  menu = await ask("GET", "menu");
  const spec = find("#rules").value;
  find("#rules").replaceChildren(...menu.map((each) => new Option(each.spec, each.spec, false, each.spec === spec)));
  offerPlayers();
  find("#start").disabled = false;
}

function offerPlayers(first = chosenIn("#first"), second = chosenIn("#second")) {
  const { players, rounds, target } = menu[find("#rules").selectedIndex];
  const yours = players.filter((player) => player.section === "Yours");
  fillSelect(find("#first"), [YOU, ...players], first, yours.length > 1 ? yours[0] : YOU);
  fillSelect(find("#second"), players, second, yours[1] ?? players[0]);
  // A race to a target ends when it will.
  Object.assign(find("#rounds"), { placeholder: rounds, disabled: target > 0 }, target > 0 && { value: "" });
}

const chosenIn = (selector) => find(selector).selectedOptions[0]?.value;

function fillSelect(select, players, wanted, fallback) {
  const sections = new Map();
  for (const { key, name, section } of players) {
    if (!sections.has(section)) sections.set(section, Object.assign(element("optgroup"), { label: section }));
    sections.get(section).append(new Option(name, key));
  }
  select.replaceChildren(...sections.values());
  select.value = (players.find((player) => player.key === wanted) ?? fallback).key;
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

function showSetup({ first, second, rules, rounds, seed }) {
  find("#rules").value = rules;
  find("#rounds").value = rounds ?? "";
  find("#seed").value = seed ?? "";
  offerPlayers(first ?? YOU.key, second);
}

find("#rules").addEventListener("change", () => {
  find("#rounds").value = "";
  offerPlayers();
});
