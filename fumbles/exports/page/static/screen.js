// Sets up the roller, and turns taps into fumbles.

const EARLIER_ANSWERS = 4;
const COPIED_FOR_MS = 1500;
// Within this time, a player's die and a change of column are taken to be about one fumble.
const ONE_FUMBLE_MS = 4000;

const byId = (id) => document.getElementById(id);
const table = JSON.parse(byId("table").textContent);
const grids = [...document.querySelectorAll("#chart table")];
const columnButtons = new Map();
const inputs = new Map();

let chosenColumn = null;
// A player's die that was tapped before any column was.
let waitingNatural;
let lastTap = {};
let shownAnswer = null;
let markedCell = null;

function setUp() {
  for (const chart of table.charts) {
    chart.rows = chart.rows.map(([low, high, answer, drawn]) => ({ low, high, answer, drawn }));
  }
  const beforeAReload = history.state ?? {};
  byId("chart").before(byId("roller-template").content);
  document.querySelector("main").classList.add("rolls");
  byId("given").append(`Made for: ${table.given}`);
  byId("given").hidden = !table.given;
  byId("columns").append(...table.columns.map(makeColumnButton));
  byId("fields").append(...table.fields.map((field) => makeField(field, beforeAReload.fields)));
  byId("fields").onchange = () => choose(chosenColumn);
  byId("typed").onsubmit = lookUpTyped;
  byId("chart").onclick = lookUpCell;
  // Beside the answer it scrolls by itself, which the keyboard must be able to do.
  Object.assign(byId("chart"), { tabIndex: 0, role: "region", ariaLabel: "The chart" });

  const only = table.columns.length === 1 ? table.columns[0] : null;
  const asBefore = table.columns.find((column) => column.name === beforeAReload.column);
  choose(only ?? asBefore ?? table.columns.find((column) => column.isDefault));
  say(only ? "Tap the button above to roll." : "Tap the column that fits, and the page rolls.");
}

/** The last tap, if it was so recent that the next one completes it. */
function recentTap() {
  return performance.now() - lastTap.time < ONE_FUMBLE_MS ? lastTap : {};
}

// The columns.

function makeColumnButton(column) {
  // A long name breaks after a comma before it breaks anywhere else.
  const parts = (column.name || "Roll").match(/[^ ][^,]*,?/g);
  const words = parts.flatMap((part) => [element("span", {}, part), " "]);
  const made = button("", () => tapColumn(column), ...words);
  columnButtons.set(column, made);
  return made;
}

function tapColumn(column) {
  const isAChange = column !== chosenColumn;
  let natural = takeTyped() ?? waitingNatural;
  if (natural === undefined && isAChange && recentTap().natural !== undefined) {
    // The die was looked up in the wrong column, so that answer is not kept.
    natural = recentTap().natural;
    shownAnswer = null;
  }
  choose(column);
  roll({ natural });
  lastTap = { time: performance.now(), natural, isAChange };
}

function choose(column) {
  chosenColumn = column;
  if (table.columns.length > 1) {
    for (const [each, made] of columnButtons) {
      made.setAttribute("aria-pressed", each === column);
    }
  }
  drawByHand();
  const state = { column: column?.name, fields: [...fieldValues()] };
  // A browser allows only so many of these calls in a minute.
  if (JSON.stringify(state) !== JSON.stringify(history.state)) {
    history.replaceState(state, "");
  }
}

// The fields.

function makeField({ name, label, about = "", start = "", choices }, earlierValues) {
  let input = element("input", { type: "number", placeholder: start });
  if (choices) {
    const options = start ? choices : ["", ...choices];
    input = element("select", {}, ...options.map((choice) => new Option(choice)));
  }
  input.value = new Map(earlierValues).get(name) ?? start;
  inputs.set(name, input);
  const words = element("span", {}, element("b", {}, label), " ", aside("span", about));
  return element("label", { hidden: choices?.length === 1 }, input, words);
}

/** What the fields hold now. One that was emptied holds what it started with, if anything. */
function fieldValues() {
  const values = new Map();
  for (const { name, start, choices } of table.fields) {
    const value = inputs.get(name).value || start;
    if (value) {
      values.set(name, choices ? value : Number(value));
    }
  }
  return values;
}

function checkFields() {
  for (const { name, label } of table.fields) {
    if (!inputs.get(name).validity.valid) {
      throw new Problem(`${label} takes a whole number, such as 2 or -1.`, name);
    }
  }
}

// A die that a player rolled.

/** What a player's die can show in the chosen column, or in every column until one is chosen. */
function dieByHand() {
  const scope = { fields: fieldValues() };
  const columns = chosenColumn ? [chosenColumn] : table.columns;
  const dice = columns.map((column) => leafOf(table.charts[column.chart].die ?? {}, scope).byHand);
  return dice.every((die) => die?.name === dice[0]?.name) ? dice[0] : undefined;
}

function drawByHand() {
  const die = dieByHand();
  byId("by-hand").hidden = !die;
  if (!die || byId("by-hand").dataset.die === die.name) {
    return;
  }
  byId("by-hand").dataset.die = die.name;
  byId("by-hand-label").textContent =
    `Or ${die.hasButtons ? "tap" : "type"} the player's ${die.name}:`;
  byId("typed").hidden = die.hasButtons;
  const faces = die.hasButtons ? die.faces : [];
  byId("faces").replaceChildren(...faces.map((face) => button("", () => lookUp(face), face)));
}

