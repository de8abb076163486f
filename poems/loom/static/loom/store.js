// The tab's copy of a loom, and its requests to the server, sent one at a time.

import { merge, placeByText } from "./merging.js";
import { size, spliced } from "./runs.js";
import { Tree, nodeOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {{id: number, purpose: string, node: number, model: string, isWorking: boolean, status: string, texts: string[]}} Progress */
/** @typedef {{id: string, splices: import("./merging.js").Cut[]}} Typing One save of one tab's typing in a node. */
/** @typedef {{version: number, nodes: (Partial<TreeNode> & {key: number})[], gone: number[], typing: Record<number, Typing[]>, growths: Progress[], undo: string, redo: string}} News */
/** @typedef {{error?: string, news?: News, focus?: number, address?: string, growth?: number, isConflict?: boolean}} Reply */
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
export const SHUT_OUT = "This loom is no longer shared with you, or it has been deleted.";
const CHANGED = "This node changed while you were typing in it.";

export class Store {
  tree = new Tree();
  version = 0;
  /** @type {Progress[]} */
  growths = [];
  undo = "";
  redo = "";
  isCutOff = false;
  /** The server answers, but not for this loom. */
  isShutOut = false;
  onChange = () => {};
  /** Called before a node's text is changed from elsewhere, with where its offsets go. @type {(key: number, place: (offset: number) => number) => void} */
  onShift = () => {};
  /** Called with typing that conflicts with a newer version. @type {(draft: Draft, why: string) => void} */
  onRefused = () => {};

  /** The nodes as the server last sent them. @type {Map<number, TreeNode>} */
  #saved = new Map();
  /** @type {Map<number, Draft>} */
  #drafts = new Map();
  /** Sent, and kept until the server answers. @type {Map<number, Draft>} */
  #sent = new Map();
  /** Names what was sent, so that the server saves it once however often it comes. */
  #sentId = "";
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
    return reply ?? { error: this.isShutOut ? SHUT_OUT : `${OUT_OF_REACH} Try again.` };
  }

  /** @param {string} path @param {RequestInit} options */
  async ask(path, options = {}) {
    const response = await fetch(this.address + path, { cache: "no-store", redirect: "error", signal: AbortSignal.timeout(30000), ...options });
    this.isShutOut = response.status === 404;
    return { ...(await response.json()), isConflict: response.status === 409 };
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
      if (!this.#sent.size) [this.#sent, this.#drafts, this.#sentId] = [this.#drafts, new Map(), Math.random().toString(36).slice(2)];
      const edits = [...this.#sent].map(([node, { was, splices }]) => ({ node, was, splices }));
      const { error, news, isConflict } = await this.#post("edit", { edits, id: this.#sentId });
      if (error && !news) throw new Error(error); // The server could not look at it, so it is sent again.
      const sent = this.#sent;
      this.#sent = new Map();
      for (const [key, draft] of sent) {
        const later = this.#drafts.get(key);
        const whole = { ...draft, splices: [...draft.splices, ...(later?.splices ?? [])], now: (later ?? draft).now };
        // The answer to an earlier try may have been lost, and the server have forgotten its name since.
        const hasLanded = !news?.typing[key] && news?.nodes.find((node) => node.key === key)?.text === draft.now.text;
        if (!error || (isConflict && hasLanded)) this.#saved.set(key, { ...this.tree.get(key), text: draft.now.text, runs: draft.now.runs });
        else if (isConflict && news?.version !== this.version) this.#drafts.set(key, whole);
        else this.#refuse(key, whole, error);
      }
      if (news) this.#absorb(news);
    }
  }

  /** @param {number} key @param {Draft} draft @param {string} why */
  #refuse(key, draft, why) {
    this.#drafts.delete(key);
    this.#show(key, this.#saved.get(key));
    this.onRefused(draft, why);
  }

  /** @param {number} key @param {TreeNode | undefined} node @param {(offset: number) => number} [place] */
  #show(key, node, place) {
    const before = this.tree.nodes.get(key)?.text;
    if (before !== undefined && before !== node?.text) this.onShift(key, place ?? ((offset) => placeByText(before, node?.text ?? "", offset)));
    this.tree.set(key, node);
  }

  /** @param {News} news */
  #absorb({ version, nodes, gone, typing, growths, undo, redo }) {
    Object.assign(this, { version, growths, undo, redo });
    for (const record of nodes) this.#take(record.key, nodeOf(record), typing[record.key]);
    for (const key of gone) this.#take(key, undefined);
    this.onChange();
  }

  /** @param {number} key @param {TreeNode | undefined} node @param {Typing[]} [typing] All that was typed in it since the last news. */
  #take(key, node, typing) {
    const [known, draft] = [this.#saved.get(key), this.#drafts.get(key)];
    if (node) this.#saved.set(key, node);
    else this.#saved.delete(key);
    const theirs = known && (node?.text === known.text ? [] : cutsIn(typing, this.#sentId, known, node));
    const merged = known && theirs && (draft || theirs.length) ? merge(size(known.text), theirs, draft?.splices ?? [], draft?.now ?? known) : null;
    if (!draft) this.#show(key, node, merged?.place);
    else if (!node || !merged) this.#refuse(key, draft, CHANGED);
    else {
      const now = merged.splices.reduce(spliced, { text: node.text, runs: node.runs });
      this.#drafts.set(key, { ...draft, was: node.text, splices: merged.splices, now });
      this.#show(key, { ...node, ...now }, merged.place);
    }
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

/**
 * What others have typed since this tab's own last save, if that explains the node's new text.
 * @param {Typing[] | undefined} typing @param {string} own @param {TreeNode} known @param {TreeNode | undefined} node
 */
function cutsIn(typing, own, known, node) {
  const cuts = typing?.slice(typing.findIndex((each) => each.id === own) + 1).flatMap((each) => each.splices);
  const length = cuts?.reduce((sum, [start, end, count]) => sum + count - (end - start), size(known.text));
  return node && length === size(node.text) ? cuts : undefined;
}
