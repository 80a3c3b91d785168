// Makes elements. A table's words only ever become text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(className, onclick, ...children) {
  return element("button", { type: "button", className, onclick }, ...children);
}

function aside(tag, ...children) {
  return element(tag, { className: "aside" }, ...children);
}

function named(name, made) {
  made.setAttribute("aria-label", name);
  return made;
}
