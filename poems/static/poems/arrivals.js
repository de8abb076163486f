// While a poem is being scored, its page asks for itself again. That serves a preview and a proof too.

const FIRST_PAUSE = 1500;
const LONGEST_PAUSE = 8000;

/**
 * Show each later copy of this page to `look`, until scoring has ended or `look` has seen enough.
 * @param {(page: Document) => "news" | "nothing" | "enough"} look
 */
export async function whileScoring(look) {
  let pause = FIRST_PAUSE;
  while (document.querySelector("[data-scoring]")) {
    await new Promise((resume) => setTimeout(resume, pause));
    const page = document.hidden ? null : await fetchPage();
    const seen = page ? look(page) : "nothing";
    if (seen === "enough") return;
    if (page) showState(page);
    pause = seen === "news" ? FIRST_PAUSE : Math.min(LONGEST_PAUSE, pause * 1.1);
  }
}

async function fetchPage() {
  try {
    const response = await fetch(location.href);
    return response.status < 500 ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

/** @param {Document} page */
function showState(page) {
  const [note, later] = [document.querySelector("#remix-state"), page.querySelector("#remix-state")];
  if (!note) return;
  if (note.textContent !== (later?.textContent ?? "")) note.textContent = later?.textContent ?? "";
  note.toggleAttribute("data-scoring", Boolean(later?.hasAttribute("data-scoring")));
}
