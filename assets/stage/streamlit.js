// The adapter to Streamlit. Each export is a component that pgm_lab/shell mounts.

import { html, sameJson } from "./dom.js";
import { onReconnect } from "./internals.js";
import { Stage } from "./stage.js";

const OVERDUE = 700; // ms; after this long, a newer request may overtake the one in flight
const SLOW = 1000; // ms; after a reply this slow, sliders send on release only

const loaded = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(html(tag, { ...attributes, onload, onerror })));
const beside = (file) => new URL(file, import.meta.url);
const stylesheet = (file) => loaded("link", { rel: "stylesheet", href: beside(file) });
const ready = Promise.all(["page.css", "internals.css", "stage.css"].map(stylesheet)).then(() => document.fonts.ready);
let plotly; // it is large, so it is loaded for the first scene that has a plot

let rerunPage;

// Actions wait in line until the server has answered them. Each request repeats them all, as an overtaken request may
// never be applied. Sending every drag event would starve the page, so one request is in flight at a time.
class Requests {
  number = Date.now(); // above any number that an earlier stage on this connection used
  line = [];
  sentUpTo = 0;
  lastWait = 0;

  add(action, { dragging } = {}) {
    const last = this.line.at(-1);
    const continues = action.changes && last?.changes && sameJson(Object.keys(last.changes), Object.keys(action.changes));
    if (continues && last.number > this.sentUpTo) Object.assign(last, action);
    else if (!(continues && sameJson(last.changes, action.changes))) this.line.push({ ...action, number: ++this.number });
    this.onHold = dragging && this.lastWait > SLOW;
    this.flush();
  }

  flush() {
    clearTimeout(this.timer);
    if (this.onHold || !(this.line.at(-1)?.number > this.sentUpTo)) return;
    const waited = this.sentAt ? performance.now() - this.sentAt : Infinity;
    if (waited < OVERDUE) return (this.timer = setTimeout(() => this.flush(), OVERDUE - waited));
    if (this.sentAt) this.lastWait = Math.max(this.lastWait, 2 * waited);
    const forPage = this.sentAt || this.busy; // only a rerun of the whole page interrupts other work
    this.sentUpTo = this.number;
    this.sentAt = performance.now();
    const send = (forPage && rerunPage) || this.rerunStage;
    send("event", { actions: this.line });
  }

  answered(number) {
    this.line = this.line.filter((action) => action.number > number);
    if (number < this.sentUpTo || !this.sentAt) return;
    this.lastWait = performance.now() - this.sentAt;
    this.sentAt = null;
    this.flush();
  }

  // The changes on their way that still mean something on this scene.
  unconfirmed({ aim }) {
    return Object.assign({}, ...this.line.filter((action) => action.aim.place === aim.place).map(({ changes }) => changes));
  }
}

const mounts = new WeakMap();

export async function stage({ data, parentElement, setTriggerValue }) {
  const { scene, link, busy, visitor, answered } = JSON.parse(new TextDecoder().decode(data));
  if (isForgotten(visitor)) return;
  if (scene.columns.some(({ panels }) => panels.some(({ kind }) => kind === "plot"))) {
    plotly ??= loaded("script", { src: beside("plotly.min.js") });
  }
  await Promise.all([ready, plotly]);
  if (!mounts.has(parentElement)) {
    const requests = new Requests();
    const stage = new Stage(parentElement, (action, how) => {
      requests.add(action, how);
      stage.element.ariaBusy = Boolean(requests.sentAt);
    });
    mounts.set(parentElement, { requests, stage });
  }
  const { requests, stage } = mounts.get(parentElement);
  Object.assign(requests, { rerunStage: setTriggerValue, busy });
  showLink(link);
  requests.answered(answered); // first, so that the server works on the next request while this one is drawn
  document.body.classList.toggle("presenter", scene.presenting);
  stage.show(scene, requests.unconfirmed(scene));
  stage.element.ariaBusy = Boolean(requests.sentAt);
  // Streamlit also calls this when a newer scene overtakes one that was still loading. The stage must then stay.
  return () =>
    setTimeout(() => {
      if (parentElement.isConnected || !mounts.delete(parentElement)) return;
      stage.destroy();
      document.body.classList.toggle("presenter", Boolean(document.querySelector(".stage.presenting")));
    });
}

// Keep the address bar equal to the settings. Streamlit's own way adds a history entry for every change.
function showLink(link) {
  const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
  const query = [link, new URLSearchParams(embedding).toString()].filter(Boolean).join("&");
  history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
}

let knownAs;

// A restarted server has forgotten this visitor, but the address bar has not.
function isForgotten(visitor) {
  knownAs ??= visitor;
  if (knownAs !== visitor) location.reload();
  return knownAs !== visitor;
}

// Every page has this component. An event sent through it reruns the whole page.
export function page({ data: { visitor, cookie }, setTriggerValue }) {
  if (isForgotten(visitor)) return;
  rerunPage = setTriggerValue;
  if (cookie) document.cookie = `${cookie}; Path=/; SameSite=Lax`; // the key to this visitor's uploads
}

// Streamlit reconnects by itself, but may ask nothing. Ask, to learn whether this is still the same server.
onReconnect(() => rerunPage?.("event", { actions: [] }));

const PREFIX = "pgm-lab:";
let written = 0; // the serial number of the last change that was stored

// Lesson progress lives in this browser. Report it when asked or when another tab changes it, and store changes.
export function storage({ data: { changes, wanted }, setTriggerValue }) {
  const report = () => {
    const own = Object.entries(kept).filter(([key]) => key.startsWith(PREFIX));
    setTriggerValue("entries", Object.fromEntries(own.map(([key, text]) => [key.slice(PREFIX.length), text])));
  };
  const news = Object.entries(changes).filter(([, [serial]]) => serial > written);
  for (const [key, [serial, text]] of news) {
    if (text === null) delete kept[PREFIX + key];
    else kept[PREFIX + key] = text;
    written = Math.max(written, serial);
  }
  if (wanted) report();
  window.onstorage = ({ key }) => (key ?? PREFIX).startsWith(PREFIX) && report();
}

// A browser may forbid storage. Progress then lasts as long as the page.
const kept = (() => {
  try {
    return localStorage;
  } catch {
    return {};
  }
})();
