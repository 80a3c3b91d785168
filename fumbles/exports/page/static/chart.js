// The chart: marks the cell of an answer, and shows the text of a cell that is tapped.

/** Reading rolls nothing, and changes neither the answer nor the log. */
class ChartPanel {
  #table;
  #grids = [...document.querySelectorAll("#chart table")];
  #marked = null;
  #read = null;

  constructor(table) {
    this.#table = table;
    const chart = byId("chart");
    // It scrolls by itself, which the keyboard must be able to do.
    named("The chart", chart).setAttribute("role", "region");
    chart.tabIndex = 0;
    chart.onclick = (event) => this.#tap(event);
    byId("reading").querySelector("button").onclick = () => this.close();
  }

  mark(place) {
    this.close();
    this.#marked?.removeAttribute("aria-current");
    this.#marked = place && this.#grids[place.grid].tBodies[0].rows[place.row].cells[place.cell];
    this.#marked?.setAttribute("aria-current", "true");
    if (getComputedStyle(byId("chart")).visibility === "visible") {
      this.#marked?.scrollIntoView({ block: "nearest" });
    }
  }

  close() {
    byId("reading").hidden = true;
    this.#read?.classList.remove("read");
  }

  #tap(event) {
    const cell = event.target.closest(".grid tbody td");
    if (event.target.matches(".ruling")) {
      this.#open(element("p", {}, this.#table.aboutRulings));
    } else if (cell) {
      event.preventDefault();
      this.#openCell(cell);
    } else {
      this.close();
    }
  }

  #openCell(cell) {
    const { columns, charts } = this.#table;
    const grid = this.#grids.indexOf(cell.closest("table"));
    const isHere = ({ chart }) =>
      charts[chart].grid === grid && charts[chart].cell === cell.cellIndex;
    const where = `${columns.find(isHere).name} · ${cell.parentElement.cells[0].textContent}`;
    const link = cell.querySelector("a");
    const words = link ? document.querySelector(`${link.hash} dd`) : cell.firstChild;
    this.#open(aside("p", where), element("p", {}, ...words.cloneNode(true).childNodes));
    this.#read = cell;
    cell.classList.add("read");
    // It opens at the end of the chart that the cell is further from, and so never covers that.
    const { top, bottom } = byId("chart").getBoundingClientRect();
    byId("reading").classList.toggle(
      "above",
      cell.getBoundingClientRect().top > (top + bottom) / 2,
    );
  }

  #open(...content) {
    this.close();
    byId("reading").firstElementChild.replaceChildren(...content);
    byId("reading").hidden = false;
  }
}
