// Wagtail takes a form as saved two seconds after it loads, and again whenever an autosave returns.
// What was typed before the first, or during the second, would be neither saved nor warned about.

/** What a save writes into the form by itself, and comments, which Wagtail watches apart. */
const BOOKKEEPING = /^(csrfmiddlewaretoken|next)$|^(loaded_revision_|overwrite_revision_|comments-)/;

/** @param {FormData} fields @param {Record<string, string>} updates those that the server set */
function typedIn(fields, updates) {
  const typed = [...fields].filter(([name]) => !BOOKKEEPING.test(name) && !(name in updates));
  return JSON.stringify(typed);
}

/** @param {HTMLFormElement} form */
function keepWatch(form) {
  const markUnsaved = () => (form.dataset.wUnsavedForceValue = "true");
  const unwatched = new AbortController();
  form.addEventListener("input", (event) => event.isTrusted && markUnsaved(), { signal: unwatched.signal });
  form.addEventListener("w-unsaved:watch-edits", () => unwatched.abort());

  let sent = new FormData();
  form.addEventListener("w-autosave:save", (event) => (sent = /** @type {CustomEvent} */ (event).detail.formData));
  // On the document, so that it comes after Wagtail's own listener has cleared the mark.
  document.addEventListener("w-autosave:success", (event) => {
    const updates = /** @type {CustomEvent} */ (event).detail.response.field_updates ?? {};
    if (typedIn(new FormData(form), updates) !== typedIn(sent, updates)) markUnsaved();
  });
}

const form = document.querySelector("form[data-edit-form]");
if (form instanceof HTMLFormElement) keepWatch(form);
