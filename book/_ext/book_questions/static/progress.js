// The progress page.

import { rememberAssignment, startPicker } from "./assignment.js";
import { showReport } from "./report.js";
import { Transfer } from "./transfer.js";
import { countRecords, gatherWork } from "./work_file.js";

/** Only once there is work to keep, since Firefox puts the question to the reader. */
async function askToKeep() {
  if (!countRecords(gatherWork())) return;
  const agreed = await navigator.storage?.persist().catch(() => false);
  document.getElementById("progress-kept").textContent = agreed
    ? "This browser has agreed to keep your work, but a file is safer."
    : "This browser has not promised to keep your work.";
}

export function start() {
  const refresh = () => {
    showReport();
    askToKeep();
  };
  rememberAssignment();
  refresh();
  new Transfer(document.getElementById("progress-transfer"), refresh);
  startPicker(document.getElementById("progress-picker"));
  addEventListener("storage", showReport);
  addEventListener("pageshow", ({ persisted }) => persisted && showReport());
}
