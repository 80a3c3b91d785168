// Draws the log. What was removed from it can be put back, even after a reload.

const MOST_UNDONE = 5;

class LogPanel {
  #log;
  #onPick;
  #onChange;
  #entries = new Map();
  #removed;

  constructor(log, removed, { onPick, onChange }) {
    this.#log = log;
    this.#removed = removed;
    this.#onPick = onPick;
    this.#onChange = onChange;
    byId("clear").onclick = () => this.#remove(log.fumbles);
    byId("put-back").onclick = () => this.#putBack();
  }

  draw(shown) {
    const fumbles = this.#log.fumbles;
    this.#drawEntries(fumbles, shown);
    byId("count").textContent = fumbles.length || "";
    byId("clear").disabled = fumbles.length === 0;
    byId("put-back").hidden = this.#removed.items.length === 0;
    byId("not-kept").hidden = this.#log.isKept;
  }

  /** An entry that has not changed stays as it is, which keeps a roll quick and the focus put. */
  #drawEntries(fumbles, shown) {
    const wanted = new Map(fumbles.map((fumble) => [JSON.stringify(fumble), fumble]));
    for (const [key, entry] of this.#entries) {
      if (!wanted.has(key)) {
        entry.remove();
        this.#entries.delete(key);
      }
    }
    const list = byId("entries");
    for (const [place, [key, fumble]] of [...wanted].entries()) {
      if (!this.#entries.has(key)) {
        this.#entries.set(key, list.insertBefore(this.#entry(fumble), list.children[place]));
      }
      this.#entries.get(key).setAttribute("aria-current", fumble.id === shown?.id);
    }
  }

  #entry(fumble) {
    const { result, heading, isCritical } = fumble.answer;
    const headline = result.title ?? sentencesOf(result).join(" ");
    const details = [timeText(fumble.time), heading].filter(Boolean).join(" · ");
    const words = element("span", {}, element("b", {}, headline), aside("span", details));
    const open = button("entry", () => this.#onPick(fumble), drawDie(result), words);
    const remove = button("remove", () => this.#remove([fumble]), "×");
    const className = isCritical ? "critical" : "";
    return element("li", { className }, open, named(`Remove ${headline}`, remove));
  }

  #remove(fumbles) {
    this.#removed.items = [fumbles, ...this.#removed.items].slice(0, MOST_UNDONE);
    this.#log.remove(...fumbles);
    this.#onChange();
  }

  #putBack() {
    const [last, ...earlier] = this.#removed.items;
    this.#removed.items = earlier;
    this.#log.keep(...[last].flat().filter(isAFumble));
    this.#onChange();
  }
}
