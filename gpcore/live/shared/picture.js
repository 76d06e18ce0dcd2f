// A figure as a file that needs nothing from the page: its settings, panels, legends and readouts.
// The page's font stays behind, so the text round the plots is laid out afresh in a common one.

import { html, plainText, setAttributes, setText, sourceText, svg, uniqueId } from "./dom.js";
import { saveFile } from "./save.js";

const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const MARGIN = 16;
const LINE = 19;
const SHARPNESS = 3; // pixels of an image for each pixel of the figure
const STYLES = {
  path: ["fill", "stroke", "stroke-linecap", "stroke-linejoin"],
  text: ["fill", "font-size", "font-weight", "text-anchor"],
};

/** A computed colour as "#rrggbb". Few programs read the newer notations. */
function hex(colour) {
  const channels = colour.match(/[\d.]+/g)?.slice(0, 3);
  if (!/^(rgb|color)/.test(colour)) return colour;
  const byte = (channel) => Math.round(channel * (colour.startsWith("rgb") ? 1 : 255));
  return `#${channels.map((channel) => byte(channel).toString(16).padStart(2, "0")).join("")}`;
}

function paintCanvas(source, width, height, isSmooth = true) {
  const canvas = html("canvas", { width: Math.round(SHARPNESS * width), height: Math.round(SHARPNESS * height) });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: isSmooth });
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** A panel's axes and marks, with what the style sheet gave them written on each. */
function plotOf({ plot, area }, paper) {
  const [original, canvas] = ["svg", "canvas"].map((tag) => plot.querySelector(tag));
  const copy = svg("g", {}, ...original.cloneNode(true).children);
  for (const part of copy.querySelectorAll("*")) ["class", "style"].forEach((name) => part.removeAttribute(name));
  const copies = copy.querySelectorAll("path, text");
  original.querySelectorAll("path, text").forEach((mark, i) => {
    const [style, own] = [getComputedStyle(mark), copies[i]];
    if (style.display === "none") return own.remove();
    for (const name of STYLES[mark.tagName]) own.setAttribute(name, hex(style.getPropertyValue(name)));
    // A label's halo is a second text, because many programs ignore paint-order.
    const halo = { stroke: paper, "stroke-width": 3, "stroke-linejoin": "round" };
    if (mark.matches(".gp-text")) own.before(setAttributes(own.cloneNode(true), halo));
  });
  if (!canvas) return copy;
  // Enlarged here, since a program that smooths images would blur a matrix's cells.
  const cells = paintCanvas(canvas, area.width, area.height, canvas.style.imageRendering === "auto");
  const box = { x: area.left, y: area.top, width: area.width, height: area.height };
  const image = svg("image", { ...box, preserveAspectRatio: "none" });
  image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", cells.toDataURL());
  copy.prepend(image, svg("rect", { ...box, fill: "none", stroke: hex(getComputedStyle(canvas).outlineColor) }));
  return copy;
}

// A piece is an SVG `element` whose baseline starts at the origin, with its `width`.

function textPiece(text, fill, size = 13, weight = 400) {
  const context = Object.assign(html("canvas").getContext("2d"), { font: `${weight} ${size}px ${FONT}` });
  const element = setText(svg("text", { fill, "font-size": size, "font-weight": weight }), text);
  return { element, width: context.measureText(plainText(text)).width };
}

function swatchPiece(sample) {
  const { color, opacity, backgroundImage } = getComputedStyle(sample);
  const [paint, kind] = [hex(color), sample.className.split("gp-").at(-1)];
  const piece = (width, ...parts) => ({ width, element: svg("g", { opacity }, ...parts) });
  if (kind === "area") return piece(18, svg("rect", { y: -10, width: 18, height: 11, rx: 2, fill: paint }));
  if (kind === "dot" || kind === "ring") {
    const fill = kind === "dot" ? paint : "none";
    return piece(9, svg("circle", { cx: 4.5, cy: -4, r: 3.75, fill, stroke: paint, "stroke-width": 1.5 }));
  }
  if (kind !== "ramp") {
    const dashes = kind === "dashed" ? "4 3" : "none";
    return piece(18, svg("path", { d: "M0,-4h18", stroke: paint, "stroke-width": 2, "stroke-dasharray": dashes }));
  }
  // Each half fades out in its own colour, as the heat map does.
  const ends = backgroundImage.match(/rgb\(.*?\)/g).map(hex);
  const stop = (offset, colour, alpha) => svg("stop", { offset, "stop-color": colour, "stop-opacity": alpha });
  const below = ends.length > 1 ? [stop(0, ends[0], 1), stop(0.5, ends[0], 0)] : [];
  const ramp = svg("linearGradient", { id: uniqueId() }, ...below, stop(below.length / 4, paint, 0), stop(1, paint, 1));
  return piece(64, ramp, svg("rect", { y: -9, width: 64, height: 9, fill: `url(#${ramp.id})` }));
}

