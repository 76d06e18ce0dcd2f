// Marks an answer.

import { readNumber } from "../../../../gpcore/live/shared/numbers.js";

const NAME = /^\s*(?:(?:\p{L}|∂)[^=≈<>!]*[=≈]|about\b)/iu; // as in "D = 32"
const PER_CENT = /\s*(?:％|per ?cent)\s*$/i;
const UNIT = /(?<=[\p{N}%.])\s*([\p{L}°×][\p{L}°/ ]*)\.?\s*$|\s*(%)\s*$/u;
const NEAR = 0.1; // no edition has accepted a number further than this fraction from the answer

const singular = (unit) => unit.trim().toLowerCase().replace(/s$/, "");

/** The number, without a name before it or its unit after it. Throws as `readNumber` does, and for another unit. */
function numberIn(typed, { value, units = [] }) {
  const text = typed.replace(NAME, "").replace(PER_CENT, "%");
  const [whole = "", word, percent] = text.match(UNIT) ?? [];
  const unit = word ?? (units.length ? percent : undefined); // where there is no unit, 61% is 0.61
  const number = readNumber(unit ? text.slice(0, -whole.length) : text, Math.abs(value));
  if (!unit || units.map(singular).includes(singular(unit))) return number;
  const wanted = units.length ? `This answer is in ${units[0]}` : "This answer has no unit";
  throw new RangeError(`${wanted}, so “${unit.trim()}” does not belong. Type the number alone, in digits.`);
}

/** Where a percentage is wanted, 61, 61% and 0.61 all mean the same. Throws as `numberIn` does. */
export function isClose(wanted, typed) {
  const { value, tolerance, percent } = wanted;
  const number = numberIn(typed, wanted);
  const readings = percent && !/%|％|cent/i.test(typed) ? [number, number / 100] : [number];
  return readings.some((each) => Math.abs(each - value) <= tolerance + 1e-9 * Math.abs(value));
}

/**
 * Marks again what was given for an item of the catalogue. It is undefined where the mark that was
 * given at the time must stand: for a choice that has been reworded, a number that can no longer be
 * read, or a near miss, since the prompt may then have asked for less precision.
 */
export function isRight(item, given) {
  if (item.kind === "questions") {
    return item.choices.some(({ key }) => key === given) ? given === item.right : undefined;
  }
  try {
    if (isClose(item, given)) return true;
    return isClose({ ...item, tolerance: NEAR * Math.abs(item.value) }, given) ? undefined : false;
  } catch {
    return /\p{N}/u.test(given) ? undefined : false;
  }
}
