// A grid of small pixel images, with a label for each row and column.

import { atStep, html, svg } from "./dom.js";
import { Panel } from "./panel.js";
import { saveButtons } from "./save.js";

function tile({ pixels, crossed }, colours, stretched) {
  const runs = pixels.flatMap((row, y) =>
    row.flatMap((value, x) => {
      if (row[x - 1] === value) return [];
      const end = row.findIndex((other, at) => at > x && other !== value);
      return svg("rect", { x, y, width: (end < 0 ? row.length : end) - x, height: 1, style: `fill: ${colours[value] ?? "none"}` });
    }),
  );
  const d = crossed.map(([y, x]) => `M${x + 0.28} ${y + 0.28}l.44 .44m0 -.44l-.44 .44`).join("");
  const crosses = d ? [svg("path", { d, stroke: "#000", "stroke-width": 0.3 }), svg("path", { d, stroke: "#fff", "stroke-width": 0.14 })] : [];
  const shape = { viewBox: `0 0 ${pixels[0].length} ${pixels.length}`, preserveAspectRatio: stretched && "none" };
  return svg("svg", { class: "tile", ...shape }, runs, crosses);
}

export class Picture extends Panel {
  sized = false;

  constructor(stage) {
    super(stage);
    this.legend = html("footer");
    this.element.append(this.legend);
    this.element.append(saveButtons(this.element));
    this.body.role = "img";
  }

  prepare() {
    const swatch = ([name, colour]) => html("span", {}, svg("svg", { class: "swatch", viewBox: "0 0 1 1" }, svg("rect", { width: 1, height: 1, style: `fill: ${colour}` })), name);
    this.legend.replaceChildren(...Object.entries(this.panel.colours).map(swatch), this.panel.footnote);
    this.body.ariaLabel = this.panel.description;
    this.shown = null;
    this.seek(this.stage.step);
  }

  seek(step) {
    const { frames, headings, colours, height } = this.panel;
    const rows = atStep(frames, step);
    if (rows === this.shown) return;
    this.shown = rows;
    const top = headings.length ? ["", ...headings].map((heading) => html("span", { class: "heading" }, heading)) : [];
    const cells = rows.flatMap(([label, tiles]) => [html("span", {}, label), ...tiles.map((each) => tile(each, Object.values(colours), !height))]);
    const across = `auto repeat(${rows[0][1].length}, minmax(0, 1fr))`;
    this.body.style.gridTemplate = `${top.length ? "auto" : ""} repeat(${rows.length}, ${height ? "minmax(0, 1fr)" : "auto"}) / ${across}`;
    this.body.replaceChildren(...top, ...cells);
  }
}
