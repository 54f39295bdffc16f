// Many small graphs on the same three variables, in the order of their rank.

import { html, svg } from "./dom.js";
import { Panel } from "./panel.js";

const CORNERS = [[14, 12], [86, 12], [50, 46]];

function arrow([from, to]) {
  const [[x1, y1], [x2, y2]] = [CORNERS[from], CORNERS[to]];
  const [length, degrees] = [Math.hypot(x2 - x1, y2 - y1) - 12, (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI];
  return svg(
    "g",
    { class: "arrow", transform: `translate(${x1} ${y1}) rotate(${degrees})` },
    svg("path", { class: "shaft", d: `M12 0H${length - 6}` }),
    svg("path", { class: "head", d: `M${length} 0l-8 -4v8z` }),
  );
}

export class Gallery extends Panel {
  sized = false;

  prepare() {
    const { cards, initials } = this.panel;
    const corners = () =>
      initials.map((initial, i) => {
        const [x, y] = CORNERS[i];
        return svg("g", { class: "node" }, svg("rect", { x: x - 10, y: y - 10, width: 20, height: 20, rx: 10 }), svg("text", { x, y, "font-size": 13 }, initial));
      });
    this.cards = cards.map(({ edges, caption, description, tone }, rank) =>
      html(
        "div",
        { class: `card ${tone}`, role: "img", "aria-label": description, title: description, onclick: () => this.stage.jumpTo(rank) },
        svg("svg", { viewBox: "0 0 100 58" }, edges.map(arrow), corners()),
        html("span", {}, caption),
      ),
    );
    this.body.replaceChildren(...this.cards);
  }

  seek(step) {
    this.cards.forEach((card, rank) => card.classList.toggle("current", rank === step && !this.stage.scene.locked));
  }
}
