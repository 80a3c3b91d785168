// Sets up the roller, and turns taps into fumbles.

const EARLIER_ANSWERS = 4;
const COPIED_FOR_MS = 1500;

const byId = (id) => document.getElementById(id);
const table = JSON.parse(byId("table").textContent);
const grids = [...document.querySelectorAll("#chart table")];
const columnButtons = new Map();
const inputs = new Map();

let chosenColumn = null;
// A player's die that was tapped before any column was.
let waitingNatural;
let shownAnswer = null;
let markedCell = null;

function setUp() {
  byId("chart").before(byId("roller-template").content);
  document.querySelector("main").classList.add("rolls");
  byId("columns").append(...table.columns.map(makeColumnButton));
  byId("fields").append(...table.fields.map(makeField));
  byId("fields").hidden = table.fields.length === 0;
  byId("fields").onchange = drawByHand;
  byId("typed").onsubmit = lookUpTyped;
  byId("chart").onclick = lookUpCell;

  const only = table.columns.length === 1 ? table.columns[0] : null;
  const beforeAReload = table.columns.find((column) => column.name === history.state?.column);
  choose(only ?? beforeAReload ?? table.columns.find((column) => column.isDefault));
  say(only ? "Tap the button above to roll." : "Tap the case that fits, and the page rolls.");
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
  const natural = waitingNatural;
  waitingNatural = undefined;
  choose(column);
  roll({ natural });
}

function choose(column) {
  if (column && column !== chosenColumn) {
    history.replaceState({ column: column.name }, "");
  }
  chosenColumn = column;
  if (table.columns.length > 1) {
    for (const [each, made] of columnButtons) {
      made.setAttribute("aria-pressed", each === column);
    }
  }
  drawByHand();
}

// The fields.

function makeField({ name, label, about = "", start = "", choices }) {
  let input = element("input", { type: "number", placeholder: start });
  if (choices) {
    const options = start ? choices : ["", ...choices];
    input = element("select", {}, ...options.map((choice) => new Option(choice)));
  }
  input.value = start;
  inputs.set(name, input);
  return element("label", { title: about }, label, input);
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

function lookUpTyped(event) {
  event.preventDefault();
  const input = byId("typed").querySelector("input");
  const die = dieByHand();
  const natural = input.valueAsNumber === die.zero ? 0 : input.valueAsNumber;
  const isInRange = Number.isInteger(natural) && die.lowest <= natural && natural <= die.highest;
  if (!isInRange || die.faces?.includes(natural) === false) {
    complain(new Problem(`${die.shows}. Type the roll as it fell.`));
    return;
  }
  input.value = "";
  lookUp(natural);
}

function lookUp(natural) {
  if (chosenColumn) {
    roll({ natural });
  } else {
    waitingNatural = natural;
    say(`The player rolled ${natural}. Now tap the case that fits.`);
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
  const row = chart.rows.find(([, , , index]) => index === drawnRow.sectionRowIndex);
  const label = chart.die && [subtable, `row ${drawnRow.cells[0].textContent}`].join(" ").trim();
  waitingNatural = undefined;
  if (!subtable) {
    choose(column);
  }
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

function mark({ chart, drawnRow } = {}) {
  markedCell?.removeAttribute("aria-current");
  markedCell = chart && grids[chart.grid].tBodies[0].rows[drawnRow].cells[chart.cell];
  markedCell?.setAttribute("aria-current", "true");
  const isBesideTheAnswer = getComputedStyle(byId("roller")).position === "sticky";
  if (isBesideTheAnswer) {
    markedCell?.scrollIntoView({ block: "nearest" });
  }
}

// The answers.

function roll(given, column = chosenColumn) {
  keepTheShownAnswer();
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