const moved = (element, x, y) => svg("g", { transform: `translate(${x.toFixed(1)},${y.toFixed(1)})` }, element);

/** Sets pieces in lines no longer than `room`. Returns them as one piece, with its `height`. */
function flow(pieces, gap, room = Infinity) {
  const element = svg("g");
  let [x, y, width] = [0, 0, 0];
  for (const piece of pieces) {
    if (x && x + piece.width > room) [x, y] = [0, y + LINE];
    element.append(moved(piece.element, x, y));
    width = Math.max(width, x + piece.width);
    x += piece.width + gap;
  }
  return { element, width, height: pieces.length && y + LINE };
}

/** Text in as few lines as fit, each of which stays one text for whoever edits the file. */
function paragraph(text, room, ...style) {
  const lines = [];
  for (const word of text.match(/(?:_\{.*?\}|\S)+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textPiece(longer, ...style).width <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return flow(lines.map((line) => textPiece(line, ...style)), 0, 0);
}

/** The figure as an SVG element. `settings` and `readouts` are [label, text] pairs. */
export function pictureOf(root, { panels, settings, readouts, note, description }) {
  const style = getComputedStyle(root);
  const [ink, muted, paper] = ["ink", "muted", "paper"].map((name) => style.getPropertyValue(`--gp-${name}`).trim());
  const zoom = root.getBoundingClientRect().width / root.offsetWidth; // of the lecture view
  const boxes = panels.map(({ element }) => element.getBoundingClientRect());
  const lefts = boxes.map(({ left }) => (left - Math.min(...boxes.map((box) => box.left))) / zoom);
  const width = Math.ceil(Math.max(...panels.map(({ size }, i) => lefts[i] + size.width)));
  const body = svg("g");
  let y = 0;

  /** Puts blocks of text side by side, each given with its left edge, under all that came before. */
  function write(blocks, space = 0) {
    const height = Math.max(...blocks.map(([block]) => block.height));
    for (const [block, x] of blocks) body.append(moved(block.element, x, y + 13));
    if (height) y += height + space;
  }
  const pair = ([label, text]) => flow([textPiece(label, muted), textPiece(text, ink, 13, 700)], 6);
  const key = ({ childNodes }) =>
    flow([...childNodes].map((part) => (part.matches?.(".gp-swatch") ? swatchPiece(part) : textPiece(sourceText(part), muted, 12))), 6);

  write([[flow(settings.map(pair), 20, width), 0]], 10);
  for (const top of new Set(boxes.map((box) => box.top))) {
    const row = panels.map((panel, i) => [panel, lefts[i]]).filter((_, i) => boxes[i].top === top);
    const indented = (block) =>
      row.map(([panel, x]) => {
        const indent = Math.min(panel.area.left, Math.max(panel.size.width - 190, 20));
        return [block(panel, panel.size.width - indent), x + indent];
      });
    write(indented(({ title }, room) => paragraph(title, room, ink, 13, 700)));
    for (const [panel, x] of row) body.append(moved(plotOf(panel, paper), x, y));
    y += Math.max(...row.map(([{ size }]) => size.height));
    write(indented(({ element }, room) => flow([...element.querySelectorAll(".gp-key")].map(key), 16, room)));
    y += 10;
  }
  write([[flow(readouts.map(pair), 20, width), 0]], 4);
  write([[paragraph(note, width, ink), 0]]);

  const size = { width: width + 2 * MARGIN, height: y + 2 * MARGIN - 6 };
  const attributes = { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONT, role: "img" };
  return svg("svg", attributes, svg("desc", {}, description), svg("rect", { ...size, fill: paper }), moved(body, MARGIN, MARGIN));
}

async function asPng(text) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  // Not toBlob, which waits for idle time: in another site's frame, Chromium takes seconds to find any.
  const [, base64] = paintCanvas(image, image.width, image.height).toDataURL().split(",");
  return base64 && Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}

/** Hands the reader the picture as a file, with a note after `place`. The format is "svg" or "png". */
export async function savePicture(picture, name, format, place) {
  const text = new XMLSerializer().serializeToString(picture);
  const [content, type] = format === "png" ? [await asPng(text), "image/png"] : [text, "image/svg+xml"];
  if (!content) throw new Error("The picture is too large for a canvas.");
  saveFile(`${name}.${format}`, content, type, place);
}
