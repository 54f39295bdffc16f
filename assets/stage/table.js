// A table. A step changes only the cells that differ.

import { atStep, html, morph, setText } from "./dom.js";
import { Panel } from "./panel.js";

const PRESSED = { on: "true", off: "false", unknown: "mixed" };

export class Table extends Panel {
  constructor(stage) {
    super(stage);
    this.caption = html("footer");
    this.more = html("span", { class: "more", hidden: true, "aria-hidden": "true" }, "↓ more rows");
    this.element.append(this.caption, this.more);
    this.body.append(html("table"));
    this.body.tabIndex = 0; // it may scroll
    this.body.role = "group";
    this.body.onscroll = () => this.coverCutRow();
  }

  prepare() {
    const { close, title } = this.panel;
    const button = html("button", { class: "close", "aria-label": `Close ${title}`, onclick: () => this.stage.press("", this.panel.id) }, "×");
    this.extras.replaceChildren(...(close && this.stage.interactive ? [button] : []));
    this.body.ariaLabel = title || "Table";
    this.element.classList.toggle("roomy", this.panel.roomy);
    this.shown = null;
    this.seek(this.stage.step); // a fitted table takes its room before the other panels are measured
  }

  draw() {
    this.shown = this.scrolledTo = null; // only now that it is on the page can it scroll
  }

  // A table that must scroll shows whole rows: the part of one more is covered, and a note says so.
  coverCutRow() {
    const { scrollTop, offsetTop, clientWidth, clientHeight, scrollHeight } = this.body;
    const end = scrollTop + clientHeight + 1;
    const cut = scrollHeight > end && [...this.body.querySelectorAll("tr")].find((row) => row.offsetTop + row.offsetHeight > end);
    this.more.hidden = !cut;
    if (!cut) return;
    const shown = cut.offsetTop - scrollTop;
    this.more.style.cssText = `top: ${offsetTop + shown}px; width: ${clientWidth}px; min-height: var(--cut); --cut: ${clientHeight - shown + 1}px`;
  }

  cell(cell) {
    if (typeof cell === "string") return html("td", {}, cell);
    const { text, note, bar, tick, role = "", tone = "", key } = cell;
    const onclick = () => this.stage.press(key, this.panel.id);
    const button = { "aria-pressed": PRESSED[tone], disabled: !this.stage.interactive, onclick };
    const value = key ? html("button", button, text) : html("span", { class: "value" }, text);
    const parts = [value, note && html("small", {}, note)];
    if (bar == null) return html("td", { class: `${role} ${tone}` }, parts);
    const mark = tick != null && html("div", { class: "tick", style: `left: ${100 * tick}%` });
    const track = html("div", { class: "track" }, html("div", { class: "bar", style: `width: ${100 * bar}%` }), mark);
    return html("td", { class: `${role} ${tone} barred` }, html("div", { class: !note && "inline" }, parts, track));
  }

  build({ header, rows, focus }) {
    const row = (cells, r) => html("tr", { class: r === focus && "focus" }, cells.map((cell) => this.cell(cell)));
    const head = html("tr", {}, header.map((name) => html(name ? "th" : "td", {}, name)));
    return html("table", {}, header.length > 0 && html("thead", {}, head), html("tbody", {}, rows.map(row)));
  }

  seek(step) {
    const { sheets, sheet_at } = this.panel;
    const index = sheet_at.length ? atStep(sheet_at, step) : Math.min(step, sheets.length - 1);
    if (index === this.shown) return;
    this.shown = index;
    morph(this.body.firstChild, this.build(sheets[index]));
    setText(this.caption, sheets[index].caption);
    const { focus, rows } = sheets[index];
    const target = [focus, rows.length, rows[focus]?.findIndex(({ tone }) => tone === "alarm")].join();
    if (target !== this.scrolledTo) this.scrollToFocus(); // measuring is slow, so only when the target moves
    this.scrolledTo = target;
  }

  scrollToFocus() {
    const focus = this.body.querySelector(".focus");
    const cell = focus?.querySelector(".alarm");
    if (focus) {
      const starts = [...focus.parentElement.children].map((row, _, [first]) => row.offsetTop - first.offsetTop);
      const furthest = this.body.firstChild.offsetHeight - this.body.clientHeight;
      const wanted = Math.min(furthest - 1, starts[focus.sectionRowIndex] - this.body.clientHeight / 3);
      const top = starts.find((start) => start >= wanted) ?? starts.at(-1);
      this.body.style.setProperty("--after", `${top && Math.max(0, top - furthest)}px`); // so that the top row is whole too
      this.body.scrollTop = top;
    }
    this.coverCutRow();
    if (cell) this.body.scrollLeft = cell.offsetLeft + cell.offsetWidth - this.body.clientWidth + 2;
  }
}
