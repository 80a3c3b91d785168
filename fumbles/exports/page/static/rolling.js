// Rolls on a table's charts: throws the die, picks the row, and follows any chained rolls.
//
// A fumble is plain data, so that the log can keep it. It has the key of its `column`, a player's
// `natural` if there is one, the `fields` as they were, the cases that were `opened`, and the
// `faces` that have fallen. So it can be told again, with the same dice, after any change. The
// names of the charts' dice that were used for it are `thrown`.

/** Why there is no answer. `field` names the one to fill in, if that would mend it. */
class Problem extends Error {
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/** The fumble with its `answer`, and with any dice that had to be thrown for that. */
function answered(table, fumble) {
  const faces = new Map(fumble.faces);
  const answer = new Telling(table, fumble, faces).answer();
  const thrown = [...new Set([...(fumble.thrown ?? []), answer.result.die?.name])];
  return { ...fumble, answer, faces: [...faces], thrown };
}

/** The fumble as it is turned to one of its answer's other cases, or back from it. */
function withCaseOpened(table, fumble, { fact, holds, label }) {
  const opened = (fumble.opened ?? []).filter((each) => each.fact !== fact);
  const isUsual = columnOf(table, fumble.column).usual.includes(fact) === holds;
  return { ...fumble, opened: isUsual ? opened : [...opened, { fact, holds, label }] };
}

/** An option for each column, which says what would be different about the dice there. */
function movesFor(table, { column: key, natural, fields, thrown }) {
  const own = columnOf(table, key);
  const ownDie = playersDie(table, own, new Map(fields));
  return table.columns.map((column) => {
    const die = playersDie(table, column, new Map(fields));
    const isThePlayers = die && natural !== undefined;
    const disabled = Boolean(isThePlayers && !canShow(die, counted(die, natural)));
    let remark = "";
    if (disabled) {
      remark = `a ${die.name} has no ${natural}`;
    } else if (isThePlayers && ownDie && die.name !== ownDie.name) {
      remark = `${natural} on a ${die.name}`;
    } else if (natural === undefined && die && column !== own && !thrown.includes(die.name)) {
      remark = `rolls a ${die.name}`;
    } else if (natural === undefined && column.confirm && !own.confirm) {
      remark = "with a confirming roll";
    }
    return {
      value: column.key,
      text: remark ? `${column.name} (${remark})` : column.name,
      disabled,
    };
  });
}

function columnOf(table, key) {
  return table.columns.find((column) => column.key === key);
}

/** What a player's die can show in `column`, if it has one and the `fields` say which. */
function playersDie(table, column, fields) {
  return leafOf(table.charts[column.chart].die ?? {}, { fields }).byHand;
}

/** Goes through one fumble, once. */
class Telling {
  #table;
  #column;
  #natural;
  #fields;
  #opened;
  #faces;
  #fieldsRead = new Set();
  #factsRead = new Set();
  #rulings = new Set();
  #chainedRolls = 0;

  constructor(table, { column, natural, fields, opened = [] }, faces) {
    this.#table = table;
    this.#column = columnOf(table, column);
    this.#natural = natural;
    this.#fields = new Map(fields);
    this.#opened = opened;
    this.#faces = faces;
  }

