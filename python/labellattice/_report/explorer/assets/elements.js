// Small pieces of the page. Text only ever becomes text nodes, so that no name can be markup.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

// `spoken` is what a screen reader says in place of the content.
function button(className, spoken, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.setAttribute("aria-label", spoken);
  made.addEventListener("click", onClick);
  return made;
}

function group(className, spoken, ...children) {
  const made = element("div", className, ...children);
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", spoken);
  return made;
}

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// A share that is never rounded to none or to all.
function percent(part, whole) {
  const share = (100 * part) / whole;
  if (share > 0 && share < 0.1) return "under 0.1%";
  if (share > 99.9 && share < 100) return "over 99.9%";
  return `${share.toFixed(Number.isInteger(share) || (share >= 10 && share <= 99) ? 0 : 1)}%`;
}

// The first few names as elements, and the number of the others.
function nameElements(excerpt, labels, limit, className) {
  const shown = labels.slice(0, labels.length > limit ? limit - 1 : limit);
  const names = shown.map((label) => {
    const made = element("bdi", className, excerpt.labels.get(label).name);
    made.title = made.textContent;
    return made;
  });
  const others = labels.length - shown.length;
  return others ? [...names, element("span", "walk-more", `and ${number(others)} more`)] : names;
}

function spokenNames(excerpt, labels, limit = 8) {
  return nameElements(excerpt, labels, limit).map((name) => name.textContent).join(", ") || "no labels";
}

// Moves the focus along `items`, and says whether there was anywhere to go.
function moveFocus(items, by) {
  const next = items[items.indexOf(document.activeElement) + by];
  next?.focus();
  return Boolean(next);
}
