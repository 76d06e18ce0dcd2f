// Corrects a word to the nearest one that the book uses.
window.bookSpelling = (() => {
  const SHORTEST = 4; // any shorter word is one slip from many others
  const mostSlips = ({ length }) => (length < 6 ? 1 : length < 11 ? 2 : 3);

  /** Letters added, dropped, changed or swapped: the restricted Damerau–Levenshtein distance. */
  function slips(a, b) {
    const rows = [[...Array(b.length + 1).keys()]];
    for (let i = 1; i <= a.length; i++) {
      const [above, row] = [rows[i - 1], (rows[i] = [i])];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] !== b[j - 1]));
        if (a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] && i > 1 && j > 1) {
          row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
        }
      }
    }
    return rows[a.length][b.length];
  }

  /** Of the words that are fewest slips away, the first. A word's first letter is seldom wrong. */
  function nearest(typed, words) {
    if (typed.length < SHORTEST) return undefined;
    const word = typed.toLowerCase();
    let [best, limit] = [undefined, mostSlips(word) + 1];
    for (const candidate of words) {
      if (Math.abs(candidate.length - word.length) >= limit) continue;
      const other = candidate.toLowerCase();
      const distance = slips(word, other) + (word[0] === other[0] ? 0 : 0.5);
      if (distance < limit) [best, limit] = [candidate, distance];
    }
    return best;
  }

  /** A text's words, the commonest first. */
  function vocabulary(text) {
    const counts = new Map();
    for (const word of text.match(/\p{L}+/gu)) counts.set(word, (counts.get(word) ?? 0) + 1);
    return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  }

  return { nearest, vocabulary };
})();
