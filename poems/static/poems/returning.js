// A reading outlasts a visit to the poem's other views, and a password form on the way to it.

/** @param {string} path */
const keyOf = (path) => `remixcms-reading ${path}`;

/** @param {string} fragment */
export function rememberReading(fragment) {
  try {
    sessionStorage.setItem(keyOf(location.pathname), fragment);
  } catch {
    // Without storage, the Back button still brings the reading back.
  }
}

document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest(".running-head a[href]");
  try {
    if (link instanceof HTMLAnchorElement) link.hash = sessionStorage.getItem(keyOf(link.pathname)) ?? link.hash;
  } catch {
    // As above.
  }
});

// A browser keeps the fragment of a form's address through the redirect that follows.
for (const form of document.querySelectorAll("form[data-keeps-fragment]")) {
  form.setAttribute("action", form.getAttribute("action") + location.hash);
}
