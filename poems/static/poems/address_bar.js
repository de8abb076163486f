// Keeps the address and the remix in step, so that a link and the Back button both work.

import { readAddress, writeAddress } from "./address.js";
import { find } from "./elements.js";

// Browsers limit how often a page may rewrite its address, and a slider moves faster than that.
const SLIDER_PAUSE = 250;

/**
 * @param {import("./remix.js").Remix} remix
 * @param {boolean} elsewhere Whether this is an embedded or downloaded page, which opens in Remix Mode.
 */
export function followAddress(remix, elsewhere) {
  const notice = find("#link-notice");
  let reading = false;
  let timer = 0;

  function read() {
    // Another fragment, such as the skip link's, says nothing about the remix.
    if (location.hash && !location.hash.startsWith("#remix")) return;
    const { active, choices, temperature, topP, problem } = readAddress(location.hash, remix);
    clearTimeout(timer);
    reading = true;
    Object.assign(remix, { active: active || elsewhere, temperature, topP });
    remix.go(choices, "address");
    reading = false;
    notice.hidden = !problem;
    notice.textContent = problem ?? "";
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
    notice.hidden = true;
    clearTimeout(timer);
    if (remix.cause === "weighting") timer = setTimeout(() => write("replaceState"), SLIDER_PAUSE);
    else write(window.top === window ? "pushState" : "replaceState");
  });
  window.addEventListener("popstate", read);
  read();
}
