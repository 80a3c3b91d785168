// The controls under the thumb. Each does one thing, and none of them ever changes its place.

const MOST_FACES = 24;
const MOST_DIGITS = 7;
const LETTERS_IN_A_ROW = 40;
const KEYS_IN_A_ROW = 8;

/** The switch between the 1 and the 20, and the buttons that choose a column. */
class Chooser {
  #sides;
  #settings;
  #onChange;
  #side;

  constructor(sides, settings, onChange) {
    this.#settings = settings;
    this.#onChange = onChange;
    this.#sides = sides.map((side) => this.#withElements(side));
    this.#side = this.#sides.find(({ name }) => name === settings.get("side")) ?? this.#sides[0];
    byId("sides").hidden = sides.length === 1;
    byId("columns").hidden = sides.every((side) => side.buttons.length === 1);
    this.#mark();
    this.#side.chosen?.made.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The key of the chosen column, if one is. */
  get column() {
    return this.#side.chosen?.column;
  }

  #withElements({ name, natural, isCritical, buttons }) {
    const side = { name, isCritical };
    side.made = button("", () => this.#switchTo(side), element("b", {}, natural), " ", name);
    side.buttons = buttons.map(({ column, words, isDefault }) => {
      const [first = name, ...more] = words;
      const label = [element("b", {}, first), element("span", {}, more.join(", "))];
      const each = { column, isDefault, name: [first, ...more].join(", ") };
      each.made = named(
        each.name,
        button("", () => this.#choose(side, each), ...label),
      );
      return each;
    });
    side.chosen =
      side.buttons.find(({ column }) => column === this.#settings.get(`column ${name}`)) ??
      side.buttons.find(({ isDefault }) => isDefault);
    side.group = element("div", {}, ...side.buttons.map(({ made }) => made));
    const letters = lettersAcross(buttons.map(({ words }) => words));
    side.group.style.setProperty("--letters", letters);
    const across = Math.floor(LETTERS_IN_A_ROW / letters);
    side.group.style.setProperty("--rows", Math.ceil(buttons.length / across));
    byId("sides").append(side.made);
    byId("columns").append(side.group);
    return side;
  }

  /** The chosen column stays chosen, if the other side has one of the same name. */
  #switchTo(side) {
    const twin = side.buttons.find(({ name }) => name === this.#side.chosen?.name);
    this.#choose(side, side === this.#side ? side.chosen : (twin ?? side.chosen));
  }

  #choose(side, chosen) {
    this.#side = side;
    side.chosen = chosen;
    this.#settings.set("side", side.name);
    this.#settings.set(`column ${side.name}`, chosen?.column);
    this.#mark();
    this.#onChange();
  }

  #mark() {
    byId("controls").classList.toggle("critical", this.#side.isCritical);
    for (const side of this.#sides) {
      side.made.setAttribute("aria-pressed", side === this.#side);
      side.group.classList.toggle("away", side !== this.#side);
      for (const each of side.buttons) {
        each.made.setAttribute("aria-pressed", each === side.chosen);
      }
    }
  }
}

/** How many letters wide a button must be, for any of these names to fit on two lines. */
function lettersAcross(names) {
  const widths = names.map(([first = "", ...more]) => {
    const words = first.split(/(?<=[ -])/);
    const halves = words.map((_, end) => words.slice(0, end).join("").length);
    const inTwo = Math.min(...halves.map((half) => Math.max(half, first.length - half)));
    return more.length > 0 ? Math.max(first.length, 0.8 * more.join(", ").length) : inTwo;
  });
  return Math.min(Math.max(9, ...widths), LETTERS_IN_A_ROW - 4);
}

/** Roll, and a key for each face of the player's die, or for each digit if the die is large. */
class Keypad {
  #onLookUp;
  #roll;
  #typed = named("The number so far", element("output", { id: "typed" }));
  #faces = null;
  #keys = [];

  constructor({ onRoll, onLookUp }) {
    this.#onLookUp = onLookUp;
    this.#roll = button("", onRoll);
    this.#roll.id = "roll";
    addEventListener("keydown", (event) => this.#press(event, onRoll));
  }

  /** The keys serve the dice of `every` column, so that choosing one only dims some of them. */
  draw(every, chosen) {
    const dice = every.filter(Boolean);
    const faces = facesOf(dice);
    if (String(faces) !== this.#faces) {
      this.#faces = String(faces);
      this.#keys = faces ? this.#faceKeys(faces) : this.#digitKeys(dice);
      byId("keys").className = faces ? "faces" : "digits";
      byId("keys").style.setProperty("--across", keysAcross(faces?.length ?? Infinity));
      byId("keys").replaceChildren(this.#typed, ...this.#keys, this.#roll);
    }
    const { die, hasADie = true } = chosen ?? {};
    for (const key of this.#keys) {
      key.disabled = !hasADie || Boolean(faces && die && !canShow(die, Number(key.textContent)));
    }
    const names = new Set(dice.map(({ name }) => name));
    const name = die?.name ?? (names.size === 1 ? dice[0].name : "");
    this.#roll.textContent = hasADie ? `Roll ${name}`.trim() : "Show result";
    this.#typed.dataset.prompt = `Player's ${name || "die"}`;
  }

  clear() {
    this.#typed.textContent = "";
  }

  #faceKeys(faces) {
    return faces.map((face) => button("", () => this.#onLookUp(face), face));
  }

  #digitKeys(dice) {
    const signs = [..."1234567890", ...(dice.some(({ lowest }) => lowest < 0) ? "-" : "")];
    const keys = signs.map((sign) => button("digit", () => this.#type(sign), sign));
    const back = button("digit", () => this.#takeBack(), "←");
    const lookUp = button("look-up", () => this.#lookUp(), "Look up");
    keys.splice(10, 0, named("Take back a digit", back), lookUp);
    return keys;
  }

  #press(event, onRoll) {
    const { key, target } = event;
    const isInAField = target.matches("input");
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (event.repeat && ["r", "R", "Enter"].includes(key)) {
      // A key that is held down counts once.
    } else if (key.toLowerCase() === "r") {
      onRoll();
    } else if (isInAField) {
      return;
    } else if (/^[\d-]$/.test(key)) {
      this.#type(key);
    } else if (!this.#typed.textContent) {
      return;
    } else if (key === "Enter") {
      this.#lookUp();
    } else if (key === "Backspace") {
      this.#takeBack();
    } else if (key === "Escape") {
      this.clear();
    } else {
      return;
    }
    event.preventDefault();
  }

  #type(sign) {
    this.#typed.textContent = (this.#typed.textContent + sign).slice(0, MOST_DIGITS);
  }

  #takeBack() {
    this.#typed.textContent = this.#typed.textContent.slice(0, -1);
  }

  #lookUp() {
    if (this.#typed.textContent) {
      this.#onLookUp(Number(this.#typed.textContent));
    }
  }
}

/** All that any of `dice` can show, unless that is too many keys. */
function facesOf(dice) {
  const faces = new Set();
  for (const { lowest, highest, faces: listed } of dice) {
    const length = Math.min(highest - lowest, MOST_FACES) + 1;
    for (const face of listed ?? Array.from({ length }, (_, step) => lowest + step)) {
      faces.add(face);
    }
  }
  return faces.size > MOST_FACES ? null : [...faces].sort((one, other) => one - other);
}

/** Up to two rows of keys are made alike. With more, Roll fills the last. */
function keysAcross(count) {
  if (count > 2 * KEYS_IN_A_ROW) {
    return KEYS_IN_A_ROW;
  }
  return count > KEYS_IN_A_ROW ? Math.ceil(count / 2) : count;
}
