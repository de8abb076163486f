// Keeps the address and the remix in step, so that a link and the Back button both work.

import { readAddress, writeAddress } from "./address.js";
import { find } from "./elements.js";
import { rememberReading } from "./returning.js";

// Browsers limit how often a page may rewrite its address, and a slider moves faster than that.
const PAUSE = 250;

/**
 * @param {import("./remix.js").Remix} remix
 * @param {boolean} elsewhere Whether this is an embedded or downloaded page, which opens in Remix Mode.
 */
export function followAddress(remix, elsewhere) {
  const notice = find("#link-notice");
  let reading = false;
  let wasSampled = false;
  let timer = 0;

  function read() {
    // Another fragment, such as the skip link's, gives way to the remix once it has been followed.
    if (location.hash && !location.hash.startsWith("#remix")) {
      if (remix.active) timer = setTimeout(() => write("replaceState"), PAUSE);
      return;
    }
    const { active, choices, problem, ...settings } = readAddress(location.hash, remix);
    clearTimeout(timer);
    reading = true;
    Object.assign(remix, { active: active || elsewhere, ...settings });
    remix.arriveAt(choices);
    reading = wasSampled = false;
    notice.hidden = !problem;
    notice.textContent = problem ? `${problem} ${document.querySelector("[data-held]")?.textContent ?? ""}`.trim() : "";
  }

  /** @param {"pushState" | "replaceState"} how */
  function write(how) {
    const fragment = writeAddress(remix);
    if (fragment === location.hash) return;
    try {
      history[how](null, "", location.href.split("#")[0] + fragment);
    } catch {
      // A sandboxed frame has no address to keep.
    }
  }

  remix.addEventListener("change", () => {
    if (reading) return;
    // What the link chose may just have arrived. Once the reader has acted, the link is done with.
    if (remix.cause === "arrival" && !notice.hidden) return read();
    notice.hidden = true;
    clearTimeout(timer);
    // A run of samples is one step in the browser's history. Undo still takes them one by one.
    const isStep = window.top === window && remix.cause !== "arrival" && !(remix.cause === "sample" && wasSampled);
    if (remix.cause === "weighting") timer = setTimeout(() => write("replaceState"), PAUSE);
    else write(isStep ? "pushState" : "replaceState");
    if (remix.cause !== "weighting") wasSampled = remix.cause === "sample";
  });
  remix.addEventListener("change", () => rememberReading(writeAddress(remix)));
  window.addEventListener("popstate", read);
  // A downloaded page opens on the reading that it was downloaded with.
  const { opensAt } = find(".reading-room").dataset;
  if (opensAt && !location.hash) history.replaceState(null, "", opensAt);
  read();
}
