// Puts the parts of the screen together, and turns taps into fumbles.

const DOUBLE_TAP = { milliseconds: 350, pixels: 20 };

const { textContent: data, dataset: identity } = byId("table");
const table = JSON.parse(data);
const main = document.querySelector("main");
main.classList.add("rolls");
byId("chart").before(byId("roller").content);
main.querySelector("header").append(byId("views"));

const log = new Log(`log ${identity.name}`);
const removed = new KeptList(`removed ${identity.name}`);
const settings = new Settings(`settings ${identity.name}`);
const card = new AnswerCard(table, { onOpen: openCase, onMove: move });
const logPanel = new LogPanel(log, removed, { onPick: showEarlier, onChange: followTheLog });
const chartPanel = new ChartPanel(table);
const fields = new Fields(table.fields, settings, {
  onChange: followTheFields,
  onDone: () => view("now"),
});
const chooser = new Chooser(table.sides, settings, followTheColumn);
const keypad = new Keypad({ onRoll: () => roll(), onLookUp: roll });

// The fumble on the card, if there is one.
let shown = null;
let lastTap = null;

function setUp() {
  for (const tab of byId("views").children) {
    tab.onclick = () => view(tab.value);
  }
  addEventListener("click", ignoreASecondTap, { capture: true });
  addEventListener("storage", followTheLog);
  drawControls();
  showEarlier(log.fumbles[0]);
}

/** A double tap counts once, except on a digit and in text. */
function ignoreASecondTap(event) {
  const tapped = event.target.closest("button");
  const isSecond = event.detail > 1 || isASecondTouch(event);
  if (tapped && isSecond && !tapped.matches(".digit")) {
    event.stopPropagation();
  }
  if (event.detail > 0) {
    // Otherwise, a stray Enter would tap it again.
    tapped?.blur();
  }
}

/** Not every phone counts its taps in `detail`, as a mouse does. */
function isASecondTouch(tap) {
  const first = lastTap;
  lastTap = tap.detail > 0 && matchMedia("(pointer: coarse)").matches ? tap : null;
  return (
    first &&
    lastTap &&
    tap.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(tap.x - first.x, tap.y - first.y) < DOUBLE_TAP.pixels
  );
}

/** A narrow screen has room for one panel at a time. */
function view(name) {
  main.dataset.view = name;
  for (const tab of byId("views").children) {
    tab.setAttribute("aria-pressed", tab.value === name);
  }
}

function drawControls() {
  const { values, summary } = fields;
  const column = columnOf(table, chooser.column);
  const chosen = column && {
    die: playersDie(table, column, values),
    hasADie: Boolean(table.charts[column.chart].die),
  };
  const every = table.columns.map((each) => playersDie(table, each, values));
  keypad.draw(every, chosen);
  const tab = byId("views").querySelector("[value=fields]");
  tab.textContent = summary;
  tab.hidden = byId("fields").hidden = !summary;
}

function followTheColumn() {
  drawControls();
  if (!shown) {
    greet();
  }
}

function followTheFields() {
  drawControls();
  offerTheFields();
  byId("update")?.firstChild?.scrollIntoView({ block: "nearest" });
}

// New fumbles, and changes to the one that is shown.

/** Looks up a player's `natural`, or else rolls. */
function roll(natural) {
  keypad.clear();
  attempt(() => {
    const column = columnOf(table, chooser.column);
    if (!column) {
      const next = natural === undefined ? "roll" : `give the ${natural} again`;
      throw new Problem(`Choose a column first, and then ${next}.`);
    }
    if (natural !== undefined && !table.charts[column.chart].die) {
      throw new Problem("This column has no die. Tap Show result.");
    }
    fields.check();
    const about = { id: log.nextId(), time: Date.now(), edition: identity.edition };
    keep({ ...about, column: column.key, natural, fields: [...fields.values] }, { isNew: true });
  });
}

function openCase(other) {
  attempt(() => keep(withCaseOpened(table, shown, other)));
}

function move(column) {
  // The other column may need a field that was filled in since.
  attempt(() =>
    keep({ ...shown, column, fields: [...new Map([...fields.values, ...shown.fields])] }),
  );
}

/** Only a number is offered, since another die could not keep the face that fell. */
function offerTheFields() {
  if (shown?.edition === identity.edition) {
    const changes = fields.changes(shown.answer.fieldsRead, new Map(shown.fields));
    const update = () => keep({ ...shown, fields: [...new Map([...shown.fields, ...changes])] });
    const changed = table.fields.filter(({ name }) => changes.has(name));
    const words = changed.map(({ name, label }) => `${label} ${changes.get(name)}`);
    card.offer(words, () => attempt(update));
  }
}

function keep(fumble, { isNew = false } = {}) {
  const told = answered(table, fumble);
  log.keep(told);
  byId("now").classList.toggle("new", isNew);
  show(told, { isEarlier: told.id !== log.fumbles[0].id });
}

function attempt(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error;
    }
    complain(error);
  }
}

// What is on the card.

function show(fumble, { isEarlier }) {
  // One from before the table was changed keeps its words, but cannot be told anew.
  const isCurrent = fumble.edition === identity.edition;
  card.show(fumble, { isEarlier, moves: isCurrent ? movesFor(table, fumble) : null });
  turnTo(fumble, isCurrent ? fumble.answer.result.place : null);
}

function showEarlier(fumble) {
  byId("now").classList.remove("new");
  if (fumble) {
    show(fumble, { isEarlier: true });
  } else {
    greet();
    turnTo(null);
  }
}

function greet() {
  const column = columnOf(table, chooser.column);
  const hasADie = (column ? [column] : table.columns).some(({ chart }) => table.charts[chart].die);
  const steps = [
    !column && "Choose the column that fits.",
    hasADie ? "Tap Roll, or the number that the player rolled." : "Tap Show result.",
  ];
  const lines = steps.filter(Boolean).map((step) => element("p", {}, step));
  card.say("greeting", drawDie({ die: { natural: "?" } }), ...lines);
}

function complain({ message, field }) {
  const goToTheField = () => {
    view("fields");
    fields.focus(field);
  };
  const mend = field ? [button("to-field", goToTheField, "Fill it in")] : [];
  card.say("problem", element("p", {}, message), ...mend);
  turnTo(null);
  fields.focus(field);
}

function turnTo(fumble, place) {
  shown = fumble;
  view("now");
  offerTheFields();
  logPanel.draw(fumble);
  chartPanel.mark(place);
}

/** After a removal, or a change in another tab, the card shows only what the log has. */
function followTheLog() {
  const kept = log.fumbles.find(({ id }) => id === shown?.id);
  if (shown && !kept) {
    shown = null;
    greet();
    chartPanel.mark();
  } else if (kept && JSON.stringify(kept) !== JSON.stringify(shown)) {
    show(kept, { isEarlier: true });
  }
  logPanel.draw(shown);
}

setUp();
