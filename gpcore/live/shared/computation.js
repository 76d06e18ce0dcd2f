// A figure's slow mathematics: the `compute` that its module exports. During a drag it runs in a
// worker, which leaves the page's own thread only the drawing.

import { same } from "./state.js";

/** An expression that builds a module again, from the functions that bundle.py made of it and its imports. */
function sourceOf(module) {
  const names = new Map();
  const lines = [];
  function add(each) {
    if (names.has(each)) return names.get(each);
    const [make, ...imports] = each[Symbol.for("origin")];
    const call = `(${make})(${imports.map(add)})`;
    names.set(each, `module_${names.size}`);
    lines.push(`const ${names.get(each)} = ${call};`);
    return names.get(each);
  }
  const name = add(module);
  return `(() => {"use strict";\n${lines.join("\n")}\nreturn ${name};})()`;
}

/** The worker's program. Its first message brings the figure's data too. */
function serve({ compute }) {
  let given;
  self.onmessage = ({ data }) => self.postMessage(compute(data.state, (given ??= data.given)));
}

export class Computation {
  #module;
  #given;
  #onResult;
  #program;
  #worker;
  #isReady = false;
  #isBusy = false;
  #asked; // the state that the worker has, unless its answer is no longer wanted
  #waiting; // the newest state since then
  #last = {};

  /** `given` is the second argument of `compute`. `onResult(state)` says that the worker has a result. */
  constructor(module, given, onResult) {
    this.#module = module;
    this.#given = given;
    this.#onResult = onResult;
  }

  /** The result for a state, computed here and now unless it is the latest one. */
  resultFor(state) {
    if (!same(state, this.#last.state)) this.#last = { state, result: this.#module.compute(state, this.#given) };
    return this.#last.result;
  }

  /** Hands a state to the worker, and says whether it took it. The first call only starts it. */
  request(state) {
    if (!this.#program) this.#start(state);
    if (!this.#isReady) return false;
    this.#waiting = state;
    if (!this.#isBusy) this.#send();
    return true;
  }

  get isPending() {
    return Boolean(this.#waiting ?? this.#asked);
  }

  /** Drops the requests that have no result yet. */
  cancel() {
    this.#asked = this.#waiting = undefined;
  }

  dispose() {
    this.#worker?.terminate();
    if (this.#program) URL.revokeObjectURL(this.#program);
  }

  #start(state) {
    const source = `(${serve})(${sourceOf(this.#module)})`;
    this.#program = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    try {
      this.#worker = new Worker(this.#program);
    } catch {
      return; // a host may forbid workers
    }
    this.#worker.onmessage = (event) => this.#receive(event);
    // The page then computes for itself, and so reports any error that is the figure's own.
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#isReady = false;
      const state = this.#waiting ?? this.#asked;
      if (state) this.#onResult(state);
    };
    // A first result takes longest, so the page does not wait for this one.
    this.#worker.postMessage({ state, given: this.#given });
  }

  #send() {
    [this.#asked, this.#waiting, this.#isBusy] = [this.#waiting, undefined, true];
    this.#worker.postMessage({ state: this.#asked });
  }

  #receive(event) {
    const state = this.#asked;
    [this.#asked, this.#isReady, this.#isBusy] = [undefined, true, false];
    if (this.#waiting) this.#send();
    if (!state) return;
    this.#last = { state, result: event.data };
    this.#onResult(state);
  }
}
