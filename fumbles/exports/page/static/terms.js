// Works out the terms that terms.py writes. A term is a number, or an operation and its arguments.
//
// A scope has the `fields`, the `facts` that hold, and the `faces` that have fallen so far. Its
// `place` tells one result from the others in a chain. `fieldsRead` and `factsRead` gather
// what was used.

const OPERATIONS = {
  dice(_scope, count, sides, lowestFace, keep) {
    const throwOne = () => lowestFace + Math.floor(Math.random() * sides);
    const faces = Array.from({ length: count }, throwOne).sort((a, b) => b - a);
    if (keep > 0) {
      return sum(faces.slice(0, keep));
    }
    return sum(faces.slice(keep));
  },

  once(scope, key, term) {
    // In another column, the same key may stand for other dice.
    const where = `${scope.place} ${key} ${term}`;
    if (!scope.faces.has(where)) {
      scope.faces.set(where, workOut(term, scope));
    }
    return scope.faces.get(where);
  },

  field(scope, name) {
    scope.fieldsRead?.add(name);
    return scope.fields.get(name);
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
  isFilled: (scope, name) => scope.fields.has(name),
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
