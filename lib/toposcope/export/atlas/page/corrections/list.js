// The reader's corrections, which the browser keeps, and the file that joins them to the run's.

import { h } from "atlas/base/dom.js";
import { load } from "atlas/data/chunks.js";

const COLUMNS = ["name", "doc_id", "start_char", "place_id", "lat", "lon", "note"];
/** Every run of one collection shares the list. */
const STORAGE_KEY = `toposcope corrections ${location.pathname.replace(/(latest|runs\/[^/]+)\/atlas\/[^/]*$/, "")}`;

/** The list, where the browser refuses to keep it.
 * @type {Correction[] | undefined} */
let unsaved;

export const isKept = () => !unsaved;

/** The corrections made in this browser, in any of its tabs, that no run has applied yet.
 * @returns {Correction[]} */
export function pending() {
  try {
    return unsaved ?? JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    unsaved = [];
    return unsaved;
  }
}

/** @param {Correction[]} corrections */
function keep(corrections) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(corrections));
    unsaved = undefined;
  } catch {
    unsaved = corrections;
  }
}

/** @param {Correction} correction */
const scopeOf = ({ key, cells }) =>
  JSON.stringify([key, cells.doc_id ?? "", cells.start_char ?? ""]);

/** @param {Correction} correction */
const meaningOf = (correction) =>
  [
    scopeOf(correction),
    ...["place_id", "lat", "lon"].map((column) => correction.cells[column] ?? ""),
  ].join();

/** @param {Correction} correction */
const without = (correction) => pending().filter((other) => scopeOf(other) !== scopeOf(correction));

/** Add a correction, in place of any for the same name and scope.
 * @param {Correction} correction */
export const add = (correction) => keep([...without(correction), correction]);

/** @param {Correction} correction */
export const remove = (correction) => keep(without(correction));

/** The lines of the run's own file. Those among them leave the browser's list, which would
 * otherwise undo whatever is later changed in the file. */
export async function loadApplied() {
  /** @type {Correction[]} */
  const applied = await load("corrections");
  const meanings = new Set(applied.map(meaningOf));
  const left = pending().filter((correction) => !meanings.has(meaningOf(correction)));
  if (left.length < pending().length) keep(left);
  return applied;
}

/** Whether a line says anything. Those of an unfinished draft do not.
 * @param {Correction} correction */
export const isFilledIn = ({ cells }) => Boolean(cells.place_id || cells.lat);

/** The pending correction that covers a mention, the narrowest first.
 * @type {(key: string, doc: Doc, offset: number) => Correction | undefined} */
export function pendingFor(key, doc, offset) {
  const byScope = new Map(pending().map((correction) => [scopeOf(correction), correction]));
  const scopes = [
    [doc.id, String(offset)],
    [doc.id, ""],
    ["", ""],
  ];
  return scopes.map((scope) => byScope.get(JSON.stringify([key, ...scope]))).find(Boolean);
}

/** Text as a CSV cell that no spreadsheet takes for a formula.
 * @param {string} text */
function csvCell(text) {
  if (/^-?\d+(\.\d+)?$/.test(text)) return text;
  const inert = text.replace(/^(?=[\s\p{C}]*[=+\-@＝＋－＠])/u, "'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Save the run's lines and the reader's as one file. The reader's replace those that they contradict. */
export async function download() {
  const applied = await loadApplied();
  const replaced = new Set(pending().map(scopeOf));
  const lines = [...applied.filter((line) => !replaced.has(scopeOf(line))), ...pending()];
  const header = [...new Set([...COLUMNS, ...lines.flatMap(({ cells }) => Object.keys(cells))])];
  const table = [header, ...lines.map(({ cells }) => header.map((column) => cells[column] ?? ""))];
  const text = table.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...text], { type: "text/csv" }));
  h("a", { href, download: "corrections.csv" }).click();
}
