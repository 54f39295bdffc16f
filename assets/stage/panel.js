// What all panels share: a heading, a body, and drawing again only when the content, the size or the theme changed.

import { html, setText } from "./dom.js";

export class Panel {
  constructor(stage) {
    this.stage = stage;
    this.title = html("h2");
    this.scale = html("span", { class: "scale" });
    this.extras = html("div", { class: "extras" });
    this.body = html("div", { class: "body" });
    this.element = html("section", { class: "panel" }, html("header", {}, this.title, this.scale, this.extras), this.body);
    this.observer = new ResizeObserver(() => this.refresh());
    this.observer.observe(this.body);
  }

  update(panel) {
    const content = JSON.stringify([panel, this.stage.interactive]);
    if (content === this.content) return;
    this.content = content;
    this.panel = panel;
    this.element.classList.add(panel.kind);
    this.element.dataset.panel = panel.id;
    this.element.classList.toggle("fitted", !panel.height);
    this.element.style.setProperty("--share", panel.height);
    setText(this.title, panel.title);
    setText(this.scale, panel.scale);
    this.prepare();
  }

  refresh() {
    const { clientWidth: width, clientHeight: height } = this.body;
    const look = `${this.sized ? `${width} ${height}` : ""} ${this.stage.look}`;
    if (!width || (look === this.drawnLook && this.content === this.drawnContent)) return;
    this.drawnLook = look;
    this.drawnContent = this.content;
    this.draw(width, height);
    this.seek(this.stage.step);
  }

  // The stage's font, as a size in pixels and a family.
  get font() {
    const { fontSize, fontFamily } = getComputedStyle(this.body);
    return { size: parseFloat(fontSize), family: fontFamily };
  }

  sized = true; // the drawing depends on the body's size
  prepare() {} // fill the heading, before any panel is measured
  draw() {}
  seek() {}

  destroy() {
    this.observer.disconnect();
  }
}
