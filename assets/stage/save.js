// Saving a panel as a picture: its SVG layers and its words, with the page's styles written into them.

import { html, svg } from "./dom.js";

const STYLES = `display visibility opacity fill fill-opacity stroke stroke-width stroke-dasharray stroke-linecap
  stroke-linejoin paint-order font-family font-size font-style font-weight text-anchor dominant-baseline`.split(/\s+/);

function frozen(layer, origin) {
  const copy = layer.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  layer.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i].style.setProperty(name, style.getPropertyValue(name));
  });
  const { left, top, width, height } = layer.getBoundingClientRect();
  const place = { x: left - origin.left, y: top - origin.top, width, height, style: "overflow: visible" };
  for (const [name, value] of Object.entries(place)) copy.setAttribute(name, value);
  return copy;
}

function* words(panel, origin) {
  const walker = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest("svg, button, .how-to")) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const { left, top, height } = range.getClientRects()[0] ?? {};
    const { color, fontSize, fontWeight } = getComputedStyle(node.parentElement);
    const style = `font: ${fontWeight} ${fontSize} "Source Sans", sans-serif; fill: ${color}; white-space: pre; dominant-baseline: central`;
    const width = range.getClientRects().length === 1 && range.getBoundingClientRect().width; // whatever font opens it
    if (height) yield svg("text", { x: left - origin.left, y: top + height / 2 - origin.top, style, textLength: width, lengthAdjust: "spacingAndGlyphs" }, node.data);
  }
}

function asSvg(panel) {
  const origin = panel.getBoundingClientRect();
  const layers = [...panel.querySelectorAll("svg")].filter((layer) => !layer.parentElement.closest("svg"));
  const [width, height] = [origin.width + 24, origin.height + 16];
  const paper = svg("rect", { x: -8, y: -8, width, height, fill: getComputedStyle(panel).getPropertyValue("--paper") });
  const picture = svg("svg", { width, height, viewBox: `-8 -8 ${width} ${height}` }, paper, layers.map((layer) => frozen(layer, origin)), [...words(panel, origin)]);
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

async function asPng(panel) {
  const image = html("img", { src: URL.createObjectURL(asSvg(panel)) });
  await image.decode();
  const canvas = html("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// `alone(true)` lets the panel add what it shares with its neighbours, until `alone(false)`.
export function saveButtons(panel, alone = () => {}) {
  const button = (format, make) => {
    const onclick = async () => {
      alone(true);
      const picture = make(panel);
      alone(false);
      const href = URL.createObjectURL(await picture);
      html("a", { href, download: `${panel.dataset.panel}.${format.toLowerCase()}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10000);
    };
    return html("button", { onclick, "aria-label": `Save this figure as ${format}` }, format);
  };
  return html("div", { class: "save" }, button("SVG", asSvg), button("PNG", asPng));
}
