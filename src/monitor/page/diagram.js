// Draws a plan as a tree: the result at the top, the tables at the bottom.
import { bytes, count, duration, element, setText } from "./format.js";

const WIDTH = 236;
const HEIGHT = 66;
const GAP_X = 14;
const GAP_Y = 18;
const MAX_NODES = 1000;
const SVG = "http://www.w3.org/2000/svg";

/** Gives each node a column and a depth. Subtrees move together as far as their outlines allow. */
function layOut(nodes) {
  const places = nodes.map(() => ({ inputs: [], offset: 0, column: 0, depth: 0 }));
  nodes.forEach((node, index) => places[node.parent]?.inputs.push(places[index]));
  for (const place of places.toReversed()) {
    const outline = []; // The leftmost and rightmost column at each depth below.
    for (const input of place.inputs) {
      const clearances = input.outline.slice(0, outline.length).map(([left], depth) => outline[depth][1] + 1 - left);
      input.offset = Math.max(0, ...clearances);
      input.outline.forEach(([left, right], depth) => {
        outline[depth] = [outline[depth]?.[0] ?? left + input.offset, right + input.offset];
      });
    }
    const middle = (place.inputs.at(-1)?.offset ?? 0) / 2;
    for (const input of place.inputs) input.offset -= middle;
    place.outline = [[0, 0], ...outline.map((ends) => ends.map((end) => end - middle))];
  }
  places[0].column = -Math.min(...places[0].outline.map(([left]) => left));
  for (const place of places) {
    for (const input of place.inputs) Object.assign(input, { column: place.column + input.offset, depth: place.depth + 1 });
  }
  return places.map(({ column, depth }) => ({ x: column * (WIDTH + GAP_X), y: depth * (HEIGHT + GAP_Y) }));
}

/** What tells nodes apart, in the room that a box has: no column ids, and only the end of a path. */
function brief({ kind, details }) {
  const plain = details.replaceAll(/#\d+/g, "");
  return kind === "Scan" ? plain.replace(/ \S*\/(?=[^\s/])/, " ") : plain;
}

function edge(from, to) {
  const path = document.createElementNS(SVG, "path");
  const middle = from.y - GAP_Y / 2;
  path.setAttribute("d", `M${from.x + WIDTH / 2} ${from.y}V${middle}H${to.x + WIDTH / 2}V${to.y + HEIGHT}`);
  return path;
}

/** The diagram's element, and a function that puts a later profile's figures into it. */
export function drawPlan(plan, showOperator) {
  const nodes = plan.slice(0, MAX_NODES);
  const places = layOut(nodes);
  const edges = document.createElementNS(SVG, "svg");
  const canvas = element("div", "canvas", edges);
  canvas.style.width = `${Math.max(...places.map(({ x }) => x)) + WIDTH}px`;
  canvas.style.height = `${Math.max(...places.map(({ y }) => y)) + HEIGHT}px`;

  const updates = nodes.map((node, index) => {
    const [time, rows, memory] = ["time", "rows", "memory"].map((name) => element("span", name));
    const share = element("span", "share");
    const box = element(
      "button",
      "node",
      element("div", "", element("b", "", node.kind), time),
      element("div", "details", brief(node) || "\u00a0"),
      element("div", "counts", rows, memory),
      share,
    );
    const { x, y } = places[index];
    Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` });
    box.title = node.details;
    box.onclick = () => showOperator(`${node.kind} ${node.details}`);
    canvas.append(box);
    const line = index > 0 && edges.appendChild(edge(places[index], places[node.parent]));

    return (profile, totalMicros) => {
      const now = profile[index];
      const measured = "rows" in now;
      const fused = node.kind === "Scan" && "rows" in (profile[node.parent] ?? {});
      box.classList.toggle("unmeasured", !measured);
      if (!measured) return setText(rows, fused ? "counted in the operator above" : "no work so far");
      setText(time, duration(now.time_us));
      setText(rows, `${count(now.rows)} ${now.rows === 1 ? "row" : "rows"}`);
      const spill = now.spilled_bytes ? `, ${bytes(now.spilled_bytes)} spill` : "";
      setText(memory, now.peak_bytes ? bytes(now.peak_bytes) + spill : "");
      memory.classList.toggle("spilled", now.spilled_bytes > 0);
      share.style.width = `${(100 * now.time_us) / totalMicros}%`;
      if (line) line.style.strokeWidth = 1 + Math.log10(now.rows + 1) / 2;
    };
  });

  const frame = element("div", "diagram", canvas);
  requestAnimationFrame(() => (frame.scrollLeft = places[0].x + (WIDTH - frame.clientWidth) / 2));
  const note = plan.length > MAX_NODES ? [element("p", "", `The first ${MAX_NODES} of ${plan.length} operators`)] : [];
  const update = (profile) => {
    const totalMicros = profile.reduce((sum, node) => sum + (node.time_us ?? 0), 1);
    for (const updateNode of updates) updateNode(profile, totalMicros);
  };
  return { element: element("div", "", ...note, frame), update };
}
