// A graph. All its arrows are drawn once; a step only shows some and hides the rest.

import { atStep, clamp, html, refill, setText, spread, svg, textWidth } from "./dom.js";
import { Panel } from "./panel.js";
import { saveButtons } from "./save.js";

const BENDS = [0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6];
const SAMPLES = 14;

const inside = (box, { x, y }, gap) =>
  Math.abs(x - box.x) < box.width / 2 + gap && Math.abs(y - box.y) < box.height / 2 + gap;

// A parabola from one box to another, as a function of t from 0 to 1.
function curve(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const reach = (2 * bend * Math.min(Math.hypot(dx, dy), 260)) / Math.hypot(dx, dy);
  return (t) => ({ x: from.x + t * dx - reach * t * (1 - t) * dy, y: from.y + t * dy + reach * t * (1 - t) * dx });
}

// The gentlest curve that passes under the fewest other variables, and stays in the picture.
function route(from, to, boxes, width, bends) {
  let best = { cost: Infinity };
  for (const bend of bends) {
    const at = curve(from, to, bend);
    let cost = 2 * Math.abs(bend);
    for (let i = 1; i < SAMPLES && cost < best.cost; i++) {
      const point = at(i / SAMPLES);
      if (point.x < 2 || point.x > width - 2 || point.y < 2) cost += 3;
      else if (boxes.some((box) => box !== from && box !== to && inside(box, point, 4))) cost += 1;
    }
    if (cost < best.cost) best = { cost, at };
  }
  return best.at;
}

// Where a curve leaves a box, between a t inside it and a t outside.
function border(at, box, within, beyond) {
  for (let i = 0; i < 9; i++) {
    const t = (within + beyond) / 2;
    if (inside(box, at(t), 1.5)) within = t;
    else beyond = t;
  }
  return beyond;
}

function arrowShape(at, from, to, directed, size) {
  const [t0, t1] = [border(at, from, 0, 1), border(at, to, 1, 0)];
  const [start, middle, end] = [at(t0), at((t0 + t1) / 2), at(t1)];
  const pull = { x: 2 * middle.x - (start.x + end.x) / 2, y: 2 * middle.y - (start.y + end.y) / 2 };
  const angle = Math.atan2(end.y - pull.y, end.x - pull.x);
  const back = (turn, length) => `${end.x - length * Math.cos(angle + turn)} ${end.y - length * Math.sin(angle + turn)}`;
  return [
    svg("path", { class: "shaft", d: `M${start.x} ${start.y}Q${pull.x} ${pull.y} ${back(0, directed ? 0.8 * size : 0)}` }),
    directed && svg("path", { class: "head", d: `M${back(0, 0)}L${back(0.42, size)}L${back(-0.42, size)}Z` }),
  ];
}

const short = (text) => (text.length > 22 ? `${text.slice(0, 21)}…` : text);
const label = (node, tag) => node.label + (tag && ` = ${short(tag)}`);

const legendSample = (kind) =>
  svg(
    "svg",
    { viewBox: "0 0 28 10", class: "sample", "aria-hidden": "true" },
    svg("g", { class: `arrow ${kind}` }, svg("path", { class: "shaft", d: "M0 5H20" }), svg("path", { class: "head", d: "M27 5L20 2V8Z" })),
  );

export class Graph extends Panel {
  constructor(stage) {
    super(stage);
    this.picture = svg("svg", { class: "layer moving", role: "group" });
    this.legend = html("footer");
    this.body.append(this.picture);
    this.element.append(this.legend);
    this.element.append(saveButtons(this.element));
    this.hint = html("span", { class: "scale how-to" });
    this.scale.after(this.hint);
    this.followPointer();
  }

  prepare() {
    this.counts = this.panel.legend.map(({ counts }) => html("b", {}, String(atStep(counts, this.stage.step))));
    const entry = ({ kind, help }, i) => html("span", { title: help }, legendSample(kind), this.counts[i], ` ${kind}`);
    this.legend.replaceChildren(...this.panel.legend.map(entry));
    setText(this.hint, this.stage.interactive ? this.panel.hint : "");
    this.element.classList.toggle("drawable", this.panel.pairs);
    this.picture.ariaLabel = this.panel.title;
    this.last = Math.max(0, this.panel.steps - 1);
  }

  place(width, height) {
    const { rows } = this.panel;
    const { size: base, family } = this.font;
    const longest = (node) => Math.max(...[...new Set(node.tags)].map((tag) => textWidth(label(node, tag), 100, family)));
    const ems = rows.map((row) => row.map((node) => longest(node) / 100 + 1));
    const widest = Math.max(...ems.map((row) => row.reduce((sum, em) => sum + em + 0.6, 0)));
    const crowded = ems.flat().length > 15; // then edges need the room more than names do
    const size = Math.min((crowded ? 0.8 : 1.12) * base, width / widest, height / rows.length / 2.5);
    const pitch = Math.min((height - 2.2 * size) / Math.max(1, rows.length - 1), 8 * size);
    const boxes = rows.flatMap((row, r) => {
      const xs = spread(row.map((node) => node.x * width), ems[r].map((em) => (em + 0.6) * size), 0, width);
      const y = height / 2 + (r - (rows.length - 1) / 2) * pitch;
      return row.map((node, i) => ({ ...node, x: xs[i], y, width: ems[r][i] * size, height: 1.65 * size }));
    });
    return { boxes, size };
  }

