// The controls on the stage. Each is updated in place, so that a new scene never interrupts a drag.

import { html, refill, setText, svg } from "./dom.js";

let nextId = 0;

class Slider {
  constructor(stage) {
    const id = `stage-slider-${nextId++}`;
    this.stage = stage;
    this.label = html("label", { for: id });
    this.caption = html("span", { class: "caption", "aria-hidden": "true" });
    this.input = html("input", {
      id,
      type: "range",
      min: 0,
      step: 1,
      onpointerdown: () => (this.held = true),
      onpointerup: () => (this.held = false),
      onpointercancel: () => (this.held = false),
      oninput: () => this.moved(),
      onchange: () => this.released(),
    });
    this.heading = html("div", { class: "heading" }, this.label, this.caption);
    this.element = html("div", { class: "slider" }, this.heading, this.input);
  }

  get position() {
    return this.input.valueAsNumber;
  }

  update(control) {
    if (this.held) return; // not even its stops may change under the thumb
    this.control = control;
    setText(this.label, control.label);
    this.heading.title = control.help;
    this.input.setAttribute("aria-description", control.help);
    this.input.max = control.values.length - 1;
    this.place(Math.max(0, control.values.indexOf(control.value)));
  }

  place(position) {
    this.input.value = position;
    const caption = this.control.captions[this.position];
    setText(this.caption, caption);
    this.input.setAttribute("aria-valuetext", caption);
  }

  report(dragging) {
    this.stage.send({ [this.control.name]: this.control.values[this.position] }, { dragging });
  }

  moved() {
    this.place(this.position);
    this.report(this.held);
  }

  released() {
    this.held = false;
    this.report(false);
  }

  jumpTo(position) {
    this.place(position);
    this.report(false);
  }

  stepBy(steps) {
    this.jumpTo(this.position + steps);
  }

  // Go to the stop that is nearest this multiple of the present value.
  multiply(factor) {
    const { values } = this.control;
    const misses = values.map((value) => Math.abs(Math.log(value / values[this.position] / factor)));
    this.jumpTo(misses.indexOf(Math.min(...misses)));
  }
}

const ICONS = {
  back: "M4 3h2v10H4zM13 3v10L6.5 8z",
  play: "M4.5 2.5v11L14 8z",
  pause: "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
  forward: "M10 3h2v10h-2zM3 3v10l6.5-5z",
};

function showIcon(button, icon, label) {
  button.replaceChildren(svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })));
  button.title = button.ariaLabel = label;
  return button;
}

// The main slider. All its steps are already here, so it tells the server only where it came to rest.
export class Scrubber extends Slider {
  constructor(stage) {
    super(stage);
    this.playButton = showIcon(html("button", { class: "play", onclick: () => this.toggle() }), "play", "Play");
    const back = showIcon(html("button", { onclick: () => this.stepBy(-1) }), "back", "Step back");
    const forward = showIcon(html("button", { onclick: () => this.stepBy(1) }), "forward", "Step forward");
    const transport = html("div", { class: "transport" }, back, this.playButton, forward);
    this.element = html("div", { class: "scrubber" }, transport, this.element);
  }

  update(control) {
    const underWay = (this.timer || this.held) && control.name === this.control.name;
    const { position, held } = this;
    this.held = false; // its captions must follow the new scene
    super.update(control);
    this.held = held;
    if (underWay) this.place(position);
  }

  moved() {
    this.stop();
    this.go(this.position);
  }

  go(position) {
    this.place(position);
    this.stage.seek(this.position);
  }

  jumpTo(position) {
    this.stop();
    this.go(position);
    this.report(false);
  }

  toggle() {
    if (this.timer) return this.stepBy(0);
    const last = this.control.values.length - 1;
    if (this.position === last) this.go(0);
    const interval = Math.min(450, Math.max(60, 10000 / last));
    this.timer = setInterval(() => (this.position + 1 < last ? this.go(this.position + 1) : this.jumpTo(last)), interval);
    showIcon(this.playButton, "pause", "Pause");
  }

  stop() {
    if (!this.timer) return;
    this.timer = clearInterval(this.timer);
    showIcon(this.playButton, "play", "Play");
  }
}

// One that is greyed out still reports its clicks: an action on its way may have given it something to do.
class Button {
  constructor(stage) {
    this.element = html("button", { class: "action", onclick: () => stage.press(this.control.name) });
  }

  update(control) {
    this.control = control;
    setText(this.element, control.label);
    this.element.title = control.help;
    this.element.ariaDisabled = control.disabled;
  }
}

class Tabs {
  constructor(stage) {
    this.stage = stage;
    this.element = html("div", { class: "tabs", role: "group" });
  }

  update({ name, label, help, values, captions, value }) {
    this.element.ariaLabel = label;
    this.element.title = help;
    const tab = (option, i) => html("button", { "data-key": option, onclick: () => this.stage.send({ [name]: option }) }, captions[i]);
    const content = JSON.stringify([values, captions]);
    if (content !== this.content) refill(this.element, values.map(tab));
    this.content = content;
    for (const button of this.element.children) button.ariaPressed = button.dataset.key === value;
  }
}

class Menu {
  constructor(stage) {
    const id = `stage-menu-${nextId++}`;
    this.label = html("label", { for: id });
    this.select = html("select", { id, onchange: () => stage.send({ [this.name]: this.select.value }) });
    this.element = html("div", { class: "menu" }, this.label, this.select);
  }

  update({ name, label, help, values, captions, value }) {
    this.name = name;
    setText(this.label, label);
    this.element.title = help;
    const content = JSON.stringify([values, captions]);
    if (content !== this.content) refill(this.select, values.map((v, i) => html("option", { value: v }, captions[i])));
    this.content = content;
    this.select.value = value;
  }
}

export const CONTROLS = { slider: Slider, button: Button, tabs: Tabs, menu: Menu, scrubber: Scrubber };
