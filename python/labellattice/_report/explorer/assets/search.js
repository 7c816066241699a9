// The search box. Each label that it finds can be picked alone, or added to those picked.

const MOST_RESULTS = 8;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

class Search {
  constructor(field, box, walk) {
    Object.assign(this, { field, box, walk });
    this.labels = walk.excerpt.commonestFirst.map((label) => ({ ...label, key: folded(label.name) }));
    field.addEventListener("input", () => this.#show());
    field.addEventListener("keydown", (event) => this.#onKey(event));
    box.addEventListener("keydown", (event) => this.#onKey(event));
  }

  clear() {
    this.field.value = "";
    this.box.replaceChildren();
  }

  #show() {
    const wanted = folded(this.field.value.trim());
    if (!wanted) return this.box.replaceChildren();
    const found = this.labels.filter(({ key }) => key.includes(wanted));
    found.sort((a, b) => (b.key === wanted) - (a.key === wanted));
    const shown = found.slice(0, MOST_RESULTS);
    const { labels, nUsedLabels } = this.walk.excerpt;
    let outcome = found.length ? `${counted(found.length, "label")} found.` : "No label found.";
    if (found.length > shown.length) outcome += " Type more to see the others.";
    if (labels.size < nUsedLabels) {
      outcome += ` This page names ${number(labels.size)} of the ${number(nUsedLabels)} labels in use.`;
    }
    this.box.replaceChildren(...shown.map((label) => this.#result(label)), remark(outcome));
    this.walk.say(outcome);
  }

  #result({ column, name, support }) {
    const { walk } = this;
    const { concept, picked } = walk.place;
    // Someone who types keeps the search box, to go on with the next label.
    const choose = (labels) => (event) => {
      const byKeyboard = event.detail === 0;
      walk.pick(labels, !byKeyboard);
      if (byKeyboard) this.field.focus();
    };
    const rows = counted(support, "row");
    const content = [element("bdi", "", name), element("span", "walk-rows", rows)];
    const alone = button("walk-alone", `${name}: ${rows}`, choose([column]), content);
    const result = element("div", "walk-result", alone);
    if (picked.length && !(concept?.intent ?? picked).includes(column)) {
      const together = walk.excerpt.closure([...picked, column]);
      const left = together ? counted(together.support, "row") : "not on this page";
      const spoken = `Add ${name} to the picked labels: ${left}`;
      const caption = ["+ Add ", element("span", "walk-rows", left)];
      result.append(button("walk-add", spoken, choose([...picked, column]), caption));
    }
    return result;
  }

  #onKey(event) {
    if (event.isComposing) return;
    const column = [this.field, ...this.box.querySelectorAll(".walk-alone")];
    const row = [...(event.target.closest(".walk-result")?.children ?? [])];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const right = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (down) column[column.indexOf(row[0] ?? this.field) + down]?.focus();
    else if (right && row.length) moveFocus(row, right);
    else if (event.key === "Enter" && event.target === this.field) column[1]?.click();
    else if (event.key === "Escape") {
      this.clear();
      this.field.focus();
    } else return;
    event.preventDefault();
  }
}
