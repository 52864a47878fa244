// The documents, their metadata and their routes.

import { printable } from "atlas/base/format.js";
import { atlas } from "atlas/data/atlas.js";
import { load, loadRows, records } from "atlas/data/chunks.js";
import { project } from "atlas/map/projection.js";

/** The field by which documents are chosen one by one. */
export const ID_FIELD = "doc_id";

/** @type {(field: Field | undefined, doc: Doc) => Value[]} */
export const valuesOf = (field, doc) => [field?.values[doc.index] ?? []].flat();

/** @type {(chunk: {rows: Columns<Doc>, fields: Field[], fieldsLeftOut: string[]}) => Documents} */
function prepare({ rows, fields, fieldsLeftOut }) {
  const author = fields.find((field) => /^(author|creator)s?$/i.test(field.name));
  const dated = fields.filter(({ type }) => type === "date" || type === "year");
  const dates = dated.find(({ name }) => /^(date|year|published)$/i.test(name)) ?? dated[0];
  const all = records(rows);
  for (const doc of all) {
    doc.title = printable(doc.title || doc.id);
    doc.byline = printable(valuesOf(author, doc).join(", "));
    doc.date = valuesOf(dates, doc).join();
  }
  return {
    all,
    byId: new Map(all.map((doc) => [doc.id, doc])),
    fields: [{ name: ID_FIELD, type: "text", values: rows.id }, ...fields],
    dates,
    fieldsLeftOut,
  };
}

export const loadDocuments = () => load("documents", prepare);

/** @type {(doc: Doc) => Promise<Stop[]>} */
export async function loadStops(doc) {
  /** @type {Stop[]} */
  const stops = await loadRows("routes", atlas.firstDocuments, "doc", doc.index);
  return stops.map((stop, at) => ({ ...stop, ...project(stop), number: at + 1 }));
}

/** @type {(doc: Doc, offset: number) => string} */
export const shareOfBook = (doc, offset) => `${Math.floor((100 * offset) / (doc.length || 1))}%`;
