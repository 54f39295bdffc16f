// Curves. Plotly draws what stands still. The cursor moves on a layer above it, at the screen's own rate.

import { atStep, clamp, html, setText, spread, svg, textWidth } from "./dom.js";
import { Panel } from "./panel.js";
import { saveButtons } from "./save.js";

const RAIL = { top: 0.94, bottom: 0.06 }; // where infinite values are drawn, as a share of the axis

// Keep the old range while the data fits in it. After a change of experiment, the data must also fill it.
function heldRange(old, wanted, sameExperiment) {
  if (!old) return wanted;
  const slack = 0.07 * (wanted[1] - wanted[0]); // a wanted range has a margin around its data
  const both = [wanted[0] + slack < old[0] ? wanted[0] : old[0], wanted[1] - slack > old[1] ? wanted[1] : old[1]];
  return sameExperiment || wanted[1] - wanted[0] > 0.7 * (both[1] - both[0]) ? both : wanted;
}

// From a value to its share of the axis, and back.
function scale({ type, range: [low, high] }) {
  const log = type === "log";
  return {
    share: (value) => RAIL[value] ?? ((log ? Math.log10(value) : value) - low) / (high - low),
    value: (share) => (log ? 10 ** (low + share * (high - low)) : low + share * (high - low)),
  };
}

export class Plot extends Panel {
  constructor(stage) {
    super(stage);
    this.chart = html("div", { class: "chart", onclick: (event) => this.pointAt(event) });
    // Preparing for hover takes a good part of plotly's time, so it waits until the pointer is here.
    this.chart.onpointermove = () => this.hoverable || this.plot?.(true);
    this.labels = svg("svg", { class: "layer" });
    this.cursor = svg("svg", { class: "layer moving" });
    this.body.append(this.chart, this.cursor, this.labels);
    this.body.role = "img";
    this.ranges = {};
    const alone = (saving) => {
      this.saving = saving;
      this.draw(this.body.clientWidth, this.body.clientHeight);
      this.seek(stage.step);
    };
    this.element.append(saveButtons(this.element, alone));
  }

  prepare() {
    this.body.ariaLabel = this.panel.description;
    this.element.classList.toggle("stacked", Boolean(this.panel.stacked));
    this.read = this.panel.lines.filter((line) => line.readout);
    this.readouts = this.read.map(({ readout, role, label }) =>
      html("span", { class: `readout ${role}`, "data-testid": `readout-${readout.id}`, title: label }, atStep(readout.texts, this.stage.step)),
    );
    this.extras.replaceChildren(...this.readouts);
  }

