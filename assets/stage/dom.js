// Building elements. Strings become text nodes, so a name can never turn into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A list has an entry for each step, or a single one for all steps.
export const atStep = (list, step) => list[Math.min(step, list.length - 1)];

export const sameJson = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text, size, family) {
  ruler.font = `600 ${size}px ${family}`;
  return ruler.measureText(text).width;
}

// Move sorted positions just far enough apart that things of these sizes do not overlap, between low and high.
export function spread(positions, sizes, low, high) {
  const placed = [...positions];
  let edge = low;
  for (let i = 0; i < placed.length; i++) {
    placed[i] = Math.max(placed[i], edge + sizes[i] / 2);
    edge = placed[i] + sizes[i] / 2;
  }
  edge = high;
  for (let i = placed.length - 1; i >= 0; i--) {
    placed[i] = Math.min(placed[i], edge - sizes[i] / 2);
    edge = placed[i] - sizes[i] / 2;
  }
  return placed;
}

// Replace an element's children, and give the keyboard's focus back to the one with the same data-key.
export function refill(element, children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// Make `element` look like `model` by changing as little as possible, which spares the browser most of its work.
export function morph(element, model) {
  if (element.nodeName !== model.nodeName || element.childNodes.length !== model.childNodes.length) return element.replaceWith(model);
  if (element.nodeType === Node.TEXT_NODE) return setText(element, model.data);
  for (const name of new Set([...element.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (value === null) element.removeAttribute(name);
    else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
  }
  element.onclick = model.onclick;
  const models = [...model.childNodes];
  [...element.childNodes].forEach((child, i) => morph(child, models[i]));
}
