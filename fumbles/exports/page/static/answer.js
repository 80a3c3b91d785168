// Draws an answer on its card, and copies it as a line for a chat.

const TIME = new Intl.DateTimeFormat([], { timeStyle: "short" });
const DAY_AND_TIME = new Intl.DateTimeFormat([], {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** The card at the top. It reports a case that is tapped, and a column that is picked. */
class AnswerCard {
  #table;
  #onOpen;
  #rulings = [];

  constructor(table, { onOpen, onMove }) {
    this.#table = table;
    this.#onOpen = onOpen;
    byId("move").onchange = (event) => onMove(event.target.value);
  }

  /** `moves` are the columns to offer. Without them, it is from before the table changed. */
  show({ answer, column, time }, { moves, isEarlier }) {
    const { heading, header, result, notes, rulings, isCritical } = answer;
    const top = element("div", {}, aside("p", header.join(" · ")));
    top.firstChild.classList.toggle("capital", Boolean(heading));
    if (result.title) {
      top.append(element("h2", {}, result.title, aside("span", insteadOf(result, " "))));
    }
    this.#rulings = rulings;
    this.#draw(
      element("header", { className: isCritical ? "critical" : "" }, drawDie(result), top),
      ...this.#result(result, Boolean(moves), !result.title),
      ...notes.map((note) => aside("p", ...this.#styled(note))),
      element("div", { id: "update" }),
    );

    byId("actions").hidden = false;
    byId("move").hidden = !(moves?.length > 1);
    const select = byId("move").querySelector("select");
    select.replaceChildren(...(moves ?? []).map((move) => element("option", move)));
    select.value = column;
    byId("when").textContent = isEarlier ? `Earlier, ${timeText(time)}` : "";
    byId("copy").textContent = "Copy";
    byId("copy").onclick = () => copy(asOneLine(answer, this.#table.title));
  }

  /** Offers to tell the answer again with the `changes` to the fields that it used. */
  offer(changes, onUpdate) {
    const label = element("span", { className: "label" }, `${changes.join(" and ")}?`);
    const offer = button("other", onUpdate, label, " Use that here, with the same dice.");
    byId("update")?.replaceChildren(...(changes.length > 0 ? [offer] : []));
  }

  /** Shows some words in place of an answer. */
  say(className, ...content) {
    this.#draw(element("div", { className: `message ${className}` }, ...content));
    byId("actions").hidden = true;
  }

  #draw(...content) {
    const hadTheFocus = byId("answer").contains(document.activeElement);
    byId("answer").replaceChildren(...content);
    byId("answer").scrollTop = 0;
    if (hadTheFocus) {
      byId("answer").focus();
    }
  }

  #result({ lines, chained, others }, canBeOpened, isTheHeadline = false) {
    const className = isTheHeadline ? "words untitled" : "words";
    const otherCase = (other) => {
      // A ruling's mark is a button of its own, so that a tap on it does not open the case.
      const isMark = ({ style }) => style === "ruling";
      const words = this.#styled(other.line.filter((run) => !isMark(run)));
      const open = button("other", () => this.#onOpen(other), ...words);
      open.disabled = !canBeOpened;
      const mark = this.#styled(other.line.filter(isMark), other.rulings);
      return element("div", { className: "case" }, open, ...mark);
    };
    return [
      ...lines.map((line) => element("p", { className }, ...this.#styled(line))),
      ...chained.map((result) => this.#chained(result, canBeOpened)),
      ...others.map(otherCase),
    ];
  }

  #chained(result, canBeOpened) {
    const title = element("span", { className: "title" }, result.title ?? "");
    const top = element("p", {}, aside("span", `${result.roll}: `), title);
    if (result.isRuling) {
      top.append(" ", this.#rulingButton("(ruling)", this.#rulings));
    }
    return element("div", { className: "chained" }, top, ...this.#result(result, canBeOpened));
  }

  #styled(text, rulings = this.#rulings) {
    return text.map(({ style, words }) =>
      style === "ruling"
        ? this.#rulingButton(words, rulings)
        : element("span", { className: style }, words),
    );
  }

  #rulingButton(words, rulings) {
    const why = element(
      "div",
      { className: "why" },
      [...rulings, this.#table.aboutRulings].join(" "),
    );
    const made = button("ruling", explain, words);
    made.setAttribute("aria-expanded", false);
    return made;

    function explain() {
      made.setAttribute("aria-expanded", !why.isConnected);
      if (why.isConnected) {
        why.remove();
      } else {
        made.closest("p, .case").after(why);
        why.scrollIntoView({ block: "nearest" });
      }
    }
  }
}

function drawDie({ die }) {
  const face = String(die?.natural ?? "");
  const made = element("span", { className: "die" }, face);
  made.dataset.name = die?.name ?? "";
  made.classList.toggle("long", face.length > 2);
  made.classList.toggle("longest", face.length > 3);
  made.setAttribute("aria-hidden", true);
  return made;
}

function timeText(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? TIME : DAY_AND_TIME).format(time);
}

function insteadOf(result, joint = " · ") {
  return result.insteadOf ? `${joint}instead of ${result.insteadOf}` : "";
}

// Copying.

async function copy(line) {
  const shown = byId("answer").firstChild;
  const isCopied = await toTheClipboard(line);
  if (!shown.isConnected) {
    return;
  }
  if (isCopied) {
    byId("copy").textContent = "Copied";
    return;
  }
  byId("to-copy")?.remove();
  const box = element("textarea", { readOnly: true, value: line, rows: 3 });
  byId("answer").append(element("label", { id: "to-copy" }, "Copy it from here:", box));
  box.focus();
  box.select();
}

async function toTheClipboard(line) {
  try {
    await navigator.clipboard.writeText(line);
    return true;
  } catch {
    // A page that comes over plain http has no clipboard, but may still copy what is selected.
    const box = element("textarea", { className: "unseen", readOnly: true, value: line });
    byId("copy").after(box);
    box.focus();
    box.setSelectionRange(0, line.length);
    const isCopied = document.execCommand("copy");
    box.remove();
    return isCopied;
  }
}

/** An answer as one plain line, without its other cases. */
function asOneLine({ header, result, notes }, tableTitle) {
  const words = [...sentencesOf(result), ...notes.map(plain)].join(" ").replace(/\s+/g, " ");
  return `${[tableTitle, ...header].join(" · ")}: ${words}`;
}

function sentencesOf(result) {
  const headline = (result.title ?? "") + insteadOf(result);
  const own = [headline, ...result.lines.map(plain)].filter(Boolean).map(withAStop);
  const chained = result.chained.flatMap((each) => [`${each.roll}:`, ...sentencesOf(each)]);
  return [...own, ...chained];
}

function withAStop(words) {
  return /(\p{Terminal_Punctuation}[\p{Pe}\p{Pf}"']*|\(ruling\))$/u.test(words)
    ? words
    : `${words}.`;
}
