// What stands beside the diagram: the picked labels, what they imply, and what comes next.

const MOST_NAMES = 40;
const MOST_STEPS = 24;

function details(walk) {
  const { concept, picked } = walk.place;
  if (concept === walk.excerpt.noRows && picked.length === 0) return [remark("No row has every label.")];
  const parts = [part("Picked", pickedLabels(walk))];
  if (concept?.support) parts.push(part(picked.length ? "Implied" : "On every row", impliedLabels(walk)));
  if (concept?.isHeld) parts.push(part("Most often next", nextLabels(walk)));
  return [...parts, edgeNote(walk)].filter(Boolean);
}

function part(title, content) {
  return group("walk-part", title, element("p", "walk-title", title), content);
}

const remark = (text) => element("p", "quiet", text);

function pickedLabels(walk) {
  const { picked } = walk.place;
  if (picked.length === 0) return remark("No label. Find one, or step down.");
  const chips = picked.slice(0, MOST_NAMES).map((label) => {
    const { name } = walk.excerpt.labels.get(label);
    const drop = () => walk.pick(without(picked, [label]));
    return button("walk-chip", `Drop ${name}`, drop, element("bdi", "", name), element("span", "", "×"));
  });
  const others = picked.length - chips.length;
  return element("div", "walk-names", chips, others && remark(`and ${number(others)} more`));
}

function impliedLabels({ excerpt, place }) {
  const implied = without(place.concept.intent, place.picked);
  if (implied.length === 0) {
    return remark(place.picked.length ? "No other label is on all of these rows." : "No label.");
  }
  return element("div", "walk-names", nameElements(excerpt, implied, MOST_NAMES, "name"));
}

function nextLabels(walk) {
  const { concept } = walk.place;
  if (concept.nNext === 0) return remark("These rows have no other label.");
  const steps = concept.steps.slice(0, MOST_STEPS);
  const items = steps.map(({ labels, to }) => {
    const share = percent(to.support, concept.support);
    const item = button(
      "walk-step",
      `Add ${spokenNames(walk.excerpt, labels)}: ${counted(to.support, "row")}, ${share}`,
      () => walk.descend(to, labels[0]),
      element("span", "walk-step-names", nameElements(walk.excerpt, labels, 3)),
      element("span", "", number(to.support)),
      element("span", "walk-share", share),
    );
    item.style.setProperty("--share", `${(100 * to.support) / concept.support}%`);
    return item;
  });
  const unlisted = concept.nNext - steps.flatMap((step) => step.labels).length;
  const others = counted(unlisted, items.length ? "more label" : "label");
  return [
    items.length && element("div", "walk-steps", items),
    unlisted && remark(`${others} ${unlisted === 1 ? "is" : "are"} not listed.`),
  ];
}

// Says that the page ends here, and how to go on.
function edgeNote(walk) {
  const { excerpt } = walk;
  const { concept, picked } = walk.place;
  if (concept === excerpt.noRows) {
    return remark("No row has all of these labels, so their concept is the bottom.");
  }
  const hasAllBelow = concept?.isHeld && concept.below.length === concept.nBelow;
  if (hasAllBelow && concept.nListed === concept.nNext) return null;
  const literals = picked.map((label) => {
    const { name, isVerbatim } = excerpt.labels.get(label);
    return isVerbatim ? JSON.stringify(name) : `labels.label_names[${label}]`;
  });
  const code = [
    `picked = [${literals.join(",\n          ")}]`,
    "extent = labels.extent(picked)",
    "ll.top_concepts(",
    "    labels.take(extent), 100,",
    '    by="support", min_size=0,',
    ")",
  ].join("\n");
  const how = [
    remark(
      "In Python, with labels = ll.read(your file).context or ll.Context(your data), this lists " +
        "the concept and the largest ones below it:",
    ),
    element("pre", "", element("code", "", code)),
  ];
  if (concept?.isHeld) {
    return element("details", "walk-further", element("summary", "", "Go further in Python"), how);
  }
  const known = concept
    ? "It has the labels and the number of rows of this concept, but not what comes next."
    : `It does not have the concept of ${picked.length > 1 ? "these labels together" : "this label"}.`;
  const heading = element("p", "", element("b", "", "This page ends here. "), known);
  return element("div", "walk-further walk-note", heading, how);
}
