// The part of a lattice that the page holds, and what follows from it for the whole lattice.
//
// A label is its column, and an intent is an ascending array of labels. Each concept here has its
// true intent and support. One that `isHeld` also has all its neighbours above, and its first
// steps: where one more label leads. The others are known only as neighbours.

const ascending = (labels) => [...labels].sort((a, b) => a - b);

function without(labels, others) {
  if (labels.length === 0) return [];
  const unwanted = new Set(others);
  return labels.filter((label) => !unwanted.has(label));
}

const isWithin = (labels, others) => without(labels, others).length === 0;

// Whether a held concept is the closure of these labels of its own: no concept above has them all.
const generates = (labels, concept) => !concept.above.some(({ intent }) => isWithin(labels, intent));

class Excerpt {
  #byIntent = new Map();

  constructor({ facts, labels, concepts }) {
    Object.assign(this, facts);
    this.labels = new Map();
    for (const [column, name, support, isVerbatim] of labels) {
      this.labels.set(column, { column, name, support, isVerbatim });
    }
    this.commonestFirst = [...this.labels.values()].sort((a, b) => b.support - a.support);
    // The concept of all labels, where no row has them all. Its intent is not spelt out.
    this.noRows = { intent: null, support: 0, above: [], below: [] };
    // The top is the first.
    this.held = concepts.map((fields) => this.#hold(fields));
    this.held.forEach((concept) => this.#linkBelow(concept));
    this.starts = facts.starts.map((intent) => this.withIntent(intent));
    const hasAllBelow = ({ below, nBelow }) =>
      below.length === nBelow && below.every((to) => to.isHeld || !to.support);
    this.isWhole = this.held.every(hasAllBelow);
  }

  // The commonest first.
  bySupport(labels) {
    return [...labels].sort((a, b) => this.labels.get(b).support - this.labels.get(a).support);
  }

  withIntent(intent) {
    return this.#byIntent.get(intent.join());
  }

  #concept(intent, support) {
    const key = intent.join();
    if (!this.#byIntent.has(key)) this.#byIntent.set(key, { intent, support, above: [], below: [] });
    return this.#byIntent.get(key);
  }

  #hold([intent, support, above, steps, nNext, nBelow]) {
    const concept = Object.assign(this.#concept(intent, support), { isHeld: true, nNext, nBelow });
    concept.above = above.map(([rows, labels]) => this.#concept(labels, rows));
    concept.above.forEach((upper) => upper.below.push(concept));
    concept.steps = steps.map(([rows, labels, implied]) => {
      const to = this.#concept(ascending([...intent, ...labels, ...implied]), rows);
      return { labels, to, isNeighbour: implied.length === 0 };
    });
    concept.nListed = concept.steps.reduce((sum, step) => sum + step.labels.length, 0);
    return concept;
  }

  // Held concepts have already joined those above them. This adds the other neighbours below.
  #linkBelow(concept) {
    const others = concept.steps.filter((step) => step.isNeighbour && !step.to.isHeld).map((step) => step.to);
    if (concept.nNext === 0 && concept.intent.length < this.nLabels) {
      concept.nBelow = 1;
      if (this.minSupport === 0) others.push(this.noRows);
    }
    concept.below.push(...others);
    others.forEach((lower) => lower.above.push(concept));
  }

  // The concept of the rows that have all of the labels, or null if the page cannot tell.
  closure(labels) {
    const known = this.withIntent(ascending(labels));
    if (known) return known;
    const wanted = new Set(labels);
    for (const concept of this.held) {
      const shared = concept.intent.filter((label) => wanted.has(label));
      if (!generates(shared, concept)) continue;
      // All the rows sought are among those of this concept.
      const missing = without(labels, shared);
      if (missing.length === 0) return concept;
      const taken = concept.steps.filter((step) => step.labels.some((label) => wanted.has(label)));
      const last = taken.find((step) => isWithin(missing, step.to.intent));
      if (last) return last.to;
      const listsAll = concept.nListed === concept.nNext;
      if (listsAll && !isWithin(missing, taken.flatMap((step) => step.labels))) return this.noRows;
    }
    // Had the labels any rows, the whole lattice would have their concept.
    return this.isWhole ? this.noRows : null;
  }

  // Labels whose closure is the concept: for a held one none too many, and `preferred` if possible.
  generator(concept, preferred = []) {
    if (!concept.isHeld) return concept.intent;
    const labels = this.bySupport(concept.intent);
    const others = without(labels, preferred);
    // A label can go while each concept above still lacks another one.
    const lacking = concept.above.map(({ intent }) => new Set(without(labels, intent)));
    return [...others, ...without(labels, others)].filter((label) => {
      const isNeeded = lacking.some((set) => set.size === 1 && set.has(label));
      if (!isNeeded) lacking.forEach((set) => set.delete(label));
      return isNeeded;
    });
  }
}
