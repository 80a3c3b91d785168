// Draws an answer as elements, or as a line for a chat. A table's words only ever become text nodes.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(className, onclick, ...children) {
  return element("button", { type: "button", className, onclick }, ...children);
}

function aside(tag, words) {
  return element(tag, { className: "aside" }, words);
}

function styled(text) {
  return text.map(({ style, words }) => element("span", { className: style }, words));
}

/** The elements of an answer. `onOpen` is called with the other case that is tapped. */
function drawAnswer({ header, result, notes }, copyButton, onOpen) {
  const top = element("div", {}, aside("p", header.join(" \u00b7 ")));
  if (result.title) {
    top.append(element("h2", {}, result.title, aside("span", insteadOf(result))));
  }
  return [
    element("div", { id: "top-line" }, top, copyButton),
    ...drawResult(result, onOpen),
    ...notes.map((note) => aside("p", note)),
  ];
}

function drawResult({ lines, chained, others }, onOpen) {
  return [
    ...lines.map((line) => element("p", { className: "words" }, ...styled(line))),
    ...chained.map((result) => drawChained(result, onOpen)),
    ...others.map((other) => button("other", () => onOpen(other), ...styled(other.line))),
  ];
}

function drawChained(result, onOpen) {
  const title = element("span", { className: "title" }, result.title ?? "");
  const top = element("p", {}, aside("span", `${result.roll}: `), title);
  if (result.isRuling) {
    top.append(" ", element("span", { className: "ruling" }, "(ruling)"));
  }
  return element("div", { className: "chained" }, top, ...drawResult(result, onOpen));
}

function insteadOf(result) {
  return result.insteadOf ? ` \u00b7 instead of ${result.insteadOf}` : "";
}

/** An answer as one plain line, without its other cases. */
function asOneLine({ header, result, notes }, tableTitle = "") {
  const heading = [tableTitle, ...header].filter(Boolean).join(" \u00b7 ");
  const words = [...sentencesOf(result), ...notes].join(" ").replace(/\s+/g, " ");
  return heading ? `${heading}: ${words}` : words;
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
