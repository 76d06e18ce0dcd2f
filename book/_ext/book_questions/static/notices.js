// Runs on every page: says when the reader's work is not safe, or may be someone else's.

import { html } from "../../../../gpcore/live/shared/dom.js";
import { isFramed, ownTab } from "../../../../gpcore/live/shared/save.js";
import { holder, isExported, when } from "./reader.js";
import { STORED, readersKeys } from "./records.js";
import { KINDS, countRecords, gatherWork } from "./work_file.js";

const PLACES_TO_WORK = "[data-task], [data-question], [data-answer], .runs-here";
const BLOCKED = "This browser will not store your work here, so it is lost when you leave a page. ";
const APART = "Work done here may be kept apart from the book’s own tab, and Safari discards it. ";
const WEEK = " Safari deletes it after a week away, and a private window forgets it on closing. ";

const notice = (...parts) => html("p", { class: "admonition warning work-notice no-search" }, ...parts);

function placeNotice(link) {
  const isBlocked = !readersKeys();
  if (!isFramed()) return isBlocked && document.querySelector(PLACES_TO_WORK) ? notice(BLOCKED) : undefined;
  const move = isBlocked ? [] : [" To take your work along, ", link("export it"), " here and import it there."];
  return notice("The book is in another page’s frame. ", isBlocked ? BLOCKED : APART, ...ownTab(), ...move);
}

/** For someone who has just sat down, perhaps after another student. */
function arrivalNotice(work, link) {
  const records = KINDS.flatMap((kind) => Object.values(work[kind]));
  if (!records.length) return undefined;
  const latest = Math.max(...records.map((record) => (record.last ?? record).time ?? 0));
  return notice(
    "This browser holds work",
    ...(holder() ? [" by ", html("bdi", {}, holder())] : []),
    latest ? `, last changed on ${when(latest)}.` : ".",
    ...(isExported(work) ? [] : [WEEK, link("Export it"), " to keep it."]),
    " If it is not yours, ",
    link("clear it"),
    " before you start.",
  );
}

const reminder = (work, link) =>
  countRecords(work) && !isExported(work)
    ? notice("You have work that has not been exported.", WEEK, link("Export it"), " to keep it.")
    : undefined;

/** A sandbox without allow-forms withholds the event on which Check, Export and Fit depend. */
function submitInSandbox(click) {
  const { form, type } = click.target.closest("button") ?? {};
  if (!form || type !== "submit" || click.defaultPrevented) return;
  let isSubmitted = false;
  form.addEventListener("submit", () => (isSubmitted = true), { once: true });
  setTimeout(() => isSubmitted || !form.checkValidity() || form.dispatchEvent(new Event("submit", { cancelable: true })));
}

export function start() {
  const href = `${document.currentScript.dataset.progress}#keep-your-work`;
  const link = (text) => html("a", { href }, text);
  const article = document.querySelector("article");
  const isProgressPage = Boolean(document.getElementById("progress-report"));
  const isArrival = !document.referrer.startsWith(new URL(document.documentElement.dataset.content_root, location).href);
  const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const hasPlacesToWork = Boolean(document.querySelector(PLACES_TO_WORK));

  // The top is written once, since a change there would move the text under the reader's hands.
  const work = gatherWork();
  const greeting = isArrival && isFresh ? arrivalNotice(work, link) : undefined;
  greeting?.classList.add("work-arrival");
  article.prepend(...[placeNotice(link), greeting].filter(Boolean));
  let [foot, hadWork] = [undefined, false];
  const remind = (current) => {
    foot?.remove();
    foot = isProgressPage ? undefined : reminder(current, link);
    if (foot) article.append(foot);
    hadWork = countRecords(current) > 0;
  };
  const follow = () => {
    // Cleared elsewhere, while this page still shows the last reader's answers.
    if (hadWork && hasPlacesToWork && !readersKeys()?.length) location.reload();
    else remind(gatherWork());
  };
  remind(work);
  addEventListener(STORED, () => remind(gatherWork()));
  addEventListener("storage", follow);
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
  addEventListener("click", submitInSandbox);
}
