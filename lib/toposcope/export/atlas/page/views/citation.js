// Where a passage is in its document, and how to cite it.

import { number, printable } from "atlas/base/format.js";
import { addressOf } from "atlas/base/state.js";
import { shareOfBook } from "atlas/data/documents.js";

/** The chapter and the page where they are known, and always the share of the document.
 * @type {(doc: Doc, passage: Passage, mark?: Mark) => string[]} */
export function positionOf(doc, passage, mark) {
  const page = (mark ?? passage.marks[0])?.page;
  const share = `${shareOfBook(doc, (mark ?? passage).start_char)} of the way through`;
  return [
    passage.chapter?.replace(/\.$/, ""),
    page && `p. ${page}`,
    doc.passages > 1 && share,
  ].flatMap((part) => (part ? printable(part) : []));
}

/** A link that holds after later runs, as long as the document's text does.
 * @type {(doc: Doc, passage: Passage, mark?: Mark) => string} */
export const linkTo = (doc, passage, mark) =>
  addressOf({ tab: "books", book: doc.id, read: doc.id, at: (mark ?? passage).start_char });

/** A link to a file would be of no use to the citation's readers.
 * @type {(doc: Doc, passage: Passage, mark?: Mark) => string} */
export function citationOf(doc, passage, mark) {
  const work = [doc.byline, doc.date ? `${doc.title} (${doc.date})` : doc.title];
  const parts = [...work, ...positionOf(doc, passage, mark)].filter(Boolean);
  const characters = `characters ${number(passage.start_char)} to ${number(passage.end_char)}`;
  const address = location.protocol === "file:" ? "" : ` ${linkTo(doc, passage, mark)}`;
  return `${parts.join(", ")} (${printable(doc.id)}, ${characters}).${address}`;
}