  draw(width, height) {
    const { data, layout } = JSON.parse(this.stage.coloured(JSON.stringify(this.panel.figure)));
    const { size, family } = this.font;
    const small = 0.86 * size;
    this.hold(layout);
    const widest = Math.max(0, ...this.panel.lines.map((line) => textWidth(line.label, small, family)));
    const { stacked, aligned } = this.saving ? {} : this.panel;
    if (stacked) Object.assign(layout.xaxis, { showticklabels: false, title: undefined });
    const colourBar = data.some((trace) => trace.colorbar) ? 5 * size : 0;
    const margin = {
      l: (layout.yaxis.title ? 4.6 : 3.4) * size,
      r: stacked || aligned ? 7 * size : Math.max(widest + 12, size, colourBar),
      t: 2,
      b: layout.xaxis.title ? 2.7 * size : stacked ? 2 : 1.5 * size,
    };
    const [xs, ys] = [scale(layout.xaxis), scale(layout.yaxis)];
    this.box = { left: margin.l, right: width - margin.r, top: margin.t, bottom: height - margin.b };
    this.x = (value) => this.box.left + xs.share(value) * (this.box.right - this.box.left);
    this.y = (value) => this.box.bottom - clamp(ys.share(value), 0, 1) * (this.box.bottom - this.box.top);

    this.rails = Object.keys(RAIL).filter((rail) => data.some((trace) => trace.y.includes(rail)));
    for (const trace of data) {
      trace.y = trace.y.map((value) => (value in RAIL ? ys.value(RAIL[value]) : value));
      if (trace.line) trace.line.width *= size / 14;
    }
    for (const axis of [layout.xaxis, layout.yaxis]) if (axis.title) axis.title.font = { size: small };
    const colour = (name) => this.stage.coloured(`var(--${name})`);
    Object.assign(layout, {
      width,
      height,
      margin: { ...margin, pad: 2, autoexpand: false },
      font: { family, size: small, color: colour("soft") },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: colour("paper"), font: { color: colour("ink") }, namelength: -1 },
      showlegend: false,
      dragmode: false,
    });
    this.plot = (hoverable) => {
      this.hoverable = hoverable;
      Plotly.react(this.chart, data, layout, { displayModeBar: false, staticPlot: !hoverable });
      this.hideTicksOnRails(small);
    };
    this.plot(false);
    this.drawLabels(small, family);
    this.drawCursor(size);
  }

  hold(layout) {
    const { title, scale } = this.panel;
    for (const name of ["xaxis", "yaxis"]) {
      const axis = layout[name];
      const meaning = JSON.stringify([title, scale, axis.type, axis.title]);
      const old = this.ranges[name]?.meaning === meaning ? this.ranges[name] : {};
      const same = old.experiment === this.stage.experiment;
      if (name === "yaxis" || same) axis.range = heldRange(old.range, axis.range, same);
      this.ranges[name] = { meaning, range: [...axis.range], experiment: this.stage.experiment };
    }
  }

  // A number beside the ∞ would suggest that the rail has a place on the scale.
  hideTicksOnRails(size) {
    const origin = this.rails.length && this.body.getBoundingClientRect().top;
    for (const tick of this.chart.querySelectorAll(".ytick")) {
      const near = (rail) => Math.abs(tick.getBoundingClientRect().top + size / 2 - origin - this.y(rail)) < 1.3 * size;
      tick.style.visibility = this.rails.some(near) ? "hidden" : "";
    }
  }

  drawLabels(size, family) {
    const { left, right, top, bottom } = this.box;
    const text = (words, x, y, attributes) => svg("text", { x, y, "font-size": size, ...attributes }, words);

    const lines = this.panel.lines.filter((line) => line.end !== null).sort((a, b) => this.y(a.end) - this.y(b.end));
    const heights = spread(lines.map((line) => this.y(line.end)), lines.map(() => size * 1.1), top, bottom + size / 2);
    const ends = lines.map((line, i) => text(line.label, right + 4, heights[i], { class: `${line.role} ${line.faint ? "pinned" : ""}` }));

    const taken = [];
    const zones = this.panel.zones.map(({ label, start, end }) => {
      const [x, width] = [(this.x(start) + this.x(end)) / 2, textWidth(label, size, family)];
      const y = this.rails.includes("top") ? this.y("top") + 1.4 * size : top + 0.8 * size;
      if (this.x(end) - this.x(start) < width) return null;
      taken.push({ x, y, width });
      return text(label, x, y, { class: "zone", "text-anchor": "middle" });
    });

    // A mark's label goes on the side with more room, as near as no other label is.
    const marks = this.panel.marks.flatMap((mark) => {
      const width = textWidth(mark.label, size, family) + 4;
      const [x, from] = [clamp(this.x(mark.x), left + width / 2, right - width / 2), this.y(mark.y)];
      const step = (from - top > bottom - from ? -1.15 : 1.15) * size;
      let y = from + 1.3 * step;
      while (taken.some((other) => Math.abs(other.y - y) < size && Math.abs(other.x - x) < (other.width + width) / 2)) y += step;
      taken.push({ x, y, width });
      const leader = svg("line", { class: `leader ${mark.role}`, x1: this.x(mark.x), x2: this.x(mark.x), y1: from + step / 2, y2: y - step / 2 });
      return [leader, text(mark.label, x, y, { class: mark.role, "text-anchor": "middle" })];
    });

    const rails = this.rails.flatMap((rail) => {
      const y = this.y(rail);
      const gap = y + (rail === "top" ? 0.7 : -0.7) * size;
      return [
        svg("line", { class: "rail", x1: left, x2: right, y1: gap, y2: gap }),
        text(rail === "top" ? "∞" : "−∞", left - 4, y, { class: "infinity", "text-anchor": "end", "font-size": 1.5 * size }),
      ];
    });
    const empty = text(this.panel.empty, (left + right) / 2, (top + bottom) / 2, { class: "zone", "text-anchor": "middle" });
    const leadersFirst = marks.sort((a, b) => a.tagName.localeCompare(b.tagName));
    this.labels.replaceChildren(...rails, ...ends, ...zones.filter(Boolean), ...leadersFirst, empty);
  }

  drawCursor(size) {
    const { cursor, moving } = this.panel;
    this.rule = svg("line", { class: "cursor", y1: this.box.top, y2: this.box.bottom });
    this.dots = cursor ? this.read.map((line) => svg("circle", { class: `dot ${line.role}`, r: 0.42 * size })) : [];
    this.trails = moving.map((curve) => svg("g", { class: `trail ${curve.role}` }));
    this.cursor.replaceChildren(...(cursor ? [this.rule] : []), ...this.dots, ...this.trails);
  }

  seek(step) {
    if (!this.box) return;
    const { cursor, moving } = this.panel;
    this.read.forEach((line, i) => setText(this.readouts[i], atStep(line.readout.texts, step)));
    if (cursor) {
      const x = this.x(atStep(cursor, step));
      this.rule.setAttribute("transform", `translate(${x} 0)`);
      this.dots.forEach((dot, i) => {
        const y = atStep(this.read[i].y, step);
        dot.setAttribute("transform", `translate(${x} ${y === null ? -999 : this.y(y)})`);
      });
    }
    if (moving.length) this.body.ariaLabel = [this.panel.description, ...moving.map((curve) => atStep(curve.in_words, step))].join(" ");
    moving.forEach((curve, i) => {
      const points = atStep(curve.frames, step).map(([x, y]) => [this.x(x), this.y(y)]);
      const dots = points.slice(0, points.length > 30 ? 0 : undefined).map(([cx, cy]) => svg("circle", { cx, cy, r: 4 }));
      this.trails[i].replaceChildren(svg("polyline", { points: points.join(" ") }), ...dots);
    });
  }

  // A click on the plot moves the main slider there.
  pointAt(event) {
    const x = event.clientX - this.body.getBoundingClientRect().left;
    const distances = this.panel.cursor?.map((value) => Math.abs(this.x(value) - x));
    if (distances) this.stage.jumpTo(distances.indexOf(Math.min(...distances)));
  }

  destroy() {
    super.destroy();
    Plotly.purge(this.chart);
  }
}
