// The tab's copy of a loom, and its requests to the server, sent one at a time.

import { spliced } from "./runs.js";
import { Tree, nodeOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {{id: number, purpose: string, node: number, model: string, isWorking: boolean, status: string, texts: string[]}} Progress */
/** @typedef {{version: number, nodes: (Partial<TreeNode> & {key: number})[], gone: number[], growths: Progress[], undo: string, redo: string}} News */
/** @typedef {{error?: string, news?: News, focus?: number, address?: string, growth?: number}} Reply */
/**
 * Typing that is not saved yet.
 * @typedef {object} Draft
 * @property {string} was @property {import("./runs.js").Splice[]} splices
 * @property {import("./runs.js").Written} now @property {number[]} near The node's ancestors, nearest first.
 */

const SAVE_AFTER = 300;
const LOOK_WHILE_GROWING = 200;
const LOOK_OTHERWISE = 2500;
const OUT_OF_REACH = "The server is out of reach, or you have been signed out.";

export class Store {
  tree = new Tree();
  version = 0;
  /** @type {Progress[]} */
  growths = [];
  undo = "";
  redo = "";
  isCutOff = false;
  onChange = () => {};
  /** Called with typing that conflicts with a newer version. @type {(draft: Draft, why: string) => void} */
  onRefused = () => {};

  /** The nodes as the server last sent them. @type {Map<number, TreeNode>} */
  #saved = new Map();
  /** @type {Map<number, Draft>} */
  #drafts = new Map();
  /** Sent, and kept until the server answers. @type {Map<number, Draft>} */
  #sent = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #timer = 0;

  /** @param {string} address @param {News} news */
  constructor(address, news) {
    this.address = address;
    this.#absorb(news);
    this.#lookSoon();
    document.addEventListener("visibilitychange", () => this.#look());
  }

  get isSaved() {
    return !this.#drafts.size && !this.#sent.size;
  }

  /** @param {number} key @param {import("./runs.js").Splice} splice */
  type(key, splice) {
    const node = this.tree.get(key);
    if (!this.#drafts.size) setTimeout(() => this.#inTurn(() => this.#save()), SAVE_AFTER);
    const draft = this.#drafts.get(key) ?? { was: node.text, splices: [], now: node, near: this.tree.ancestry(node.parent).reverse() };
    draft.splices.push(splice);
    draft.now = spliced(node, splice);
    this.#drafts.set(key, draft);
    this.tree.set(key, { ...node, ...draft.now });
  }

  /** Carry out a verb, once all typing is saved. @param {string} verb @param {object} fields @returns {Promise<Reply>} */
  async act(verb, fields = {}) {
    const reply = await this.#inTurn(async () => {
      await this.#save();
      const answer = await this.#post(verb, fields);
      if (answer.news) this.#absorb(answer.news);
      return answer;
    });
    this.#lookSoon();
    return reply ?? { error: `${OUT_OF_REACH} Try again.` };
  }

  /** @param {string} path @param {RequestInit} options */
  async ask(path, options = {}) {
    const response = await fetch(this.address + path, { cache: "no-store", redirect: "error", signal: AbortSignal.timeout(30000), ...options });
    return response.json();
  }

  /** @template T @param {() => Promise<T>} work @returns {Promise<T | null>} Null if the server did not answer. */
  #inTurn(work) {
    const done = this.#queue.then(work).then(
      (result) => ({ result, isCutOff: false }),
      () => ({ result: null, isCutOff: true }),
    );
    this.#queue = done;
    return done.then(({ result, isCutOff }) => {
      this.isCutOff = isCutOff;
      this.onChange();
      return result;
    });
  }

  /** @param {string} verb @param {object} fields @returns {Promise<Reply>} */
  #post(verb, fields) {
    const config = JSON.parse(document.querySelector("#wagtail-config")?.textContent ?? "{}");
    // Signing in again in another tab changes the cookie, but not this page's copy of it.
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? config.CSRF_TOKEN;
    const body = JSON.stringify({ verb, since: this.version, ...fields });
    return this.ask("act/", { method: "POST", headers: { [config.CSRF_HEADER_NAME]: token }, body });
  }

  async #save() {
    while (!this.isSaved) {
      if (!this.#sent.size) [this.#sent, this.#drafts] = [this.#drafts, new Map()];
      const edits = [...this.#sent].map(([node, { was, splices }]) => ({ node, was, splices }));
      const { error, news } = await this.#post("edit", { edits });
      const sent = this.#sent;
      this.#sent = new Map();
      if (error) for (const [key, draft] of sent) this.#refuse(key, this.#drafts.get(key) ?? draft, error);
      if (news) this.#absorb(news);
    }
  }

  /** @param {number} key @param {Draft} draft @param {string} why */
  #refuse(key, draft, why) {
    this.#drafts.delete(key);
    this.tree.set(key, this.#saved.get(key));
    this.onRefused(draft, why);
  }

  /** @param {News} news */
  #absorb({ version, nodes, gone, growths, undo, redo }) {
    Object.assign(this, { version, growths, undo, redo });
    for (const record of nodes) this.#saved.set(record.key, nodeOf(record));
    for (const key of gone) this.#saved.delete(key);
    for (const key of [...nodes.map((record) => record.key), ...gone]) {
      const [node, draft] = [this.#saved.get(key), this.#drafts.get(key)];
      if (draft && node?.text === draft.was) this.tree.set(key, { ...node, text: draft.now.text, runs: draft.now.runs });
      else if (draft) this.#refuse(key, draft, "This node changed while you were typing in it.");
      else this.tree.set(key, node);
    }
    this.onChange();
  }

  async #look() {
    await this.#inTurn(async () => {
      await this.#save();
      if (!document.hidden) this.#absorb(await this.ask(`news/?since=${this.version}`));
    });
    this.#lookSoon();
  }

  #lookSoon() {
    clearTimeout(this.#timer);
    const isGrowing = !this.isCutOff && this.growths.some((growth) => growth.isWorking);
    this.#timer = setTimeout(() => this.#look(), isGrowing ? LOOK_WHILE_GROWING : LOOK_OTHERWISE);
  }
}