  answer() {
    const { heading, isCritical } = this.#column;
    const { miss, notes } = this.#confirmed();
    const result = miss ?? this.#firstResult();
    const opened = this.#opened.filter(({ fact }) => this.#factsRead.has(fact));
    const header = [heading, result.roll, ...opened.map(({ label }) => label)].filter(Boolean);
    notes.push(...result.notes, ...this.#assumptions());
    const used = { rulings: [...this.#rulings], fieldsRead: [...this.#fieldsRead] };
    return { heading, isCritical, header, result, notes, ...used };
  }

  /** A note of the fields that went into it and were left at the table's default. */
  #assumptions() {
    const pieces = [];
    for (const { name, start, assumed, ruling } of this.#table.fields) {
      if (assumed && this.#fieldsRead.has(name) && String(this.#fields.get(name)) === start) {
        pieces.push(pieces.length > 0 ? " and " : "Assumed that ", ...assumed);
        if (ruling) {
          this.#rulings.add(ruling);
        }
      }
    }
    return pieces.length > 0 ? [filled([...pieces, "."])] : [];
  }

  #confirmed() {
    const { confirm, unconfirmed } = this.#column;
    if (!confirm) {
      return { notes: [] };
    }
    if (this.#natural !== undefined) {
      return { notes: [filled([unconfirmed])] };
    }
    const scope = this.#scope("confirming");
    const leaf = usable(leafOf(confirm, scope));
    if (leaf.miss) {
      return { miss: this.#worded(leaf.miss, scope), notes: [] };
    }
    return { notes: [filled(leaf.note, scope)] };
  }

  #firstResult() {
    const chart = this.#table.charts[this.#column.chart];
    const scope = this.#scope("");
    let landing = { row: chart.rows[0], notes: [] };
    if (chart.die) {
      landing = this.#rollOn(chart, scope, { natural: this.#natural });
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
        notes.push(filled([`${total} is past the end of the table, so the end row applies.`]));
      }
      const fell = { name: die.byHand.name, natural };
      return { row: rowFor(chart, onTheChart), die: fell, roll, notes };
    }
    throw new Problem("Every roll lands on a total that is skipped. Change the modifier.");
  }

  #resultOf(chart, { row, ...landing }, scope) {
    const [, , answer, drawn] = row;
    const leaf = usable(leafOf(this.#table.answers[answer], scope));
    const worded = this.#worded(leaf, scope);
    const chained = (leaf.chains ?? []).map((chain) => this.#chained(chain, chart, scope));
    const place = { grid: chart.grid, row: drawn, cell: chart.cell };
    return { ...worded, ...landing, chained, place };
  }

  #worded(leaf, scope) {
    const others = (leaf.others ?? []).filter((other) => !scope.settled.has(other.fact));
    for (const ruling of leaf.rulings ?? []) {
      this.#rulings.add(plain(filled(ruling, scope)));
    }
    return {
      letter: leaf.letter,
      title: leaf.title,
      insteadOf: leaf.insteadOf,
      lines: (leaf.lines ?? []).map((line) => filled(line, scope)),
      others: others.map((other) => ({
        ...other,
        line: filled(other.line, scope),
        rulings: other.rulings.map((ruling) => plain(filled(ruling, scope))),
      })),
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
      chart = this.#table.charts[new Map(this.#column.subtables).get(subtable)];
    }
    const scope = this.#scope(`${cause.result}>${key}`, new Map([...cause.settled, ...settled]));
    const result = this.#resultOf(chart, this.#rollOn(chart, scope, { skip }), scope);
    if (subtable) {
      result.roll = `${subtable[0].toUpperCase()}${subtable.slice(1)}, ${result.roll}`;
    }
    return { ...result, isRuling };
  }

  /** `settled` has the facts that were decided on the way to that `result`. */
  #scope(result, settled = new Map()) {
    const usual = this.#column.usual.map((fact) => [fact, true]);
    const opened = this.#opened.map(({ fact, holds }) => [fact, holds]);
    return {
      result,
      facts: new Map([...usual, ...opened, ...settled]),
      settled,
      faces: this.#faces,
      fields: this.#fields,
      fieldsRead: this.#fieldsRead,
      factsRead: this.#factsRead,
    };
  }
}

function usable(leaf) {
  if (leaf.problem) {
    throw new Problem(leaf.problem, leaf.field);
  }
  return leaf;
}

function canShow({ lowest, highest, faces }, natural) {
  const isInRange = Number.isInteger(natural) && lowest <= natural && natural <= highest;
  return isInRange && (faces?.includes(natural) ?? true);
}

/** A player's roll as `die` counts it, where 00 may be 100. */
function counted({ alias = [] }, number) {
  const [calledSo, natural] = alias;
  return number === calledSo ? natural : number;
}

function asItFell(die, number) {
  const natural = counted(die, number);
  if (!canShow(die, natural)) {
    throw new Problem(`${die.shows}. Give the roll as it fell.`);
  }
  return natural;
}

// A row is its lowest total, its highest, its answer, and the row that it is drawn in.

function clamped({ rows }, total) {
  return Math.min(Math.max(total, rows[0][0]), rows.at(-1)[1]);
}

function rowFor({ rows }, total) {
  const row = rows.find(([low, high]) => low <= total && total <= high);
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
