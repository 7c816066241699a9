// The local Hasse diagram: a concept between its neighbours above and below.

const SVG = "http://www.w3.org/2000/svg";

// In pixels: about enough for the longest word in the names of the commonest labels.
function cardWidth(excerpt) {
  const words = excerpt.commonestFirst.slice(0, 20).flatMap(({ name }) => name.split(/[\s-]/));
  return Math.min(Math.max(100, ...words.map((word) => 30 + 8 * word.length)), 150);
}

class Diagram {
  #perPage;
  #first = { above: 0, below: 0 };

  constructor(box, walk) {
    Object.assign(this, { box, walk, excerpt: walk.excerpt });
    box.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => {
      if (this.#cardsThatFit() !== this.#perPage) requestAnimationFrame(() => this.#refit());
    }).observe(box);
  }

  // Even a step can change the width, by bringing on a scroll bar. The keys must go on working.
  #refit() {
    const hadFocus = this.box.contains(document.activeElement);
    this.show();
    if (hadFocus) this.focus();
  }

  #cardsThatFit() {
    return Math.min(Math.max(2, Math.floor(this.box.clientWidth / cardWidth(this.excerpt))), 6);
  }

  show() {
    this.#perPage = this.#cardsThatFit();
    this.#first = { above: 0, below: 0 };
    this.box.replaceChildren(this.#tier("above"), this.#centre(), this.#tier("below"));
  }

  focus() {
    this.box.querySelector(".walk-centre").focus();
  }

  #centre() {
    const { excerpt } = this;
    const { concept, picked } = this.walk.place;
    const labels = concept?.intent ? [...picked, ...without(concept.intent, picked)] : picked;
    const names = nameElements(excerpt, labels, 12, "name");
    if (concept === excerpt.noRows) {
      const everyLabel = `all ${counted(excerpt.nLabels, "label")}`;
      names.push(picked.length ? element("span", "walk-more", "and all others") : everyLabel);
    }
    const rows = concept && [
      element("b", "", counted(concept.support, "row")),
      ` · ${percent(concept.support, excerpt.nRows)}`,
    ];
    const centre = group(
      `walk-centre${concept?.isHeld ? "" : " walk-edge"}`,
      this.walk.description(),
      element("div", "walk-names", names.length ? names : "no labels"),
      element("div", "walk-rows", rows ?? "not on this page"),
    );
    centre.tabIndex = 0;
    return centre;
  }

  #tier(side) {
    const { concept } = this.walk.place;
    const neighbours = [...(concept?.[side] ?? [])].sort((a, b) => b.support - a.support);
    const first = this.#first[side];
    const shown = neighbours.slice(first, first + this.#perPage);
    const cards = element("div", "walk-cards", shown.map((neighbour) => this.#card(side, neighbour)));
    const fan = element("div", "walk-fan", cards, this.#lines(side, shown));
    fan.style.setProperty("--cards", shown.length);
    const caption = element("div", "walk-caption", element("span", "", this.#caption(side)));
    if (neighbours.length > this.#perPage) caption.append(this.#pager(side, neighbours.length));
    const parts = side === "above" ? [caption, fan] : [fan, caption];
    return group(`walk-tier walk-${side}`, `Neighbours ${side}`, parts);
  }

  // How many neighbours the whole lattice has on this side, and how many of them the page has.
  #caption(side) {
    const { concept } = this.walk.place;
    const known = concept?.[side].length ?? 0;
    let total = null;
    if (concept?.isHeld) total = side === "above" ? known : concept.nBelow;
    if (concept === this.excerpt.noRows && side === "below") total = 0;
    if (concept === this.excerpt.noRows && side === "above" && this.excerpt.isWhole) total = known;
    if (total === 0) return `Nothing ${side}: this is the ${side === "above" ? "top" : "bottom"}`;
    if (total === null && known === 0) return `The neighbours ${side} are not on this page`;
    if (total === null) return `${counted(known, "neighbour")} ${side} on this page, and there may be more`;
    const rest = total > known ? `, ${number(total - known)} not on this page` : "";
    return `${counted(total, "neighbour")} ${side}${rest}`;
  }

  #pager(side, count) {
    const first = this.#first[side];
    const turner = (by, sign, word) => {
      const to = first + by * this.#perPage;
      const isPossible = to >= 0 && to < count;
      const turn = () => {
        if (!isPossible) return;
        this.#first[side] = to;
        const tier = this.#tier(side);
        this.box.querySelector(`.walk-${side}`).replaceWith(tier);
        tier.querySelector(`.walk-${word}`).focus();
        this.walk.say(`Neighbours ${side}: ${tier.querySelector(".walk-pager span").textContent}`);
      };
      const made = button(`walk-${word}`, `Show the ${word} neighbours ${side}`, turn, sign);
      made.setAttribute("aria-disabled", !isPossible);
      return made;
    };
    const last = Math.min(first + this.#perPage, count);
    const range = element("span", "", `${number(first + 1)}–${number(last)} of ${number(count)}`);
    const [previous, following] = [turner(-1, "‹", "previous"), turner(1, "›", "following")];
    return element("div", "walk-pager", previous, range, following);
  }

  #card(side, neighbour) {
    const { walk } = this;
    const { concept } = walk.place;
    const added = side === "below" && neighbour.intent ? without(neighbour.intent, concept.intent) : [];
    const [names, spoken] = side === "above" ? this.#wordsAbove(neighbour) : this.#wordsBelow(added);
    const rows = counted(neighbour.support, "row");
    const isEdge = !neighbour.isHeld && neighbour.support > 0;
    return button(
      `walk-card${isEdge ? " walk-edge" : ""}`,
      `${spoken}: ${rows}${isEdge ? ", at the edge of this page" : ""}`,
      () => (side === "above" ? walk.open(neighbour) : walk.descend(neighbour, added[0])),
      element("span", "walk-change", names),
      element("span", "walk-rows", rows),
    );
  }

  // A neighbour above shows its labels if they are few, and otherwise those that it lacks.
  #wordsAbove({ intent }) {
    const { excerpt } = this;
    const { concept } = this.walk.place;
    const dropped = concept.intent && without(concept.intent, intent);
    if (dropped && intent.length > Math.max(2, dropped.length)) {
      return [this.#nameLines(dropped, "walk-less"), `Up, without ${spokenNames(excerpt, dropped)}`];
    }
    return [intent.length ? this.#nameLines(intent) : "no labels", `Up to ${spokenNames(excerpt, intent)}`];
  }

  #wordsBelow(added) {
    if (added.length === 0) {
      return [element("span", "walk-plus", "all other labels"), "Down, with all other labels"];
    }
    return [this.#nameLines(added, "walk-plus"), `Down, with ${spokenNames(this.excerpt, added)}`];
  }

  #nameLines(labels, className) {
    const names = nameElements(this.excerpt, labels, 3);
    return names.map((name) => element("span", name.matches("bdi") && className, name));
  }

  // A line is the thicker, the more of its upper concept's rows the lower one keeps.
  #lines(side, neighbours) {
    const { concept } = this.walk.place;
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("viewBox", "0 0 100 100");
    svg.setAttribute("preserveAspectRatio", "none");
    svg.setAttribute("aria-hidden", "true");
    neighbours.forEach(({ support }, at) => {
      const x = (100 * (at + 0.5)) / neighbours.length;
      const [near, far] = side === "above" ? [100, 0] : [0, 100];
      const kept = Math.min(support, concept.support) / Math.max(support, concept.support);
      const line = svg.appendChild(document.createElementNS(SVG, "path"));
      line.setAttribute("d", `M50 ${near}C50 50 ${x} 50 ${x} ${far}`);
      line.setAttribute("stroke-width", 1 + 5 * kept);
    });
    return svg;
  }

  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const rows = [".walk-above .walk-card", ".walk-centre", ".walk-below .walk-card"].map((selector) => [
      ...this.box.querySelectorAll(selector),
    ]);
    const at = rows.findIndex((row) => row.includes(event.target));
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const right = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Backspace") this.walk.back(true);
    else if (at >= 0 && down) rows[at + down]?.[0]?.focus();
    else if (at >= 0 && right) moveFocus(rows[at], right) || this.#turnPage(event.target, right);
    else return;
    event.preventDefault();
  }

  // An arrow key past the last card of a row brings on the next cards.
  #turnPage(card, by) {
    const turner = card.closest(".walk-tier")?.querySelector(by > 0 ? ".walk-following" : ".walk-previous");
    if (turner?.getAttribute("aria-disabled") !== "false") return;
    turner.click();
    const cards = document.activeElement.closest(".walk-tier").querySelectorAll(".walk-card");
    cards[by > 0 ? 0 : cards.length - 1].focus();
  }
}
