// The fields for the numbers and dice that a table needs.

class Fields {
  #fields;
  #inputs = new Map();

  constructor(fields, settings, { onChange, onDone }) {
    this.#fields = fields;
    for (const field of fields) {
      const input = makeInput(field);
      input.value = settings.get(`field ${field.name}`) ?? field.start ?? "";
      input.oninput = () => {
        settings.set(`field ${field.name}`, input.value);
        onChange();
      };
      input.onkeydown = ({ key }) => {
        if (key === "Enter") {
          input.blur();
          onDone();
        }
      };
      this.#inputs.set(field.name, input);
      if (field.choices?.length !== 1) {
        const words = [element("b", {}, field.label), " ", aside("span", field.about ?? "")];
        byId("fields").append(
          element("label", { title: field.about ?? "" }, element("span", {}, ...words), " ", input),
        );
      }
    }
  }

  /** What they hold now. One that was emptied holds what it started with, if anything. */
  get values() {
    const values = new Map();
    for (const { name, start, choices } of this.#fields) {
      const value = this.#inputs.get(name).value || start;
      if (value) {
        values.set(name, choices ? value : Number(value));
      }
    }
    return values;
  }

  /** An only field gives its tab its name and value, so that a phone shows them all the time. */
  get summary() {
    const shown = this.#fields.filter(({ name }) => this.#inputs.get(name).isConnected);
    if (shown.length !== 1) {
      return shown.length > 1 ? "Numbers" : "";
    }
    return `${shown[0].label} ${this.values.get(shown[0].name) ?? ""}`;
  }

  /** Those of the numbers in `names` that are no longer what they were `before`, by name. */
  changes(names, before) {
    const isNew = ([name, value]) => Number.isInteger(value) && value !== before.get(name);
    return new Map([...this.values].filter((entry) => names.includes(entry[0]) && isNew(entry)));
  }

  check() {
    for (const { name, label } of this.#fields) {
      if (!this.#inputs.get(name).validity.valid) {
        throw new Problem(`${label} takes a whole number, such as 2 or -1.`, name);
      }
    }
  }

  focus(name) {
    this.#inputs.get(name)?.focus();
  }
}

function makeInput({ start = "", choices }) {
  if (choices) {
    const options = start ? choices : ["", ...choices];
    return element("select", {}, ...options.map((choice) => new Option(choice)));
  }
  const input = element("input", { type: "number", placeholder: start, enterKeyHint: "done" });
  input.onfocus = () => input.select();
  // Left to itself, a click would put the caret in place of that selection.
  input.onmousedown = (event) => {
    event.preventDefault();
    input.focus();
    input.select();
  };
  // The wheel changes only a field that has the focus.
  input.onwheel = () => input.blur();
  return input;
}
