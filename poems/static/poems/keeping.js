// Save and Print.

import { writeChoices } from "./address.js";
import { element, find, onClick } from "./elements.js";

/** @param {import("./remix.js").Remix} remix */
export function offerKeeping(remix) {
  onClick("#print", () => window.print());
  if (!document.querySelector("#save")) return;

  const result = find("#saved");
  /** Each reading is saved once, however often the button is pressed. @type {Map<string, Promise<string>>} */
  const saves = new Map();
  remix.addEventListener("change", () => result.replaceChildren());
  onClick("#save", async () => {
    const choices = writeChoices(remix.choices);
    const saving = saves.get(choices) ?? save(remix.table, choices);
    saves.set(choices, saving);
    result.textContent = "Saving…";
    try {
      const address = new URL(await saving, location.href).href;
      if (choices === writeChoices(remix.choices)) result.replaceChildren("Saved at ", element("a", { href: address }, address));
    } catch (error) {
      saves.delete(choices);
      result.textContent = error instanceof Refusal ? error.message : "The remix could not be saved. Try again in a moment.";
    }
  });
}

class Refusal extends Error {}

/** @param {string} table @param {string} choices @returns {Promise<string>} */
async function save(table, choices) {
  const { csrf_token: token } = await (await fetch("save/")).json();
  const body = new URLSearchParams({ table, choices, csrfmiddlewaretoken: token });
  const reply = await (await fetch("save/", { method: "POST", body })).json();
  if (reply.error) throw new Refusal(reply.error);
  return reply.url;
}
