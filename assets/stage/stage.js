// The stage shows a scene (see pgm_lab/scene.py) and reports changes of settings. It knows nothing of Streamlit.

import { Bars } from "./bars.js";
import { CONTROLS } from "./controls.js";
import { atStep, html, setText } from "./dom.js";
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

  // `send(changes, {dragging})` receives settings as text, by name. Without it, only the main slider works.
  constructor(parent, send) {
    this.offline = !send;
    this.send = (changes, how) => {
      Object.assign(this.unconfirmed, changes);
      send?.(changes, how);
    };
    this.tools = html("div", { class: "tools" });
    this.title = html("h1");
    this.hint = html("p", { class: "hint" });
    this.header = html("header");
    this.notes = html("div", { class: "notes", role: "status" });
    this.bar = html("div", { class: "controls" });
    this.columns = html("div", { class: "columns" });
    this.lead = html("b");
    this.sentence = html("span");
    this.verdict = html("p", { class: "verdict", "data-testid": "verdict", role: "status" }, this.lead, this.sentence);
    this.element = html("div", { class: "stage" }, this.tools, this.header, this.bar, this.notes, this.columns, this.verdict);
    parent.append(this.element);

    this.listening = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { capture: true, signal: this.listening.signal });
    listen("pointerdown", () => (this.tabbed = false));
    listen("keydown", (event) => {
      this.tabbed ||= event.key === "Tab";
      if (this.scene?.presenting || this.offline) onPresenterKey(this, event);
    });
  }

  // `unconfirmed` are changes that the scene does not reflect yet. Controls keep showing them.
  show(scene, unconfirmed = {}) {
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
    this.showControls(scene, unconfirmed);
    this.showPanels(scene);
    this.seek(this.step);
    this.element.dataset.drawn = performance.now(); // for whoever times the page
  }

  showControls(scene, unconfirmed) {
    const kept = new Map();
    const control = (content, kind = content.kind) => {
      const key = `${kind} ${content.name}`;
      const made = this.controls.get(key) ?? new CONTROLS[kind](this);
      made.update({ ...content, value: unconfirmed[content.name] ?? content.value });
      kept.set(key, made);
      return made;
    };
    const scrubber = scene.scrubber && control(scene.scrubber, "scrubber");
    if (scrubber !== this.scrubber) this.scrubber?.stop();
    this.scrubber = scrubber;
    this.step = scrubber?.position ?? 0;
    arrange(this.header, [this.title, ...(scene.tabs ? [control(scene.tabs).element] : []), this.hint]);
    arrange(this.tools, scene.tools.map((content) => control(content).element));
    arrange(this.bar, [!scene.locked && scrubber, ...scene.controls.map((content) => control(content))].filter(Boolean).map((made) => made.element));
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

  // Add to a list of edits. It builds on edits that are still on their way, so quick clicks are never lost.
  append({ name, value }, edit) {
    const before = name in this.unconfirmed ? this.unconfirmed[name] : value;
    this.send({ [name]: before ? `${before},${edit}` : edit });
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
