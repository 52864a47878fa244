// The quoted passages, with the mentions in them.

import { atlas } from "atlas/data/atlas.js";
import { load, records } from "atlas/data/chunks.js";

const firsts = records(atlas.text.firsts);

/** @type {(one: Position, other: Position) => boolean} */
const reaches = (one, other) => (one.doc - other.doc || one.start_char - other.start_char) <= 0;

/** The number of the chunk that holds a position, if any does.
 * @param {Position} position */
export const chunkOf = (position) => firsts.findLastIndex((first) => reaches(first, position));

/** @type {(chunk: number) => Promise<Passage[]>} */
export async function loadChunk(chunk) {
  /** @param {{passages: Columns<Passage>, marks: Columns<Mark>}} content */
  const prepare = (content) => {
    const [passages, marks] = [records(content.passages), records(content.marks)];
    for (const passage of passages) {
      passage.chunk = chunk;
      passage.marks = marks.splice(0, passage.marked);
      for (const mark of passage.marks) {
        mark.from = unitsBefore(passage, mark.start_char);
        mark.to = unitsBefore(passage, mark.end_char);
      }
    }
    return passages;
  };
  return firsts[chunk] ? load(`text-${chunk}`, prepare) : [];
}

/** Where an offset of the document is in a passage's text, in which an emoji takes two units.
 * @type {(passage: Passage, offset: number) => number} */
export function unitsBefore({ text, start_char, end_char }, offset) {
  const points = Math.max(offset - start_char, 0);
  if (text.length === end_char - start_char) return points;
  return [...text].slice(0, points).join("").length;
}

/** The passage at a position, or else the document's nearest that is quoted.
 * @type {(position: Position) => Promise<Passage | undefined>} */
export async function passageNear(position) {
  const chunk = chunkOf(position);
  const passages = await loadChunk(chunk);
  const before = passages.findLast((passage) => reaches(passage, position));
  if (before?.doc === position.doc) return before;
  const after = before ? await passageAfter(before, 1) : (await loadChunk(chunk + 1))[0];
  return after?.doc === position.doc ? after : undefined;
}

/** The next quoted passage, or with a `step` of -1 the one before, of whichever document.
 * @type {(passage: Passage, step: 1 | -1) => Promise<Passage | undefined>} */
export async function passageAfter({ chunk, index }, step) {
  const beside = (await loadChunk(chunk))[index + step];
  return beside ?? (await loadChunk(chunk + step)).at(step > 0 ? 0 : -1);
}

/** @type {(passage: Passage, offset: number) => Mark | undefined} */
export const markAt = (passage, offset) => passage.marks.find((mark) => mark.start_char === offset);

/** @type {(passage: Passage, offset: number) => boolean} */
export const holds = (passage, offset) => passage.start_char <= offset && offset < passage.end_char;
