// One walk through a lattice: where the reader is, and how they came there.

class Walk {
  #history = [];

  constructor(box, excerpt) {
    this.excerpt = excerpt;
    this.find = (name) => box.querySelector(`.walk-${name}`);
    this.diagram = new Diagram(this.find("diagram"), this);
    this.search = new Search(this.find("search"), this.find("results"), this);
    this.find("back").addEventListener("click", () => this.back(false));
    this.find("scope").textContent = this.#scope();
    this.#listStarts();
    const first = excerpt.starts[0] ?? excerpt.held[0];
    this.#show({ concept: first, picked: excerpt.generator(first) });
  }

  // A place has the picked labels and their closure, which is null if the page cannot tell it.
  #show(place) {
    this.place = place;
    this.search.clear();
    this.diagram.show();
    this.find("details").replaceChildren(...details(this));
    this.find("back").setAttribute("aria-disabled", this.#history.length === 0);
    this.find("starts").querySelectorAll("button").forEach((start, at) => {
      start.setAttribute("aria-current", this.excerpt.starts[at] === place.concept);
    });
  }

  #move(place, takeFocus) {
    this.#show(place);
    this.say(takeFocus ? "" : this.description());
    if (takeFocus) this.diagram.focus();
  }

  #go(place, takeFocus = true) {
    this.#history.push(this.place);
    this.#move(place, takeFocus);
  }

  back(takeFocus) {
    if (this.#history.length) this.#move(this.#history.pop(), takeFocus);
  }

  pick(labels, takeFocus) {
    this.#go({ concept: this.excerpt.closure(labels), picked: labels }, takeFocus);
  }

  open(concept) {
    this.#go({ concept, picked: this.excerpt.generator(concept, this.place.picked) });
  }

  // `label` leads from here to `concept`. The step to the concept without rows names none.
  descend(concept, label) {
    this.#go({ concept, picked: label === undefined ? [] : [...this.place.picked, label] });
  }

  say(text) {
    this.find("status").textContent = text;
  }

  description() {
    const { concept, picked } = this.place;
    if (!concept) return `${spokenNames(this.excerpt, picked)}: not on this page`;
    const names = concept.intent ? spokenNames(this.excerpt, concept.intent) : "all labels";
    return `The concept of ${names}: ${counted(concept.support, "row")}`;
  }

  #listStarts() {
    const { starts, startsAreBest } = this.excerpt;
    const title = startsAreBest ? "Most stable" : "Most stable on this page";
    const buttons = starts.map((concept) => {
      const spoken = `${spokenNames(this.excerpt, concept.intent)}: ${counted(concept.support, "row")}`;
      // The rarest labels tell long intents apart best.
      const names = nameElements(this.excerpt, this.excerpt.bySupport(concept.intent).reverse(), 3);
      const rows = element("span", "walk-rows", number(concept.support));
      return button("walk-start", spoken, () => this.open(concept), names, rows);
    });
    this.find("starts").setAttribute("aria-label", title);
    if (starts.length) this.find("starts").append(element("span", "walk-title", title), ...buttons);
  }

  // A click on a node of the report's diagram opens its concept here.
  enterFrom(nodes) {
    for (const node of nodes) {
      const concept = this.excerpt.withIntent(JSON.parse(node.dataset.intent));
      if (!concept) continue;
      node.classList.add("walk-entry");
      node.addEventListener("click", () => this.open(concept));
    }
  }

  #scope() {
    const { held, isWhole, minSupport } = this.excerpt;
    const keys = "In the diagram, the arrow keys move, Enter takes a step and Backspace goes back.";
    if (isWhole) return `This page holds the whole lattice. ${keys}`;
    const least = minSupport > 1 ? ` of at least ${counted(minSupport, "row")}` : "";
    return (
      `This page holds ${counted(held.length, "concept")}${least}, around the most stable ones and the ` +
      `commonest labels. Every number is exact for the whole lattice. A dashed concept is at the edge ` +
      `of what the page holds. ${keys}`
    );
  }
}

// A comparison folds its data sets away, and an explorer there is built when its fold opens.
const frame = document.getElementById("walk");
const excerpts = JSON.parse(frame.dataset.excerpts);
document.querySelectorAll(".walk").forEach((box, at) => {
  const build = () => {
    if (excerpts[at].concepts.length === 0) {
      return box.replaceChildren(remark("The concepts of this data have too many labels to fit on a page."));
    }
    box.replaceChildren(frame.content.cloneNode(true));
    new Walk(box, new Excerpt(excerpts[at])).enterFrom(box.parentNode.querySelectorAll("[data-intent]"));
  };
  const fold = box.closest("details:not([open])");
  if (fold) fold.addEventListener("toggle", build, { once: true });
  else build();
});
