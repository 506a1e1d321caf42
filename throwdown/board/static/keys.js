// A person's moves: a button for each, and its letter on the keyboard.

class MoveKeys {
  /** `onThrow` is called with a letter. */
  constructor(root, onThrow) {
    Object.assign(this, { root, onThrow, letters: [] });
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  load(rules) {
    this.letters = [...rules.letters];
    const buttons = this.letters.map((letter) => {
      const name = element("span", "fit", moveName(rules, letter));
      const button = element("button", "", moveIcon(rules, letter), name, element("kbd", "", letter));
      const ariaLabel = moveName(rules, letter);
      const title = rules.is_zero_sum ? describeWins(rules, letter) : ariaLabel;
      return Object.assign(button, { value: letter, ariaLabel, title, onclick: () => this.onThrow(letter) });
    });
    this.root.replaceChildren(...buttons);
  }

  /** The others are only dimmed: they keep the focus, and pressing one is told why it cannot be thrown. */
  allow(letters) {
    for (const button of this.root.children) button.ariaDisabled = !letters.includes(button.value);
  }

  #onKey(event) {
    // A held key is one throw, and so is Enter held on a button.
    if (event.repeat && event.key === "Enter" && this.root.contains(event.target)) event.preventDefault();
    const meantForElsewhere = event.target.matches("select, input") || event.ctrlKey || event.metaKey || event.altKey;
    const letter = event.key.toUpperCase();
    if (!this.root.hidden && !event.repeat && !meantForElsewhere && this.letters.includes(letter)) this.onThrow(letter);
  }
}
