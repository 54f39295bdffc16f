// The stage shows a scene (see pgm_lab/scene.py) and reports what the visitor does. It knows nothing of Streamlit.

import { Bars } from "./bars.js";
import { CONTROLS } from "./controls.js";
import { atStep, html, sameJson, setText } from "./dom.js";
import { Gallery } from "./gallery.js";
import { Graph } from "./graph.js";
import { onPresenterKey } from "./keys.js";
import { Picture } from "./picture.js";
import { Plot } from "./plot.js";
import { Table } from "./table.js";

const PANELS = { plot: Plot, graph: Graph, table: Table, picture: Picture, gallery: Gallery, bars: Bars };

// Put exactly these children in an element, and leave alone those that are in place: moving one ends its drag.
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
}

export class Stage {
  step = 0;
  controls = new Map();
  panels = new Map();

  // `report(action, {dragging})` receives what the visitor does. Without it, only the main slider works.
  constructor(parent, report) {
    this.offline = !report;
    this.report = report;
    this.tools = html("div", { class: "tools" });
    this.title = html("h1");
    this.hint = html("p", { class: "hint" });
    this.header = html("header");
    this.notes = html("div", { class: "notes", role: "status" });
    this.bar = html("div", { class: "controls" });
    this.secondBar = html("div", { class: "controls" });
    this.columns = html("div", { class: "columns" });
    this.lead = html("b");
    this.sentence = html("span");
    this.verdict = html("p", { class: "verdict", "data-testid": "verdict", role: "status" }, this.lead, this.sentence);
    this.element = html("div", { class: "stage" }, this.tools, this.header, this.bar, this.notes, this.secondBar, this.columns, this.verdict);
    parent.append(this.element);

    this.listening = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { capture: true, signal: this.listening.signal });
    listen("pointerdown", ({ target }) => {
      this.tabbed = false;
      this.pressed = this.bar.contains(target);
    });
    for (const type of ["pointerup", "pointercancel"]) listen(type, () => this.pressed && setTimeout(() => this.letGo()));
    listen("keydown", (event) => {
      this.tabbed ||= event.key === "Tab";
      if (this.scene?.presenting || this.offline) onPresenterKey(this, event);
    });
  }

  letGo() {
    this.pressed = false;
    if (this.bar.querySelector("[inert]") || this.secondBar.children.length) this.showControls();
  }

  // `unconfirmed` are changes that the scene does not reflect yet. Controls keep showing them.
  show(scene, unconfirmed = {}) {
    if (!sameJson(scene.aim, this.scene?.aim)) this.forgetSubject();
    this.staysInPlace = scene.aim?.place === this.scene?.aim?.place;
    this.scene = scene;
    this.unconfirmed = unconfirmed;
    this.interactive = !this.offline && !scene.locked;
    this.element.classList.toggle("presenting", scene.presenting);
    this.experiment = JSON.stringify(scene.experiment);
    this.followLook();
    setText(this.title, scene.title);
    setText(this.hint, scene.hint);
    this.header.hidden = !scene.title;
    this.verdict.hidden = !scene.verdicts.length;
    const notes = scene.notes.join("\n");
    if (notes !== this.shownNotes) this.notes.replaceChildren(...scene.notes.map((note) => html("p", {}, note)));
    this.shownNotes = notes;
    this.showControls();
    this.showPanels(scene);
    this.seek(this.step);
    this.element.dataset.drawn = performance.now(); // for whoever times the page
  }

  // A running Play and a half-made pick belong to one truth and one method.
  forgetSubject() {
    this.scrubber?.stop();
    for (const panel of this.panels.values()) panel.forgetPick?.();
  }

  showControls() {
    const { scene } = this;
    const kept = new Map();
    const control = (content, kind = content.kind) => {
      const key = `${kind} ${content.name}`;
      const made = this.controls.get(key) ?? new CONTROLS[kind](this);
      made.update({ ...content, value: this.unconfirmed[content.name] ?? content.value });
      kept.set(key, made);
      return made;
    };
    const elements = (contents) => contents.map((content) => control(content).element);
    const scrubber = scene.scrubber && control(scene.scrubber, "scrubber");
    if (scrubber !== this.scrubber) this.scrubber?.stop();
    this.scrubber = scrubber;
    this.step = scrubber?.position ?? 0;
    arrange(this.header, [this.title, ...elements(scene.tabs ? [scene.tabs] : []), this.hint]);
    arrange(this.tools, elements(scene.tools));

    // Controls never move under the pointer. During a drag or a refusal those that have left keep their place, greyed
    // out, and newcomers get a bar of their own.
    const wanted = [...(scrubber && !scene.locked ? [scrubber.element] : []), ...elements(scene.controls)];
    const holdsStill = this.bar.children.length && (this.pressed || (scene.remedies.length && this.staysInPlace));
    const inBar = holdsStill ? [...this.bar.children] : wanted;
    for (const element of inBar) element.inert = !wanted.includes(element);
    arrange(this.bar, inBar);
    arrange(this.secondBar, [...wanted.filter((element) => !inBar.includes(element)), ...elements(scene.remedies)]);
    for (const [key, made] of this.controls) if (inBar.includes(made.element)) kept.set(key, made);
    this.controls = kept;
  }

  showPanels(scene) {
    const kept = new Map();
    const columns = scene.columns.map(({ width, panels }, i) => {
      const column = this.columns.children[i] ?? html("div", { class: "column" });
      column.style.setProperty("--share", width);
      const panel = (content) => {
        const key = `${content.kind} ${content.id}`;
        const made = this.panels.get(key) ?? new PANELS[content.kind](this);
        made.update(content);
        kept.set(key, made);
        return made.element;
      };
      arrange(column, panels.map(panel));
      return column;
    });
    arrange(this.columns, columns);
    this.columns.classList.toggle("fitted", scene.columns.every(({ panels }) => panels.every(({ height }) => !height)));
    this.columns.classList.toggle("paired", kept.has("graph truth"));
    for (const [key, panel] of this.panels) if (!kept.has(key)) panel.destroy();
    this.panels = kept;
    for (const panel of kept.values()) panel.refresh();
  }

  jumpTo(step) {
    if (!this.scene.locked) this.scrubber?.jumpTo(step);
  }

  send(changes, how) {
    Object.assign(this.unconfirmed, changes);
    this.report?.({ changes, aim: this.scene.aim }, how);
  }

  // Say only what was clicked. The server works out what that changes, after the clicks that came before it.
  press(key, panel = "") {
    const cursor = this.scrubber?.control.values[this.scrubber.position] ?? "";
    this.report?.({ press: { key, panel, cursor }, aim: this.scene.aim });
  }

  get sliders() {
    return this.scene.controls.map(({ name }) => this.controls.get(`slider ${name}`)).filter(Boolean);
  }

  seek(step) {
    this.step = step;
    for (const panel of this.panels.values()) panel.seek(step);
    const [, lead, sentence] = (atStep(this.scene.verdicts, step) ?? "").match(/^([^:]{1,40}:(?= ))?(.*)$/s);
    setText(this.lead, lead ?? "");
    setText(this.sentence, sentence);
  }

  // Panels draw again when this changes.
  followLook() {
    const theme = getComputedStyle(this.element.parentElement).colorScheme === "dark" ? "dark" : "light";
    if (theme !== this.element.dataset.theme) this.colours = {};
    this.element.dataset.theme = theme;
    this.look = `${theme} ${this.scene.presenting} ${this.interactive}`;
  }

  // Plotly cannot read CSS variables, so fill in their values. "--train-wash" is a pale "--train".
  coloured(text) {
    const value = (name) => (this.colours[name] ??= getComputedStyle(this.element).getPropertyValue(`--${name}`).trim());
    return text.replace(/(?<=^|")var\(--([a-z]+)(-wash)?\)(?="|$)/g, (_, name, wash) => value(name) + (wash ? "2e" : ""));
  }

  destroy() {
    this.listening.abort();
    this.scrubber?.stop();
    for (const panel of this.panels.values()) panel.destroy();
    this.element.remove();
  }
}
