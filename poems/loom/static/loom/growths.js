// The tokens and prompts of generated text. A finished growth never changes, so each is fetched once, when needed.

import { size } from "./runs.js";

/** @typedef {{text: string, surprisal: number, others: [string, number, boolean][], verdict?: string, guess?: string}} Token */
/** @typedef {{text: string, tokens: number, remembered: number, crowded_out: number, recalled: number, omitted: number}} Prompt */
/**
 * @typedef {object} Growth
 * @property {number} id @property {string} purpose @property {Record<string, string | number>} order
 * @property {string} model @property {string} draft_model @property {Prompt} prompt
 * @property {{tokens: Token[], end: string}[]} shoots
 */

const AT_ONCE = 100;

export class Growths {
  /** Null while it is being fetched. @type {Map<number, Growth | null>} */
  #known = new Map();
  /** @type {number[]} */
  #wanted = [];
  arrivals = 0;

  /** @param {import("./store.js").Store} store @param {() => void} onArrival */
  constructor(store, onArrival) {
    this.store = store;
    this.onArrival = onArrival;
  }

  /** @param {number} [id] */
  get(id) {
    if (id && !this.#known.has(id) && !this.store.isCutOff) {
      this.#known.set(id, null);
      if (this.#wanted.push(id) === 1) queueMicrotask(() => this.#fetch());
    }
    return this.#known.get(id ?? 0) ?? null;
  }

  /** The tokens that start within a run, with their places in it. @param {import("./runs.js").Run} run */
  tokensOf(run) {
    const placed = [];
    let [start, surprisal] = [-(run.offset ?? 0), 0];
    for (const token of this.get(run.growth)?.shoots[run.shoot ?? 0]?.tokens ?? []) {
      // When one character takes several tokens, their surprisals are added.
      surprisal += token.surprisal;
      if (!token.text) continue;
      const end = start + size(token.text);
      if (start >= 0 && start < run.length) placed.push({ ...token, surprisal, start, end: Math.min(end, run.length) });
      [start, surprisal] = [end, 0];
    }
    return placed;
  }

  async #fetch() {
    const wanted = this.#wanted.splice(0);
    while (wanted.length) {
      const ids = wanted.splice(0, AT_ONCE);
      try {
        for (const growth of (await this.store.ask(`growths/?ids=${ids}`)).growths) this.#known.set(growth.id, growth);
        this.arrivals += 1;
        this.onArrival();
      } catch {
        for (const id of ids) this.#known.delete(id);
      }
    }
  }
}

/** @param {{verdict?: string}[]} tokens */
export function acceptance(tokens) {
  const accepted = tokens.filter((token) => token.verdict === "accepted").length;
  return { accepted, guesses: accepted + tokens.filter((token) => token.verdict === "stall").length };
}
