// A figure as a widget: its state and the Python traits follow each other.

import { html } from "./dom.js";
import { Figure } from "./figure.js";
import { same } from "./state.js";

export const widget = (module) => ({
  render({ model, el }) {
    const config = model.get("_config");
    const names = config.specs.map((spec) => spec.name);
    const traits = () => Object.fromEntries(names.map((name) => [name, model.get(name)]));
    // The attribute keeps JupyterLab from taking the arrow keys and Delete for its own commands.
    const root = el.appendChild(html("div", { "data-lm-suppress-shortcuts": true }));

    let sending = false;
    function send() {
      const changed = names.filter((name) => !same(model.get(name), figure.state[name]));
      sending = true;
      for (const name of changed) model.set(name, figure.state[name]);
      sending = false;
      if (changed.length) model.save_changes();
    }
    const figure = new Figure(root, module.default, config, { module, state: traits(), onChange: send });
    send(); // the figure may have adjusted its state
    for (const name of names) model.on(`change:${name}`, () => sending || figure.set(traits()));
    return () => figure.dispose();
  },
});
