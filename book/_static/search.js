// The search page. It ranks first the section that teaches a term, however the term is spelt.
(() => {
  const { pages, glossary, formulas } = window.bookIndex;
  const { nearest, vocabulary } = window.bookSpelling;
  const empty = { anchor: "", title: "", code: "", japanese: "", passages: [], stressed: [], keywords: [], numbered: [] };
  const places = pages.flatMap(({ places, ...page }) => places.map((place) => ({ ...empty, ...page, ...place })));
  const MOST_RESULTS = 30;
  const KEYWORD_POINTS = 30; // more than any text can earn
  const EXCERPT = { before: 70, after: 150 };
  const JAPANESE = /[\u3040-\u30ff\u3400-\u9fff]/;
  const FORMULA = /([\ue000-\uf8ff])/;
  const RECAP = /^(Summary|Exercises|Further reading)$/;
  const SMALL_WORDS = /^(a|an|the|of|in|is|to|and|what|how|why|do|does)$/i;
  const ENDING = /(?<=\p{L}{4})(is(e[sdr]?|ations?|ing)|ing|ed|ies|y|e?s|e)$/u;
  const NUMBERED = /(?:(\p{L}+)\.? ?)?(\()?(\d+(?:\.\d+)?)\)?\.?/u;
  const NOUNS = {
    chapter: "Chapter", figure: "Figure", exercise: "Exercise", solution: "Exercise", task: "Task",
    equation: "Equation", eqn: "Equation", formula: "Equation",
  };

  /** Without accents, and as long as before, so that positions still hold. */
  const plain = (text) => text.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]);

  /** Matches the words in order, joined or apart, in British or American spelling. */
  function patternFor(words) {
    const joined = words.join("");
    // An abbreviation is a whole word, and keeps its case: MAP is not a map.
    const abbreviation = /^[A-Z]{2,4}$/.test(joined);
    const stems = words.map((word) => {
      if (abbreviation) return word;
      // Japanese writers differ on marking a long vowel: パラメータ, パラメーター.
      if (JAPANESE.test(word)) return word.replace(/(?<=.)ー/g, "");
      const british = word.toLowerCase().replace(/(?<=[iy])z(?=[aei])/g, "s");
      return british.replace(ENDING, (ending) => (ending.startsWith("is") ? "is" : ""));
    });
    const spell = (stem, gap) =>
      [...stem.replace(/our/g, "or")]
        .join(gap)
        .replaceAll(`o${gap}r`, `ou?${gap}r`)
        .replaceAll(`l${gap}l`, `l(?:${gap}l)?`)
        .replaceAll("s", "[sz]");
    const body = (gap) => stems.map((stem) => spell(stem, gap)).join(`\\p{L}{0,5}?[-–_'’., ]{0,2}`);
    const parted = body("[-–_'’. ー]?");
    if (JAPANESE.test(joined)) return new RegExp(parted, "giu");
    // Only a word in one piece may run on, or "nosie" would be found in "no single".
    const source =
      abbreviation || joined.length < 4
        ? `${parted}s?(?![a-z])`
        : `${body("")}[a-z]*|${parted}(?:e[sdr]?|s|ing|y|ies|ations?)?(?![a-z])`;
    return new RegExp(`(?<![A-Za-z])(?:${source})`, abbreviation ? "gu" : "giu");
  }

  const matches = (text, pattern) => [...plain(text).matchAll(pattern)];
  /** The greatest share of any of these texts that one match covers. */
  const cover = (texts, pattern) =>
    Math.max(
      0,
      ...texts.flatMap((text) => matches(text, pattern).map(([m]) => m.length / text.length)),
    );

  /** The glossary's links for a term. "Maximum a posteriori (MAP)" has two names. */
  const taughtAt = (pattern) =>
    glossary.filter(({ names }) => cover(names.split(/ ?[()]/).filter(Boolean), pattern) > 0.85);

  const teaches = ({ page, title }) => /\/\d/.test(page) && !RECAP.test(title);

  function score(place, pattern, teachers) {
    const count = place.passages.reduce((sum, text) => sum + matches(text, pattern).length, 0);
    const inTitle = cover([place.is_entry ? place.title.split(".").at(-1) : place.title], pattern);
    const inCode = cover(place.code.split(" "), pattern) === 1;
    if (cover(place.keywords, pattern) === 1) return KEYWORD_POINTS;
    if (!(count || inTitle || inCode)) return 0;
    const stress = cover(place.stressed, pattern);
    let points = Math.log1p(count) + 0.3 * inCode + 4 * stress;
    if (inTitle) points += place.is_entry ? 3 * inTitle : 2 + 3 * inTitle;
    // Japanese puts the kind last: 加法カーネル is one sort of what カーネル関数 names.
    const [inJapanese] = JAPANESE.test(pattern.source) ? matches(place.japanese, pattern) : [];
    if (inJapanese) points += 8 * cover([place.japanese], pattern) + (inJapanese.index ? 0 : 2);
    const toThisPage = teachers.filter(({ page }) => page === place.page);
    if (toThisPage.length) points += 6;
    if (toThisPage.some(({ anchor }) => anchor === place.anchor)) points += 6;
    if (place.anchor === "bibliography") return points / 10;
    return teaches(place) ? points : points / 2;
  }

  /** A name typed as in the code means its entry. An ordinary word, such as mean, does not. */
  function pointsForName(query, { is_entry, title }, isTerm) {
    if (!(is_entry && `.${title}`.endsWith(`.${query}`))) return 0;
    const depth = title.split(".").length;
    if (/[_.]/.test(query)) return 100 / depth;
    if (depth > 2 && query === query.toLowerCase()) return 0;
    return (isTerm ? 4 : 20) / depth;
  }

  function search(query) {
    const words = plain(query.normalize("NFKC")).match(/[\p{L}\p{N}]+/gu) ?? [];
    if (!words.length) return [];
    const phrase = patternFor(words);
    const teachers = taughtAt(phrase);
    const apart = words.filter((word) => !SMALL_WORDS.test(word)).map((w) => patternFor([w]));
    const isTerm =
      teachers.length || glossary.some(({ names }) => plain(names).startsWith(`${query} `));
    // Where the glossary does not say, a word is most likely explained where it first appears.
    const first = places.find(
      (place) => teaches(place) && place.passages.some((text) => matches(text, phrase).length),
    );
    const spaced = ` ${words.join(" ").toLowerCase()} `;
    const results = places.map((place) => {
      const bonus =
        pointsForName(query, place, isTerm) +
        (place === first && !teachers.length) +
        2 * place.keywords.some((keyword) => spaced.includes(` ${keyword.toLowerCase()} `));
      const points = score(place, phrase, teachers) + bonus;
      if (points || words.length < 2) return { place, pattern: phrase, points };
      const each = apart.map((pattern) => score(place, pattern, []));
      const rarest = Math.min(...each);
      return { place, pattern: apart[each.indexOf(rarest)], points: each.length && rarest / 10 };
    });
    const found = results.filter(({ points }) => points).sort((a, b) => b.points - a.points);
    if (!(JAPANESE.test(query) && found[0]?.place.japanese)) return found;
    // Only the glossary has Japanese. After the best row comes the section that teaches its term.
    const [row, ...others] = found;
    const english = search(row.place.title.split(" (")[0]).filter(({ place }) => !place.japanese);
    return [row, ...english.slice(0, 1), ...others, ...english.slice(1)];
  }

  /** What "Figure 12.2", "eq. (5.2)", "chapter 7" or "5.2" names. Undefined for any other query. */
  function byNumber(query) {
    const typed = query.normalize("NFKC").toLowerCase();
    const [match, word = "", bracket, number] = NUMBERED.exec(typed) ?? [];
    const names = Object.keys(NOUNS);
    const noun = NOUNS[names.find((name) => word && name.startsWith(word)) ?? nearest(word, names)];
    if (!noun && (word || match !== typed)) return undefined;
    const wanted = noun ?? (bracket ? "Equation" : "");
    const found = places.flatMap((place) =>
      place.numbered
        .filter(([name]) => name.startsWith(wanted) && name.endsWith(` ${number}`))
        .map(([title, anchor, index]) => ({
          place: { ...place, title, anchor, passages: [place.passages[index] ?? ""] },
        })),
    );
    // A missing figure must not lead to other numbers, but "0.12" may be in the text.
    return found.length || (noun && match === typed) ? found : undefined;
  }

  /** The query, with each word that is nowhere in the book replaced by the nearest that is. */
  function corrected(query) {
    const texts = places.flatMap((place) => [place.title, place.code, ...place.passages, ...place.keywords]);
    const known = vocabulary(plain(texts.join(" ")));
    return plain(query.normalize("NFKC")).replace(/\p{L}+/gu, (word) => nearest(word, known) ?? word);
  }

  /** The results, and the spelling that gave them. */
  function find(query) {
    const numbered = byNumber(query);
    const results = numbered ?? search(query);
    if (numbered || results.length) return [results, query];
    const spelling = corrected(query);
    return [search(spelling), spelling];
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const typeset = (text) =>
    text
      .split(FORMULA)
      .map((part, i) => (i % 2 ? element("span", { innerHTML: formulas[part] }) : part));

  /** The place's best match in its prose: one that fills a table's cell, or else the first. */
  function bestMatch({ passages }, pattern) {
    const found = passages.flatMap((text) =>
      matches(text, pattern).map(({ 0: term, index }) => [text, index, index + term.length]),
    );
    const fillsCell = ([text, start, end]) => text.split(" · ").includes(text.slice(start, end));
    return found.find(fillsCell) ?? found[0];
  }

  function excerpt(text, start, end) {
    const before = text.slice(0, start).replace(new RegExp(`^.+ (?=.{${EXCERPT.before}})`), "… ");
    const after = text.slice(end).replace(new RegExp(`^(.{${EXCERPT.after}}\\S*) .+`), "$1 …");
    return [...typeset(before), element("mark", {}, text.slice(start, end)), ...typeset(after)];
  }

  const opening = (place) => ["", excerpt(place.passages[0] ?? "", 0, 0)];

  /** The term as the page spells it, and what to show under the link. */
  function quote(place, pattern) {
    const [text, start, end] = bestMatch(place, pattern) ?? [];
    if (text) return [text.slice(start, end), excerpt(text, start, end)];
    const [inTitle] = matches(place.title, pattern);
    const [name] = inTitle ? [] : (matches(place.code, pattern)[0] ?? []);
    if (name) return [name, ["In the code: ", element("code", {}, name)]];
    return opening(place);
  }

  function show({ place, pattern }) {
    const [term, context] = pattern ? quote(place, pattern) : opening(place);
    const marked = place.is_entry || !term ? "" : `?${new URLSearchParams({ find: term })}`;
    const href = `${place.page}.html${marked}#${place.anchor}`;
    return element(
      "li",
      {},
      element("small", {}, ...typeset(place.page_title)),
      element("a", { href }, ...typeset(place.title)),
      element("p", { className: "context" }, ...context),
    );
  }

  const input = document.querySelector(".search-page input");
  const typed = new URLSearchParams(location.search).get("q") ?? "";
  const query = typed.trim().slice(0, input.maxLength);
  input.value = query;
  if (!query) return;
  const [results, spelling] = find(query);
  document.querySelector("ul.search").append(...results.slice(0, MOST_RESULTS).map(show));
  const shown = results.length > MOST_RESULTS ? ` Here are the first ${MOST_RESULTS}.` : "";
  const nothing = `Nothing was found for “${query}”.`;
  const found = spelling === query ? "Found" : `${nothing} “${spelling}” is`;
  document.querySelector(".search-status").textContent = results.length
    ? `${found} in ${results.length} ${results.length > 1 ? "places" : "place"}.${shown}`
    : nothing;
})();
