// The page's few behaviours. Everything else on it works with no script.
(() => {
  const SLICE = 10; // milliseconds of layout in a frame
  const UNREAD = "script, style, math, .gp-figure, .no-search, [hidden]";
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];

  /** Follow the system's theme until the reader chooses the other one. */
  function switchThemes() {
    const button = document.querySelector(".theme-button");
    const system = matchMedia("(prefers-color-scheme: dark)");
    const systemTheme = () => (system.matches ? "dark" : "light");
    const show = () => {
      const dark = root.dataset.theme === "dark";
      button.setAttribute("aria-pressed", dark);
      for (const source of all("source[data-dark]")) {
        source.media = dark ? source.dataset.dark : "not all";
      }
    };
    const choose = (theme) => {
      root.dataset.theme = theme;
      try {
        if (theme === systemTheme()) delete localStorage.gpTheme;
        else localStorage.gpTheme = theme;
      } catch {
        // Storage is blocked, so the choice lasts for this page only.
      }
    };
    let following = root.dataset.theme === systemTheme();
    button.addEventListener("click", () => {
      choose(root.dataset.theme === "dark" ? "light" : "dark");
      following = root.dataset.theme === systemTheme();
    });
    system.addEventListener("change", () => following && choose(systemTheme()));
    new MutationObserver(show).observe(root, { attributeFilter: ["data-theme"] });
    show();
  }

  /** A few blocks or one figure in each frame: all at once, they would block a phone for seconds. */
  async function layOutBlocks() {
    if (!("atTop" in root.dataset)) return;
    const waiting = all("article section > :not(section)");
    let deadline = 0;
    const nextFrame = async () => {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      deadline = performance.now() + SLICE;
    };
    while ("awaitingFonts" in root.dataset) await nextFrame(); // they would have all laid out again
    while (waiting.length) {
      if (performance.now() > deadline) await nextFrame();
      // From where the reader is, who may have scrolled on meanwhile.
      const ahead = waiting.findIndex((block) => block.getBoundingClientRect().bottom > 0);
      const [block] = waiting.splice(ahead, 1);
      block.classList.add("laid-out");
      block.getBoundingClientRect(); // lays it out now, which leaves the frame only its painting
      for (const { figure } of block.querySelectorAll(".gp-undrawn")) {
        for (const prepare of figure.preparations) {
          if (performance.now() > deadline) await nextFrame();
          prepare();
        }
        await nextFrame();
        figure.redraw();
        deadline = 0;
      }
    }
    for (const section of all("article > section > section")) {
      await nextFrame();
      section.classList.add("laid-out");
    }
  }

  /** For a link followed meanwhile. Safari would lose its target as the blocks above it grew. */
  function layOutAtOnce() {
    delete root.dataset.atTop;
    for (const { figure } of all(".gp-undrawn")) figure.redraw();
    document.querySelector(":target")?.scrollIntoView();
  }

  /** Make whatever scrolls sideways a tab stop, so that the arrow keys can scroll it. */
  function focusScrollers() {
    const mark = (entries) => {
      // What a closed fold hides has no width, and asking for more would lay the fold out.
      const scrolling = entries.map(
        ({ target, contentRect }) => contentRect.width && target.scrollWidth > target.clientWidth,
      );
      entries.forEach(({ target }, index) => {
        if (scrolling[index]) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      });
    };
    // Measuring can lay out the page, which must not happen in the observer's own callback.
    const observer = new ResizeObserver((entries) => requestAnimationFrame(() => mark(entries)));
    all("article :is(pre, table, .formula, span.math)").forEach((each) => observer.observe(each));
  }

  /** Mark the section being read in the contents, and close them when one is chosen. */
  function trackSections() {
    const panel = document.querySelector("#contents");
    const links = all('#contents .toctree-l2 > a[href^="#"]');
    const section = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
    const mark = () => {
      const current = links.findLast((link) => section(link)?.getBoundingClientRect().top < 160);
      for (const link of links) link.classList.toggle("reading", link === current);
    };
    addEventListener("scroll", mark, { passive: true });
    panel.addEventListener("click", ({ target }) => target.closest("a") && panel.hidePopover());
    const page = panel.querySelector("li.current");
    const showPage = () => {
      if (!page) return;
      const toItsEnd = page.offsetTop + page.offsetHeight + 48 - panel.clientHeight;
      panel.scrollTop = Math.min(toItsEnd, page.offsetTop - 48);
    };
    showPage();
    // A closed drawer has no layout, and so cannot be scrolled.
    panel.addEventListener("toggle", ({ newState }) => newState === "open" && showPage());
  }

  /** The open drawer hides the page, so the focus must not go there. */
  function keepFocusInDrawer() {
    const panel = document.querySelector("#contents");
    const opener = document.querySelector(".menu-button");
    panel.addEventListener("beforetoggle", ({ newState }) => {
      for (const part of all("body > :not(#contents)")) part.inert = newState === "open";
    });
    panel.addEventListener("toggle", ({ newState }) => {
      if (newState === "open") panel.querySelector(".close-button").focus();
    });
    // On a screen that has turned wide, the drawer is a fixed panel with no way to close it.
    addEventListener("resize", () => {
      if (panel.matches(":popover-open") && !opener.offsetWidth) panel.hidePopover();
    });
  }

  /** Mark the term that a search found, ?find=term#section, and unfold what hides it. */
  function markFound() {
    const address = new URL(location.href);
    const term = address.searchParams.get("find");
    const section = document.getElementById(address.hash.slice(1));
    if (!term || !section) return undefined;
    address.searchParams.delete("find"); // so that Back and reload keep the reader's place
    history.replaceState(history.state, "", address);
    const pattern = new RegExp(
      `(?<![A-Za-z])${term.replace(/[^\p{L}\p{N} ]/gu, ".").replaceAll(" ", "\\s+")}`,
      "g",
    );
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    // A link within a phrase parts its text, so the texts are searched as one.
    const texts = [];
    let whole = "";
    while (walker.nextNode()) {
      const text = walker.currentNode;
      if (text.parentElement.closest(UNREAD)) continue;
      texts.push({ text, start: whole.length });
      whole += text.data;
    }
    const found = [...whole.matchAll(pattern)].map(({ index, 0: { length } }) =>
      texts
        .filter(({ text, start }) => start < index + length && index < start + text.length)
        .map(({ text, start }) => {
          const [from, to] = [index - start, index + length - start];
          return { text, from: Math.max(from, 0), to: Math.min(to, text.length) };
        }),
    );
    const parts =
      found.find(([{ text }]) => text.data === term && text.parentElement.closest("td")) ??
      found.find(([{ text }]) => !text.parentElement.closest("pre")) ??
      found[0];
    const [mark] = (parts ?? []).map(({ text, from, to }) => {
      const range = new Range();
      range.setStart(text, from);
      range.setEnd(text, to);
      const marked = document.createElement("mark");
      range.surroundContents(marked);
      return marked;
    });
    for (const fold of all("details")) fold.open ||= fold.contains(mark ?? null);
    return mark;
  }

  switchThemes();
  trackSections();
  keepFocusInDrawer();
  // The figures are mounted by then.
  const laidOut = new Promise((go) => addEventListener("DOMContentLoaded", go)).then(layOutBlocks);
  addEventListener("hashchange", layOutAtOnce);
  laidOut.then(() => removeEventListener("hashchange", layOutAtOnce));
  addEventListener("load", async () => {
    await laidOut;
    await document.fonts.ready;
    // WebKit can settle that while it delivers resizes, and then reports a new observer as a loop.
    await new Promise(requestAnimationFrame);
    focusScrollers();
    const mark = markFound();
    const { top = 0, bottom = 0 } = mark?.getBoundingClientRect() ?? {};
    const block = top < 0 || bottom > 0.8 * innerHeight ? "center" : "nearest";
    mark?.scrollIntoView({ block });
    root.dataset.ready = "";
  });
})();
