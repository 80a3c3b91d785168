// Rolls on a table's charts: throws the die, picks the row, and follows any chained rolls.

/** Why there is no answer. `field` names the one to fill in, if that would mend it. */
class Problem extends Error {
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/**
 * One fumble in `column`. It keeps its dice, so it can be told again with another case opened.
 *
 * It is rolled by the page, unless it has a player's `natural` or a `row` of some `chart`.
 */
class Fumble {
  #table;
  #fields;
  #given;
  #faces = new Map();
  #opened = new Map();
  #fieldsRead = new Set();
  #chainedRolls = 0;

  constructor(table, column, fields, given = {}) {
    this.#table = table;
    this.column = column;
    this.#fields = fields;
    this.#given = given;
  }

  /** Turns to one of an answer's other cases, or back from it. */
  open(other) {
    if (!this.#opened.delete(other.fact)) {
      this.#opened.set(other.fact, other);
    }
  }

  /** The answer as it now stands. */
  told() {
    this.#chainedRolls = 0;
    const { miss, notes } = this.#confirmed();
    const result = miss ?? this.#firstResult();
    const opened = [...this.#opened.values()].map((other) => other.label);
    const header = [this.column.heading, result.roll, ...opened].filter(Boolean);
    return { header, result, notes: [...notes, ...result.notes, ...this.#assumptions()] };
  }

  /** A note of the fields that went into it and were left at the table's default. */
  #assumptions() {
    const isUntouched = ({ name, start }) => String(this.#fields.get(name)) === start;
    const words = this.#table.fields
      .filter((field) => field.assumed && this.#fieldsRead.has(field.name) && isUntouched(field))
      .map((field) => field.assumed);
    return words.length > 0 ? [`Assumed ${words.join(", ")}.`] : [];
  }

  #confirmed() {
    const { confirm, unconfirmed } = this.column;
    if (!confirm || this.#given.row) {
      return { notes: [] };
    }
    if (this.#given.natural !== undefined) {
      return { notes: [unconfirmed] };
    }
    const scope = this.#scope("confirming");
    const leaf = usable(leafOf(confirm, scope));
    if (leaf.miss) {
      return { miss: this.#worded(leaf.miss, scope), notes: [] };
    }
    return { notes: [plain(filled(leaf.note, scope))] };
  }

  #firstResult() {
    const { chart = this.#table.charts[this.column.chart], row, label, natural } = this.#given;
    const scope = this.#scope("");
    let landing = { row: row ?? chart.rows[0], roll: label, notes: [] };
    if (chart.die && !row) {
      landing = this.#rollOn(chart, scope, { natural });
    }
    const result = this.#resultOf(chart, landing, scope);
    if (result.roll && result.letter) {
      result.roll += ` (${result.letter})`;
    }
    return result;
  }

  #rollOn(chart, scope, { natural: byHand, skip = [] }) {
    const die = usable(leafOf(chart.die, scope));
    const checked = byHand === undefined ? undefined : asItFell(die.byHand, byHand);
    for (let tries = 0; tries < this.#table.limits.tries; tries++) {
      const natural = checked ?? workOut(["once", `die ${tries}`, die.natural], scope);
      const total = workOut(["once", `total ${tries}`, die.total], { ...scope, natural });
      const onTheChart = clamped(chart, total);
      if (covers(skip, total) || covers(skip, onTheChart)) {
        continue;
      }
      const name = plain(filled(die.name, scope));
      const roll = rollText(name, natural, workOut(die.modifier, scope), total);
      const notes = [];
      if (onTheChart !== total) {
        notes.push(`${total} is past the end of the table, so the end row applies.`);
      }
      return { row: rowFor(chart, onTheChart), roll, notes };
    }
    throw new Problem("Every roll lands on a total that is skipped. Change the modifier.");
  }

  #resultOf(chart, { row, roll, notes }, scope) {
    const leaf = usable(leafOf(this.#table.answers[row.answer], scope));
    const chained = (leaf.chains ?? []).map((chain) => this.#chained(chain, chart, scope));
    return { ...this.#worded(leaf, scope), roll, notes, chained, chart, row };
  }

  #worded(leaf, scope) {
    const others = (leaf.others ?? []).filter((other) => !scope.settled.has(other.fact));
    return {
      letter: leaf.letter,
      title: leaf.title,
      insteadOf: leaf.insteadOf,
      lines: (leaf.lines ?? []).map((line) => filled(line, scope)),
      others: others.map((other) => ({ ...other, line: filled(other.line, scope) })),
      chained: [],
      notes: [],
    };
  }

  #chained({ key, subtable, skip, settled = [], isRuling }, ownChart, cause) {
    const most = this.#table.limits.chains;
    if (++this.#chainedRolls > most) {
      throw new Problem(`This fumble went over the limit of ${most} chained rolls. Roll again.`);
    }
    let chart = ownChart;
    if (subtable) {
      chart = this.#table.charts[new Map(this.column.subtables).get(subtable)];
    }
    const scope = this.#scope(`${cause.place}>${key}`, new Map([...cause.settled, ...settled]));
    const result = this.#resultOf(chart, this.#rollOn(chart, scope, { skip }), scope);
    if (subtable) {
      result.roll = `${subtable[0].toUpperCase()}${subtable.slice(1)}, ${result.roll}`;
    }
    return { ...result, isRuling };
  }

  /** `settled` has the facts that were decided on the way to `place`. */
  #scope(place, settled = new Map()) {
    const usual = this.column.usual.map((fact) => [fact, true]);
    const opened = [...this.#opened.values()].map((other) => [other.fact, other.holds]);
    const facts = new Map([...usual, ...opened, ...settled]);
    return {
      place,
      facts,
      settled,
      faces: this.#faces,
      fields: this.#fields,
      fieldsRead: this.#fieldsRead,
    };
  }
}

function usable(leaf) {
  if (leaf.problem) {
    throw new Problem(leaf.problem, leaf.field);
  }
  return leaf;
}

/** A player's roll as `die` counts it, unless it cannot show that. */
function asItFell({ lowest, highest, faces, shows, alias = [] }, number) {
  const [calledSo, counted] = alias;
  const natural = number === calledSo ? counted : number;
  const isInRange = Number.isInteger(natural) && lowest <= natural && natural <= highest;
  if (!isInRange || faces?.includes(natural) === false) {
    throw new Problem(`${shows}. Give the roll as it fell.`);
  }
  return natural;
}

function clamped(chart, total) {
  return Math.min(Math.max(total, chart.rows[0].low), chart.rows.at(-1).high);
}

function rowFor(chart, total) {
  const row = chart.rows.find(({ low, high }) => low <= total && total <= high);
  if (!row) {
    throw new Problem(`The table has no row for ${total}. Change the modifier.`);
  }
  return row;
}

function rollText(die, natural, modifier, total) {
  if (modifier) {
    return `${die} rolled ${natural}, modifier ${signed(modifier)}, total ${total}`;
  }
  if (natural !== total) {
    return `${die} rolled ${natural}, total ${total}`;
  }
  return `${die} = ${total}`;
}