  draw(width, height) {
    const { boxes, size } = this.place(width, height);
    const named = new Map(boxes.map((box) => [box.name, box]));
    const drawn = this.panel.arrows.map((arrow) => {
      const [from, to] = [named.get(arrow.parent), named.get(arrow.child)];
      const at = route(from, to, boxes, width, arrow.kind === "refused" ? BENDS.slice(3) : BENDS);
      const words = `${arrow.parent} ${arrow.directed ? "→" : "–"} ${arrow.child}` + (["plain", "faint"].includes(arrow.kind) ? "" : `, ${arrow.kind}`);
      const weighted = arrow.weight !== null;
      const element = svg(
        "g",
        { class: `arrow ${arrow.kind}`, role: "img", style: weighted && `--weight: ${0.3 + 2.2 * arrow.weight ** 2}` },
        svg("title", {}, words + (weighted ? `, in ${Math.round(100 * arrow.weight)}% of resamples` : "")),
        arrowShape(at, from, to, arrow.directed, clamp(0.75 * size, 6.5, 16)),
      );
      return { ...arrow, element };
    });
    this.arrows = drawn;
    this.boxes = boxes;
    this.nodes = new Map(boxes.map((box) => [box.name, this.node(box, size)]));
    this.picture.style.setProperty("--line", clamp(size / 9, 1.15, 3));
    this.nodes.get(this.picked)?.classList.add("picked");
    refill(this.picture, [...drawn.map((arrow) => arrow.element), ...this.nodes.values()]);
  }

  node(box, size) {
    const onkeydown = (event) => {
      if (event.key === "Escape") this.forgetPick();
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.press(box.name);
    };
    const pressable = this.stage.interactive && (box.changes || this.panel.pairs);
    return svg(
      "g",
      { class: "node", "data-key": box.name, ...(pressable && { role: "button", tabindex: 0, onkeydown }) },
      box.label !== box.name && svg("title", {}, box.name),
      svg("rect", { x: box.x - box.width / 2, y: box.y - box.height / 2, width: box.width, height: box.height, rx: box.height / 2 }),
      svg("text", { x: box.x, y: box.y, "font-size": size }),
    );
  }

  // The picture follows the pointer, and not each node: a new scene may replace the nodes in the middle of a click.
  followPointer() {
    const nameAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest('.node[role="button"]')?.dataset.key;
    const band = svg("line", { class: "band" });
    let [from, lastUp] = [undefined, 0];
    this.picture.onpointerdown = (event) => (from = event.button === 0 ? nameAt(event) : undefined);
    this.picture.onpointermove = ({ clientX, clientY }) => {
      if (from === undefined || !this.panel.pairs) return;
      const [box, { left, top }] = [this.boxes.find(({ name }) => name === from), this.picture.getBoundingClientRect()];
      for (const [name, value] of Object.entries({ x1: box.x, y1: box.y, x2: clientX - left, y2: clientY - top })) band.setAttribute(name, value);
      this.picture.prepend(band);
    };
    this.picture.onpointerleave = this.picture.onpointercancel = this.endDrag = () => (from = band.remove());
    this.picture.onpointerup = (event) => {
      const to = nameAt(event);
      if (to !== undefined && to === from) this.press(to);
      else if (to !== undefined && from !== undefined && this.panel.pairs) this.sendPair(from, to);
      this.endDrag();
      lastUp = event.timeStamp;
    };
    // Assistive tools may click with no pointer.
    this.picture.onclick = ({ detail, target, timeStamp }) => {
      const node = target.closest('.node[role="button"]');
      if (node && !detail && timeStamp - lastUp > 100) this.press(node.dataset.key);
    };
  }

  // In a graph of pairs, the first click picks a variable, and the second sends the pair.
  press(name) {
    if (!this.panel.pairs) return this.stage.press(name, this.panel.id);
    if (this.picked === name) return this.forgetPick();
    if (this.picked) return this.sendPair(this.picked, name);
    this.picked = name;
    this.nodes.get(name).classList.add("picked");
  }

  sendPair(...names) {
    this.forgetPick();
    this.stage.press(names.map((name) => this.panel.variables.indexOf(name)).join("-"), this.panel.id);
  }

  forgetPick() {
    this.nodes?.get(this.picked)?.classList.remove("picked");
    this.picked = null;
    this.endDrag();
  }

  seek(position) {
    const step = Math.min(position, this.last);
    for (const arrow of this.arrows ?? []) {
      const state = step < arrow.first || step > arrow.last ? "absent" : step === arrow.first && step > 0 && arrow.weight === null ? "new" : "old";
      if (state !== arrow.state) arrow.element.dataset.state = arrow.state = state;
    }
    for (const box of this.boxes ?? []) {
      const { name, tags, tones } = box;
      const node = this.nodes.get(name);
      setText(node.lastChild, label(box, atStep(tags, position)));
      if (node.dataset.tone !== atStep(tones, position)) node.dataset.tone = atStep(tones, position);
    }
    this.panel.legend.forEach(({ counts }, i) => setText(this.counts[i], String(counts[step])));
  }
}
