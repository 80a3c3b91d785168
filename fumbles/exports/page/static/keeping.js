// Keeps the log and the settings on the device, apart for each table.

const MOST_IN_THE_LOG = 50;

/** A list in the browser's storage, or only in memory if the browser refuses. */
class KeptList {
  isKept = true;
  #key;
  #items = [];

  constructor(key) {
    this.#key = `fumble ${key}`;
  }

  /** It is read afresh each time, since another tab may have changed it. */
  get items() {
    try {
      if (this.isKept) {
        this.#items = [...(JSON.parse(localStorage.getItem(this.#key)) ?? [])];
      }
    } catch {
      // What cannot be read is replaced by the next change.
    }
    return this.#items;
  }

  set items(items) {
    this.#items = items;
    try {
      localStorage.setItem(this.#key, JSON.stringify(items));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }
}

/** The column and the fields, each under a name. */
class Settings extends KeptList {
  get(name) {
    return this.items.find((item) => item?.name === name)?.value;
  }

  set(name, value) {
    this.items = [...this.items.filter((item) => item?.name !== name), { name, value }];
  }
}

const isAFumble = (item) => item?.answer;

/** The latest fumbles, with the newest first. */
class Log extends KeptList {
  get fumbles() {
    return this.items.filter(isAFumble);
  }

  /** Adds fumbles, or puts each in the place of what it was before. */
  keep(...fumbles) {
    const each = new Map([...this.fumbles, ...fumbles].map((fumble) => [fumble.id, fumble]));
    const newestFirst = [...each.values()].sort((one, other) => other.id - one.id);
    this.items = newestFirst.slice(0, MOST_IN_THE_LOG);
  }

  remove(...fumbles) {
    this.items = this.fumbles.filter(({ id }) => !fumbles.some((each) => each.id === id));
  }

  /** Ids rise with the time, even if the clock is put back. */
  nextId() {
    return Math.max(Date.now(), (this.fumbles[0]?.id ?? 0) + 1);
  }
}
