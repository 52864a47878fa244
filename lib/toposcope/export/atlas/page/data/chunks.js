// The data comes in chunks, which are inside the page or in a folder beside it.

import { h } from "atlas/base/dom.js";
import { stepOf } from "atlas/base/format.js";

/** @type {Map<string, Promise<unknown>>} */
const loaded = new Map();

/**
 * A chunk, made ready by `prepare` the first time that it is asked for.
 * @template Raw, [Ready=Raw]
 * @param {string} name
 * @param {(content: Raw) => Ready} [prepare]
 * @returns {Promise<Ready>}
 */
export function load(name, prepare) {
  if (!loaded.has(name)) {
    const chunk = arrival(name).then(unpack).then(prepare);
    chunk.catch(() => loaded.delete(name));
    loaded.set(name, chunk);
  }
  return /** @type {Promise<Ready>} */ (loaded.get(name));
}

/** @param {string} name */
async function arrival(name) {
  // The folder is named after the run, so a page left open overnight never mixes two runs.
  const src = `${OPTIONS.folder}/${name}.js`;
  if (!CHUNKS.has(name)) {
    await new Promise((done) => {
      if (OPTIONS.folder) document.head.append(h("script", { src, onload: done, onerror: done }));
      else if (document.readyState === "loading") addEventListener("DOMContentLoaded", done);
      else done(null);
    });
  }
  const packed = CHUNKS.get(name);
  if (packed) return packed;
  if (!OPTIONS.folder) throw new Error("The file is cut short. Copy or export it again.");
  throw new Error(
    `${src} is missing. If a newer run was published, reload the page. ` +
      "If the page was moved, move its folder with it.",
  );
}

/** @param {string} packed */
function unpack(packed) {
  const bytes = new Blob([Uint8Array.fromBase64(packed)]).stream();
  return new Response(bytes.pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * A table's columns as one object for each row.
 * @template Row
 * @param {Columns<Row>} table
 * @returns {(Row & {index: number})[]}
 */
export function records(table) {
  const columns = /** @type {[string, unknown[]][]} */ (Object.entries(table));
  return columns[0][1].map((_, index) => {
    /** @type {Record<string, unknown>} */
    const record = { index };
    for (const [name, values] of columns) record[name] = values[index];
    return /** @type {Row & {index: number}} */ (record);
  });
}

/**
 * The rows of one place, document or word, from the chunk that `firsts` says they are in.
 * @template Row
 * @param {string} kind
 * @param {number[]} firsts
 * @param {keyof Row} column
 * @param {number} owner
 * @returns {Promise<Row[]>}
 */
export async function loadRows(kind, firsts, column, owner) {
  const name = `${kind}-${stepOf(owner, firsts) - 1}`;
  const chunk = await load(name, (/** @type {Columns<Row>} */ table) => records(table));
  return chunk.filter((row) => row[column] === owner);
}

/**
 * A function that works out its answer once, unless it fails.
 * @template Answer
 * @param {() => Promise<Answer>} make
 */
export function once(make) {
  /** @type {Promise<Answer> | undefined} */
  let answer;
  return () => {
    answer ??= make().catch((error) => {
      answer = undefined;
      throw error;
    });
    return answer;
  };
}
