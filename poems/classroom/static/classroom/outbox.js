// Answers that the site has not confirmed yet. They are kept in the browser until it has.

export class Outbox {
  #key;
  /** @type {Record<string, string>} */
  answers = {};

  /** @param {string} key Names the exercise and the student. */
  constructor(key) {
    this.#key = key;
    try {
      this.answers = JSON.parse(localStorage.getItem(key) ?? "{}");
    } catch {
      // A browser may allow no storage. The answers then last as long as the page.
    }
  }

  get isEmpty() {
    return Object.keys(this.answers).length === 0;
  }

  /** @param {string} name @param {string} text */
  put(name, text) {
    this.answers[name] = text;
    this.#keep();
  }

  /** Forget those that have not changed again since they were sent. @param {Record<string, string>} sent */
  confirm(sent) {
    for (const [name, text] of Object.entries(sent)) {
      if (this.answers[name] === text) delete this.answers[name];
    }
    this.#keep();
  }

  clear() {
    this.confirm({ ...this.answers });
  }

  #keep() {
    try {
      if (this.isEmpty) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify(this.answers));
    } catch {
      // As above.
    }
  }
}
