// The variorum works as a plain form. This applies a filter at once, and leaves the focus on it.

import { find, onClick } from "./elements.js";

find("#print").hidden = false;
onClick("#print", () => window.print());

const form = document.querySelector("#filters");
let asking = new AbortController();

/** @param {HTMLFormElement} filters */
async function refresh(filters) {
  asking.abort();
  asking = new AbortController();
  const query = new URLSearchParams([...new FormData(filters)].map(([name, value]) => [name, String(value)]));
  const reply = await fetch(`?${query}`, { signal: asking.signal });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#filtered");
  if (!fresh) throw new Error("The reply is no variorum");
  find("#filtered").replaceWith(fresh);
  history.replaceState(null, "", `?${query}`);
  find("#filter-state").textContent = `Entries in the apparatus: ${fresh.querySelectorAll(".entries > li").length}.`;
}

if (form instanceof HTMLFormElement) {
  find("#apply").hidden = true;
  form.addEventListener("change", () =>
    refresh(form).catch((error) => {
      if (error.name !== "AbortError") form.submit();
    }),
  );
}
