// The form that chooses a match.

const YOU = { key: "", name: "You", section: "In person" };

let menu = [];

/** Fetch the menu. Choices that it still offers stay chosen, and a bot whose class was renamed is followed. */
async function loadMenu() {
  const [spec, before] = [find("#rules").value, offered()];
  menu = await ask("GET", "menu");
  find("#rules").replaceChildren(...menu.map((each) => new Option(each.spec, each.spec, false, each.spec === spec)));
  const successor = (key) => {
    const file = before.find((player) => player.key === key)?.file;
    const renamed = offered().filter((player) => file && player.file === file && !before.some((old) => old.key === player.key));
    return renamed.length === 1 && !offered().some((player) => player.key === key) ? renamed[0].key : key;
  };
  offerPlayers(successor(chosenIn("#first")), successor(chosenIn("#second")), before.length === 0);
  find("#start").disabled = false;
}

const offered = () => menu[find("#rules").selectedIndex]?.players ?? [];

/** A choice that is not on offer is left blank, unless another `mayStandIn`. */
function offerPlayers(first, second, mayStandIn = false) {
  const { players, rounds, target } = menu[find("#rules").selectedIndex];
  const yours = players.filter((player) => player.section === "Yours");
  fillSelect(find("#first"), [YOU, ...players], first, mayStandIn && (yours.length > 1 ? yours[0] : YOU));
  fillSelect(find("#second"), players, second, mayStandIn && (yours[1] ?? players[0]));
  fitAllNames();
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
  const chosen = players.find((player) => player.key === wanted) ?? fallback;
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

function showSetup({ first, second, rules, rounds, seed }) {
  find("#rules").value = rules;
  find("#rounds").value = rounds ?? "";
  find("#seed").value = seed ?? "";
  offerPlayers(first ?? YOU.key, second);
}

find("#rules").addEventListener("change", () => {
  find("#rounds").value = "";
  offerPlayers(chosenIn("#first"), chosenIn("#second"), true);
});
