// Requests to the admin, which wants its CSRF token with every POST.

/** Between two requests. @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** @param {string} address @param {BodyInit} [body] A GET if there is none. */
export async function askAdmin(address, body) {
  const { CSRF_HEADER_NAME, CSRF_TOKEN } = JSON.parse(document.querySelector("#wagtail-config")?.textContent ?? "{}");
  const response = await fetch(address, {
    method: body === undefined ? "GET" : "POST",
    headers: { [CSRF_HEADER_NAME]: CSRF_TOKEN },
    body,
    signal: AbortSignal.timeout(10000),
  });
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return response.json();
}
