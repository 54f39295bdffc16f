// Bars to drag. Each knows how tall it would be at each stop of its setting, and takes the stop nearest the pointer.

import { html, setText } from "./dom.js";
import { Panel } from "./panel.js";

export class Bars extends Panel {
  sized = false;
  columns = [];

  column(index) {
    const [fill, goal, value, name] = ["fill", "goal", "amount", "name"].map((kind) => html("div", { class: kind }));
    const drag = (event) => {
      if (!this.stage.interactive || !well.hasPointerCapture(event.pointerId)) return;
      const { setting, stops } = this.panel.bars[index];
      const { bottom, height } = well.getBoundingClientRect();
      const distances = stops.map(([, share]) => Math.abs(share - (bottom - event.clientY) / height));
      const [text] = stops[distances.indexOf(Math.min(...distances))];
      const dragging = event.type !== "pointerup";
      if (text !== this.sent || !dragging) this.stage.send({ [setting]: text }, { dragging });
      this.sent = dragging && text;
    };
    const onpointerdown = (event) => (well.setPointerCapture(event.pointerId), drag(event));
    const well = html("div", { class: "well", onpointerdown, onpointermove: drag, onpointerup: drag }, fill, goal);
    return { fill, goal, value, name, element: html("div", {}, well, name, value) };
  }

  prepare() {
    const { bars } = this.panel;
    if (this.columns.length !== bars.length) {
      this.columns = bars.map((_, index) => this.column(index));
      this.body.replaceChildren(...this.columns.map(({ element }) => element));
    }
    bars.forEach((bar, index) => {
      const { fill, goal, value, name } = this.columns[index];
      fill.style.height = `${100 * bar.share}%`;
      goal.style.height = `${100 * bar.true_share}%`;
      setText(name, bar.name);
      setText(value, bar.caption);
    });
  }
}
