// A figure on a page with no kernel, where the address carries its state.

import { Address } from "./address.js";
import { copyText } from "./dom.js";
import { Figure } from "./figure.js";
import { openLecture } from "./lecture.js";
import { same } from "./state.js";

/** Scrolls to a figure, and again when all that can move it has loaded. */
function openAt(root) {
  const scroll = () => root.closest("dialog") || root.scrollIntoView({ block: "start", behavior: "instant" });
  scroll();
  addEventListener("load", () => document.fonts.ready.then(scroll));
}

/** The state that an address holds, or nothing if it is damaged. */
function stateIn(address, config) {
  try {
    return address.read(config);
  } catch {
    return undefined;
  }
}

/** Offers the state that the module's `inPlayground` gives, on a page that knows where the playground is. */
function linkPlayground(figure, { inPlayground }) {
  const page = inPlayground && document.querySelector('a[href$="playground.html"]');
  if (!page) return;
  const state = () => JSON.stringify(inPlayground(figure.state, figure));
  figure.menu.addLink("Open in the playground", () => `${page.href}#${new URLSearchParams({ Playground: state() })}`);
}

/** Keeps the lecture view open exactly while the address asks for it. */
function offerLecture(root, address) {
  const { menu } = root.figure;
  let dialog;
  function open(keepState) {
    // How far down the screen the figure was, if the reader came from the page and not by a link.
    const top = history.state?.figureTop;
    const scrollBack = () => {
      if (top === undefined) root.scrollIntoView({ block: "start", behavior: "instant" });
      else scrollBy({ top: root.getBoundingClientRect().top - top, behavior: "instant" });
    };
    const onClose = () => {
      dialog = undefined;
      menu.button.focus({ preventScroll: true });
      scrollBack();
      if (!address.isLecture) return;
      if (history.state?.figureTop === undefined) return address.writeLecture({ lecture: null, question: null });
      // Going back brings the browser's own idea of the place, which a reload may have outdated.
      addEventListener("popstate", () => requestAnimationFrame(scrollBack), { once: true });
      history.back();
    };
    const onQuestion = (question) => address.writeLecture({ question });
    dialog = openLecture(root, { first: address.question, keepState, onQuestion, onClose });
  }
  const present = () => {
    address.enterLecture({ figureTop: root.getBoundingClientRect().top });
    open(false);
  };
  menu.add("Lecture view", present).classList.add("gp-present");
  addEventListener("popstate", () => (address.isLecture ? dialog || open(false) : dialog?.close()));
  if (address.isLecture) open(address.hasState);
}

export function mountOnPage(root, module, config) {
  const address = new Address(root, config.isPrivate);
  const state = stateIn(address, config);
  const save = () => address.write(same(figure.state, config.start) ? undefined : figure.state);
  // A reader at the top of one of the book's pages has no place on it to lose: see site.js.
  const drawLater = "atTop" in document.documentElement.dataset;
  const figure = new Figure(root, module.default, config, { module, state, onEdit: save, drawLater });
  figure.menu.add("Copy link", async () => {
    figure.report((await copyText(address.link(figure.state))) ? "Link copied." : "The link is in the address bar.");
  });
  offerLecture(root, address);
  linkPlayground(figure, module);
  if (!state) figure.say("The link was cut short or altered, so this is the figure’s starting state.");

  // After Back or a reload, the browser returns to where the reader was.
  const followed = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if ((address.isFirst || address.isLecture) && followed && (!location.hash || address.hasFragment)) openAt(root);
  // Other figures have yet to read the address. And Back within the page brings an old one.
  addEventListener("pageshow", save);
  addEventListener("popstate", () => {
    // A link that differs only after the # does not load the page again.
    const linked = address.hasFragment ? stateIn(new Address(root, true), config) : figure.state;
    if (!linked) figure.say("The link was cut short or altered, so the figure is as you left it.");
    else if (linked !== figure.state) figure.set(linked);
    save();
  });
}
