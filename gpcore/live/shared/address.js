// A figure's part of the page's address: ?Name={"trait":value}. It is there exactly when the
// figure is not at its start, so that links, Back and reload all find the figure as it was left.
// A figure that can hold the reader's own data writes #Name={...} instead, which no server is sent.
// While a figure is in the lecture view, the address also holds ?lecture=Name, and the label of
// the question that is being put as &question=label.

import { constrain } from "./state.js";

const LONGEST_STATE = 20000;
const PAUSE = 150; // milliseconds between changes of address, whose rate browsers limit

const waiting = new Map(); // the change that each address will make when its pause ends

const parameters = () => new URLSearchParams(location.search);
const fragment = () => [...new URLSearchParams(location.hash.slice(1))];

/** Whether a parameter is a figure's, even if it is cut short within the name. */
const names = ([name, text], key) => name === key || (name && !text && key.startsWith(name));

/** The name of each figure on the page. A second figure of the same kind is Name-2. */
function figureKeys() {
  const roots = [...document.querySelectorAll(".gp-figure[data-figure]")];
  return new Map(
    roots.map((root, i) => {
      const name = root.dataset.figure;
      const earlier = roots.slice(0, i).filter((other) => other.dataset.figure === name).length;
      return [root, earlier ? `${name}-${earlier + 1}` : name];
    }),
  );
}

function unlessSandboxed(change) {
  try {
    change();
  } catch {
    // A page in a sandbox, such as a notebook's preview, may not change its address.
  }
}

export class Address {
  #key;
  #found;
  #timer;
  #isPrivate;

  constructor(root, isPrivate) {
    const keys = figureKeys();
    const given = [...(isPrivate ? fragment() : []), ...parameters()];
    [this.#key, this.#isPrivate] = [keys.get(root), isPrivate];
    this.#found = given.find((parameter) => names(parameter, this.#key));
    const first = given.find((parameter) => [...keys.values()].some((key) => names(parameter, key)));
    /** Whether the address names this figure before any other. */
    this.isFirst = Boolean(first) && first === this.#found;
  }

  /** Whether the address asks for this figure in the lecture view. */
  get isLecture() {
    return parameters().get("lecture") === this.#key;
  }

  get question() {
    return parameters().get("question");
  }

  /** Whether the page was opened with a state for this figure. */
  get hasState() {
    return Boolean(this.#found);
  }

  /** Whether the part after # is this figure's, and so names no section. */
  get hasFragment() {
    return this.#isPrivate && fragment().some((parameter) => names(parameter, this.#key));
  }

  /** The state in the address, held to its limits. Throws if any of it is cut short or malformed. */
  read({ specs, start }) {
    if (!this.#found) return start;
    const [, text] = this.#found;
    if (text.length > LONGEST_STATE || !text.startsWith("{")) throw new SyntaxError("Not a state.");
    const values = { ...start, ...JSON.parse(text) };
    return Object.fromEntries(specs.map((spec) => [spec.name, constrain(spec, values[spec.name])]));
  }

  /** Puts the state in the address, or with no state takes the figure out of it. */
  write(state) {
    waiting.set(this, () => this.#replace(this.#url(state)));
    if (!this.#timer) this.#flush();
  }

  /** Gives the lecture view an entry of its own in the history, so that Back leaves it. The entry keeps `state`. */
  enterLecture(state) {
    const url = new URL(location.href);
    url.searchParams.set("lecture", this.#key);
    unlessSandboxed(() => history.pushState(state, "", url));
  }

  /** Sets the parameters of the lecture view, and takes out those that have no value. */
  writeLecture(values) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(values)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    this.#replace(url);
  }

  /** Makes the address a link that opens at this figure, and returns it. */
  link(state) {
    waiting.forEach((change) => change()); // the link holds the other figures too
    waiting.clear();
    const url = this.#url(undefined);
    const own = [this.#key, JSON.stringify(state)];
    if (!this.#isPrivate) url.search = new URLSearchParams([own, ...url.searchParams]);
    url.hash = this.#isPrivate ? new URLSearchParams([own]) : "";
    this.#replace(url);
    return url.href;
  }

  #url(state) {
    const url = new URL(location.href);
    if (this.#found && this.#found[0] !== this.#key) url.searchParams.delete(this.#found[0]);
    if (state && !this.#isPrivate) url.searchParams.set(this.#key, JSON.stringify(state));
    else if (url.searchParams.has(this.#key)) url.searchParams.delete(this.#key);
    if (state && this.#isPrivate) url.hash = new URLSearchParams({ [this.#key]: JSON.stringify(state) });
    else if (this.hasFragment) url.hash = "";
    return url;
  }

  #flush() {
    const change = waiting.get(this);
    waiting.delete(this);
    this.#timer = change && setTimeout(() => this.#flush(), PAUSE);
    change?.();
  }

  #replace(url) {
    if (url.href !== location.href) unlessSandboxed(() => history.replaceState(history.state, "", url));
  }
}
