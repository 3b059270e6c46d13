// All the shortest ladders as one drawing: a row of words for each step, and curves between.

import { button, h, once, svg } from "./dom.js";

function links(edges, from, to) {
  const found = new Map();
  for (const edge of edges) found.set(edge[from], [...(found.get(edge[from]) ?? []), edge[to]]);
  return found;
}

/** Sort each row by where its words' neighbours stand, down and up, so that few curves cross. */
function untangled(levels, above, below) {
  const rows = levels.map((level) => [...level]);
  const place = new Map();
  for (const [order, near] of [[rows, above], [rows.toReversed(), below], [rows, above]]) {
    for (const row of order) {
      const pull = (word) => {
        const others = near.get(word) ?? [];
        return others.reduce((sum, other) => sum + place.get(other), 0) / (others.length || 1);
      };
      row.sort((a, b) => pull(a) - pull(b));
      for (const [at, word] of row.entries()) place.set(word, at - row.length / 2);
    }
  }
  return rows;
}

function reachable(word, near) {
  const found = new Set([word]);
  for (const each of found) for (const other of near.get(each) ?? []) found.add(other);
  return found;
}

function curve(from, to) {
  const middle = (node) => node.offsetLeft + node.offsetWidth / 2;
  const [top, bottom] = [from.offsetTop + from.offsetHeight, to.offsetTop];
  const bend = (top + bottom) / 2;
  return `M${middle(from)} ${top}C${middle(from)} ${bend} ${middle(to)} ${bend} ${middle(to)} ${bottom}`;
}

/** `chosen` is the ladder to pick out. `avoid` is called with a word that is clicked. */
export function drawing({ levels, edges, start, end }, chosen, avoid) {
  const [above, below] = [links(edges, 1, 0), links(edges, 0, 1)];
  const paths = edges.map((edge) => svg("path", { class: edge.every((w) => chosen.includes(w)) && "chosen" }));
  const nodes = new Map();

  /** Dim all but the ladders through `word`. */
  function spotlight(word) {
    const lit = word && new Set([...reachable(word, above), ...reachable(word, below)]);
    const isDim = (each) => Boolean(lit) && !lit.has(each);
    for (const [each, node] of nodes) node.classList.toggle("dim", isDim(each));
    for (const [at, edge] of edges.entries()) paths[at].classList.toggle("dim", edge.some(isDim));
  }

  function node(word) {
    const [on, off] = [() => spotlight(word), () => spotlight(null)];
    const element =
      word === start || word === end
        ? h("span", { class: "node end", dir: "auto" }, word)
        : button(word, once(() => avoid(word)), {
            class: chosen.includes(word) ? "node chosen" : "node",
            dir: "auto",
            "aria-label": `Avoid ${word}`,
            onpointerenter: on,
            onpointerleave: off,
            onfocus: on,
            onblur: off,
          });
    nodes.set(word, element);
    return element;
  }

  const rows = untangled(levels, above, below).map((row) =>
    h("div", { class: "level", "--words": row.length }, row.map(node)),
  );
  const graph = h("div", { class: "graph", translate: "no" }, svg("svg", { "aria-hidden": "true" }, paths), rows);
  const frame = h("div", { class: "graph-frame", role: "group", "aria-label": "All shortest ladders" }, graph);
  const scrolls = h("p", { class: "aside", hidden: true }, "← Scroll sideways to see them all →");
  // The browser lays out the words, in whatever script, and the curves follow.
  const observer = new ResizeObserver(() => {
    for (const [at, [from, to]] of edges.entries()) paths[at].setAttribute("d", curve(nodes.get(from), nodes.get(to)));
    scrolls.hidden = frame.scrollWidth <= frame.clientWidth;
    frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  });
  observer.observe(graph);
  observer.observe(frame);
  return [scrolls, frame];
}