/** The number that was typed and not yet looked up, if any. */
function takeTyped() {
  const input = byId("typed").querySelector("input");
  const typed = input.value === "" ? undefined : input.valueAsNumber;
  input.value = "";
  return typed;
}

function lookUpTyped(event) {
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) {
    // A phone's keyboard would cover the answer.
    document.activeElement.blur();
  }
  const natural = takeTyped();
  if (natural === undefined) {
    complain(new Problem("Type the number that the player rolled."));
  } else {
    lookUp(natural);
  }
}

function lookUp(natural) {
  if (!chosenColumn) {
    waitingNatural = natural;
    say(`The player rolled ${natural}. Now tap the column that fits.`);
    return;
  }
  if (recentTap().isAChange && recentTap().natural === undefined) {
    // The column was tapped only to choose it, so the page's own roll is not kept.
    shownAnswer = null;
  }
  roll({ natural });
  lastTap = { time: performance.now(), natural };
}

/** Marks the button of the player's die that the answer is for. */
function markTheFace(natural) {
  for (const face of byId("faces").children) {
    face.setAttribute("aria-pressed", face.textContent === String(natural));
  }
}

// The chart.

function lookUpCell(event) {
  const cell = event.target.closest("tbody :is(th, td)");
  const isSelectingText = !getSelection().isCollapsed;
  if (!cell || (isSelectingText && !event.target.closest("a"))) {
    return;
  }
  const found = chartDrawnIn(cell);
  if (!found) {
    return;
  }
  event.preventDefault();
  const { column, chart, subtable } = found;
  const drawnRow = cell.parentElement;
  const row = chart.rows.find(({ drawn }) => drawn === drawnRow.sectionRowIndex);
  const label = chart.die && [subtable, `row ${drawnRow.cells[0].textContent}`].join(" ").trim();
  roll({ chart, row, label }, column);
}

/** The chart that `cell` is of. Where columns share their rows, the chosen one comes first. */
function chartDrawnIn(cell) {
  const grid = grids.indexOf(cell.closest("table"));
  const isInAMatrix = grids[grid].classList.contains("matrix");
  const fits = (chart) => chart.grid === grid && (!isInAMatrix || chart.cell === cell.cellIndex);
  for (const column of [chosenColumn, ...table.columns].filter(Boolean)) {
    for (const [subtable, index] of [["", column.chart], ...column.subtables]) {
      if (fits(table.charts[index])) {
        return { column, chart: table.charts[index], subtable };
      }
    }
  }
  return null;
}

function mark({ chart, row } = {}) {
  markedCell?.removeAttribute("aria-current");
  markedCell = chart && grids[chart.grid].tBodies[0].rows[row.drawn].cells[chart.cell];
  markedCell?.setAttribute("aria-current", "true");
  const isBesideTheAnswer = getComputedStyle(byId("chart")).overflowY === "auto";
  if (isBesideTheAnswer) {
    markedCell?.scrollIntoView({ block: "nearest" });
  }
}

// The answers.

function roll(given, column = chosenColumn) {
  waitingNatural = undefined;
  lastTap = {};
  keepTheShownAnswer();
  markTheFace(given.natural);
  attempt(() => {
    checkFields();
    show(new Fumble(table, column, fieldValues(), given));
  });
}

function show(fumble) {
  const answer = fumble.told();
  const open = (other) => {
    fumble.open(other);
    attempt(() => show(fumble));
    // The button that had the focus is gone.
    byId("now").focus({ preventScroll: true });
  };
  shownAnswer = answer;
  byId("answer").replaceChildren(...drawAnswer(answer, makeCopyButton(answer), open));
  mark(answer.result);
  bringTheAnswerIntoView();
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

function complain(problem) {
  keepTheShownAnswer();
  say(problem.message);
  mark();
  bringTheAnswerIntoView();
  inputs.get(problem.field)?.focus();
}

function say(words) {
  byId("answer").replaceChildren(element("p", {}, words));
}

function bringTheAnswerIntoView() {
  const fitsTheScreen = byId("now").offsetHeight < innerHeight;
  byId("now").scrollIntoView({ block: fitsTheScreen ? "nearest" : "start" });
}

function keepTheShownAnswer() {
  if (!shownAnswer) {
    return;
  }
  const words = element("span", {}, asOneLine(shownAnswer));
  byId("earlier").prepend(element("li", {}, words, makeCopyButton(shownAnswer)));
  byId("earlier").children[EARLIER_ANSWERS]?.remove();
  shownAnswer = null;
}

function makeCopyButton(answer) {
  const made = button("copy", () => copy(asOneLine(answer, table.title), made), "Copy");
  made.title = `Copy ${answer.header.join(", ")}`;
  return made;
}

async function copy(line, tapped) {
  try {
    await navigator.clipboard.writeText(line);
  } catch {
    // A page that comes over plain http has no clipboard.
    const input = byId("to-copy").querySelector("input");
    byId("to-copy").hidden = false;
    input.value = line;
    input.select();
    return;
  }
  tapped.textContent = "Copied";
  setTimeout(() => tapped.replaceChildren("Copy"), COPIED_FOR_MS);
}

setUp();
