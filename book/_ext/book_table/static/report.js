// The results as one HTML file, which has no script and loads nothing.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { drawChart } from "../../book_tasks/static/drawing.js";
import { paragraphs, part, tableOf } from "./parts.js";

const WIDTH = 880; // pixels
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** Drawn afresh, so that a report from a phone or a dark page is like any other. */
function pictureOf(chart, palette) {
  const root = html("div");
  Object.assign(root.style, { position: "fixed", top: 0, left: "-2000px", width: `${WIDTH}px` });
  for (const [name, colour] of Object.entries(palette)) root.style.setProperty(`--gp-${name}`, colour);
  root.style.setProperty("--gp-sans", "Helvetica, Arial, sans-serif");
  document.body.append(root);
  const drawing = drawChart(root, chart);
  const description = root.querySelector(".gp-description").textContent;
  const parts = { panels: root.figure.panels, settings: [], readouts: [], note: "", description };
  const picture = window.gpLive.picture.pictureOf(root, parts);
  drawing.dispose();
  root.remove();
  return html("figure", {}, picture);
}

/** A part of the page, without its controls, and without links that lead nowhere from a file. */
function sectionOf(element, { chart, more }, palette) {
  const copy = element.cloneNode(true);
  copy.querySelector("[data-slot=controls]")?.replaceWith(html("p", {}, `The settings are ${more.words}.`));
  copy.querySelector("[data-slot=chart]")?.replaceWith(chart?.panels.length ? pictureOf(chart, palette) : "");
  for (const each of copy.querySelectorAll(".table-page-only, .gp-download")) each.remove();
  for (const link of copy.querySelectorAll("a")) link.replaceWith(link.textContent);
  for (const fold of copy.querySelectorAll("details")) fold.open = true;
  return copy;
}

export function reportOf(name, { outline, parts }, { palette, styles }) {
  const title = `A model of ${outline.target}`;
  const findings = ["check", "effects"].filter((step) => parts.has(step)).map((step) => parts.get(step).lead);
  const sections = [...part("results").querySelectorAll("[data-step][data-state=done]")].map((element) =>
    sectionOf(element, parts.get(element.dataset.step), palette),
  );
  const colours = Object.entries(palette).map(([role, colour]) => `--${role}: ${colour};`);
  const head = html(
    "head",
    {},
    html("meta", { charset: "utf-8" }),
    html("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
    html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    html("title", {}, title),
    html("style", {}, `html { ${colours.join(" ")} }\n${styles}`),
  );
  const day = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const main = html(
    "main",
    { "data-trusted": part("results").dataset.trusted ?? "" },
    html("h1", {}, title),
    html("p", { class: "table-caption" }, `Made from ${name} on ${day}, with gpcore’s default Gaussian process.`),
    html("ul", {}, ...[...outline.notes, ...findings].map((text) => html("li", {}, text))),
    ...sections,
    html("h2", {}, "The runs"),
    tableOf("The runs", outline.runs),
    html("h2", {}, "The code"),
    ...paragraphs([
      "This repeats the check, the effects and the next runs, wherever gpcore is installed. " +
        "Rounding differs from one computer to another, so the last digits and the choice among similar runs may too.",
    ]),
    html("pre", { tabindex: 0 }, html("code", {}, parts.get("suggest").more)),
  );
  return `<!doctype html>\n${html("html", { lang: "en" }, head, html("body", {}, main)).outerHTML}\n`;
}
