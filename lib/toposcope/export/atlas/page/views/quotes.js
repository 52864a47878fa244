// Short quotations, each of which opens the reader.

import { h, link, note, notice } from "atlas/base/dom.js";
import { counted, joined, number } from "atlas/base/format.js";
import { paged } from "atlas/base/lists.js";
import { go, memory, visit } from "atlas/base/state.js";
import { pending, pendingFor } from "atlas/corrections/list.js";
import { atlas } from "atlas/data/atlas.js";
import { loadDocuments } from "atlas/data/documents.js";
import { loadNames } from "atlas/data/names.js";
import { holds, markAt, passageNear, unitsBefore } from "atlas/data/texts.js";
import { passagesIn } from "atlas/data/words.js";
import { positionOf } from "atlas/views/citation.js";
import { excerpt, spansOf } from "atlas/views/prose.js";

const FIRST_USES = 4;

/** @type {(doc: Doc, offset: number) => unknown} */
export const read = (doc, offset) => go({ read: doc.id, at: offset, fix: null }, { reframe: true });

/** The link that corrects a mention, which also says if that has been done.
 * @type {(doc: Doc, mark: Mark) => Promise<HTMLElement>} */
export async function correctionLink(doc, mark) {
  const isDone =
    pending().length > 0 && pendingFor((await loadNames()).key[mark.name], doc, mark.start_char);
  const open = () => go({ fix: `${mark.start_char} ${doc.id}` }, { reframe: true });
  return link(isDone ? "Corrected in your list" : "Wrong place?", open);
}

/** @type {(doc: Doc, offset: number, quoted: HTMLElement, remark: string, ...links: Content[]) => HTMLElement} */
function figure(doc, offset, quoted, remark, ...links) {
  // A drag that selects some words is no click.
  quoted.onclick = () => getSelection()?.isCollapsed && read(doc, offset);
  const actions = h(
    "span.actions",
    null,
    link("Read on", () => read(doc, offset)),
    links,
  );
  return h("figure", null, quoted, h("figcaption", null, h("small", null, remark), actions));
}

/** The sentences at an offset of a document, which is most often that of a mention.
 * @type {(doc: Doc, offset: number, correctable?: boolean) => Promise<HTMLElement>} */
export async function quoteAt(doc, offset, correctable = true) {
  const passage = await passageNear({ doc: doc.index, start_char: offset });
  if (!passage || !holds(passage, offset)) return note("The atlas does not quote this passage.");
  const [mark, at] = [markAt(passage, offset), unitsBefore(passage, offset)];
  const quoted = excerpt(passage.text, mark ?? { from: at, to: at + 1 }, mark ? [mark] : []);
  const remark = joined(...positionOf(doc, passage, mark), mark && `${mark.percent}% confident`);
  return figure(
    doc,
    offset,
    quoted,
    remark,
    mark && correctable && (await correctionLink(doc, mark)),
  );
}

/** @type {(doc: Doc, remark: string | false, ...content: Content[]) => HTMLElement} */
export function underTitle(doc, remark, ...content) {
  const title = h("cite", { dir: "auto" }, doc.title);
  const open = { onclick: () => visit("books", { book: doc.id }), title: "Open this document" };
  const named = doc.index < atlas.documents.drawn ? h("button", open, title) : title;
  return h(
    "article",
    null,
    named,
    h("div.note", null, joined(doc.byline, doc.date, remark)),
    content,
  );
}

/** Mentions under their documents, the document with most of them first.
 * @type {(mentions: Mention[], id?: string) => Promise<Content>} */
export async function quotesByDocument(mentions, id = "documents") {
  const { all } = await loadDocuments();
  const groups = [...Map.groupBy(mentions, ({ doc }) => all[doc])];
  groups.sort((one, other) => other[1].length - one[1].length);
  /** @param {(typeof groups)[number]} group */
  const draw = async ([doc, own]) => {
    const options = { id: `${id} ${doc.id}`, first: groups.length > 2 ? 1 : 3, next: 10 };
    const quotes = await paged(own, ({ start_char }) => quoteAt(doc, start_char), options);
    return underTitle(doc, counted(own.length, "mention"), quotes);
  };
  return paged(groups, draw, { id, first: 10, next: 10 });
}

/** @type {(quoted: number, mentions: number) => Content} */
export const sampleOfQuotes = (quoted, mentions) =>
  quoted < mentions &&
  notice(
    `The atlas quotes ${number(quoted)} of its ${counted(mentions, "mention")}. The mentions table has them all.`,
  );

/** A few passages of a region that match a pattern, with a button for more.
 * @type {(region: Region, pattern: RegExp) => Promise<Content>} */
export async function quotesInRegion({ cell }, pattern) {
  const [{ all }, { shown }] = [await loadDocuments(), memory()];
  const [passages, list] = [passagesIn(cell, pattern), h("div", { id: "uses" })];
  /** @param {Passage} passage */
  const draw = (passage) => {
    const [doc, spans] = [all[passage.doc], spansOf(passage.text, pattern)];
    const quoted = excerpt(passage.text, spans[0], spans);
    return underTitle(
      doc,
      false,
      figure(doc, passage.start_char, quoted, joined(...positionOf(doc, passage))),
    );
  };
  const isPart = atlas.text.extent !== "whole" || atlas.documents.drawn < atlas.documents.all;
  const end = note();
  const more = link("Show more", () => add(FIRST_USES));
  /** @param {number} count */
  async function add(count) {
    more.disabled = true;
    for (let added = 0; added < count && !more.hidden; added++) {
      const { done, value } = await passages.next();
      if (done) more.hidden = true;
      else list.append(draw(value));
    }
    shown.uses = Math.max(list.childElementCount, FIRST_USES);
    more.disabled = false;
    if (!more.hidden) return;
    const none = list.childElementCount ? "There are no more" : "There are none";
    end.textContent = isPart
      ? `${none} in the text that this atlas quotes. ${quotedExtent()}`
      : `${none}.`;
  }
  await add(shown.uses ?? FIRST_USES);
  return [list, more, end];
}

/** How much of the corpus the atlas holds. */
export function quotedExtent() {
  const { extent, complete, share, contextChars } = atlas.text;
  const some = complete ? "the passages" : "a sample of the passages";
  if (extent === "whole") return "It holds its documents whole.";
  if (extent === "excerpts")
    return `It quotes ${contextChars} characters on each side of the names in ${some} that name a place.`;
  return `It quotes ${some} that name a place: ${Math.round(100 * share)}% of its documents' text.`;
}
