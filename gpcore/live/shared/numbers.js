// Reads a number as people type it.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([,. ])\d{3}(\1\d{3})*(?=$|e|(?!\1)[.,]\d+($|e))/;
const NOT_A_NUMBER = "That is not a number. Type one such as 0.25, 25%, 2.5e-1 or 1/4.";

/** A mark that may be a decimal point or may group thousands. The message asks which. */
export class AmbiguousNumber extends RangeError {}

function ambiguity(text, mark) {
  // A fourth decimal, or fewer than three, cannot be a group.
  const decimal = text.replace(/[.,](\d{3})/, (_, digits) => `.${digits.endsWith("0") ? digits.replace(/0{1,2}$/, "") : `${digits}0`}`);
  return new AmbiguousNumber(`Do you mean ${decimal} or ${text.replace(mark, "")}? Type it that way.`);
}

function readDecimal(text, size) {
  let plain = text;
  const [whole, separator] = text.match(GROUPED) ?? [];
  const isLone = whole?.split(separator).length === 2 && !/[.,]/.test(text.slice(whole.length));
  // The book itself writes 1.234 with a decimal point, which is in doubt only where 1234 is nearer in size.
  const isInDoubt = separator === "," || (separator === "." && size > Math.sqrt(1000) * Math.abs(text));
  if (isLone && isInDoubt) throw ambiguity(text, separator);
  if (whole && !(isLone && separator === ".")) plain = text.replaceAll(separator, "");
  plain = plain.replace(",", ".");
  if (!DECIMAL.test(plain)) throw new RangeError(NOT_A_NUMBER);
  return Number(plain);
}

/**
 * Throws a RangeError, with a message for the reader, unless the text is one clear number.
 * `size` is roughly how large a number is expected, if that is known.
 */
export function readNumber(typed, size = 0) {
  const text = typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&")
    .replace(/[¼-¾⅐-⅞]/g, " $&") // or 1½ would become 11/2
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−‐-—]/g, "-")
    .replace(/^\s*[=≈~]/, "")
    .trim()
    .replace(/^([+-]) +/, "$1")
    .replace(/^([+-]?)10\^/, "$11e")
    .replace(/ *[×x*·] *10\^/, "e");
  const parts = text.replace(/ *%$/, "").split(/ *[/⁄] */);
  const [above, below = 1] = parts.map((part) => readDecimal(part, size));
  const number = above / below / (text.endsWith("%") ? 100 : 1);
  if (parts.length > 2 || !Number.isFinite(number)) throw new RangeError(NOT_A_NUMBER);
  return number;
}

/** As `readNumber`, but NaN in place of an error. */
export function typedNumber(typed) {
  try {
    return readNumber(typed);
  } catch {
    return NaN;
  }
}
