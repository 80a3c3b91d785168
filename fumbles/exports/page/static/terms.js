// Works out the terms that terms.py writes. A term is a number, or an operation and its arguments.
//
// A scope has the `fields`, the `facts` that hold, and the `faces` that have fallen so far. Its
// `result` tells one result from the others in a chain. `fieldsRead` and `factsRead` gather what
// was used.

const OPERATIONS = {
  dice(scope, count, sides, lowestFace, keep) {
    // In another column, other dice may stand in the same place.
    const which = `${scope.place} ${scope.throws.count++} ${[count, sides, lowestFace, keep]}`;
    if (!scope.faces.has(which)) {
      const throwOne = () => lowestFace + Math.floor(Math.random() * sides);
      const faces = Array.from({ length: count }, throwOne).sort((a, b) => b - a);
      scope.faces.set(which, sum(keep > 0 ? faces.slice(0, keep) : faces.slice(keep)));
    }
    return scope.faces.get(which);
  },

  // Only the dice are kept, so a sum follows a field that has changed.
  once: (scope, key, term) =>
    workOut(term, { ...scope, place: `${scope.result} ${key}`, throws: { count: 0 } }),

  field(scope, name) {
    scope.fieldsRead?.add(name);
    return scope.fields.get(name);
  },

  isFilled(scope, name) {
    scope.fieldsRead?.add(name);
    return scope.fields.has(name);
  },

  holds(scope, fact) {
    scope.factsRead.add(fact);
    return scope.facts.get(fact) ?? false;
  },

  natural: (scope) => scope.natural,
  sum: (scope, ...terms) => sum(terms.map((term) => workOut(term, scope))),
  times: (scope, term, number) => workOut(term, scope) * number,
  divided: (scope, term, number) => Math.floor(workOut(term, scope) / number),
  atLeast: (scope, term, least) => Math.max(workOut(term, scope), least),
  isWithin: (scope, term, spans) => covers(spans, workOut(term, scope)),
  signed: (scope, term) => signed(workOut(term, scope)),
  agreeing: (scope, term, afterOne, otherwise) =>
    workOut(term, scope) === 1 ? afterOne : otherwise,
};

function workOut(term, scope) {
  if (!Array.isArray(term)) {
    return term;
  }
  const [operation, ...rest] = term;
  return OPERATIONS[operation](scope, ...rest);
}

/** The leaf that the answers to a tree's questions lead to. */
function leafOf(tree, scope) {
  let node = tree;
  while (node.question) {
    node = new Map(node.branches).get(workOut(node.question, scope));
  }
  return node;
}

/** A text with its blanks filled in, as a list of words that each have a style. */
function filled(pieces, scope) {
  return pieces.map((piece) => {
    const [style, content] = Array.isArray(piece) ? piece : ["", piece];
    return { style, words: String(workOut(content, scope)) };
  });
}

function plain(text) {
  return text.map((run) => run.words).join("");
}

function covers(spans, total) {
  return spans.some(([low, high]) => low <= total && total <= high);
}

function signed(number) {
  if (number === 0) {
    return "";
  }
  return number > 0 ? `+${number}` : `${number}`;
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
