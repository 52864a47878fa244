// The reader: a document's passages in order, with every place marked and the map following.

import { button, copy, copyLink, fill, h, heading, link, note, notice } from "atlas/base/dom.js";
import { counted, joined, number, outOf, printable } from "atlas/base/format.js";
import { get, leave, record, visit } from "atlas/base/state.js";
import { atlas, placeDetail, places } from "atlas/data/atlas.js";
import { loadDocuments, loadStops } from "atlas/data/documents.js";
import { holds, markAt, passageAfter, passageNear } from "atlas/data/texts.js";
import { patternOf, wordKey } from "atlas/data/words.js";
import { showScenes } from "atlas/map/panes.js";
import { doubtKm } from "atlas/map/shapes.js";
import { passageScene } from "atlas/scenes/passage.js";
import { citationOf, linkTo, positionOf } from "atlas/views/citation.js";
import { prose, spansOf } from "atlas/views/prose.js";
import { correctionLink, quotedExtent } from "atlas/views/quotes.js";

const PASSAGES_AT_ONCE = 3;

const backLink = () => link("← Back", () => leave("read", "at"));

/** @returns {Promise<View>} */
export async function readerView() {
  const doc = (await loadDocuments()).byId.get(get("read"));
  const offset = Number(get("at")) || 0;

  const passage = doc && (await passageNear({ doc: doc.index, start_char: offset }));
  if (!doc || !passage) {
    const missing = doc
      ? `The atlas has no passage of this document. ${quotedExtent()}`
      : "The document in the link is not in this atlas.";
    return { scenes: [{}], panel: [backLink(), notice(missing)] };
  }
  const reader = new Reader(doc, await loadStops(doc), passage, markAt(passage, offset));
  await Promise.all([reader.extend(-1, 1), reader.extend(1, 2), reader.describe()]);
  const panel = [
    heading(doc.title),
    note(joined(doc.byline, doc.date)),
    offset > 0 &&
      !holds(passage, offset) &&
      notice("The atlas does not quote the passage in the link. This is the nearest that it does."),
    doc.index >= atlas.documents.drawn &&
      notice("This document is outside the atlas's sample, so only some of its places are marked."),
    reader.text,
    reader.footer,
  ];
  return {
    panel,
    scenes: [reader.scene()],
    summary: outOf(1, atlas.documents.all, "document"),
    reveal: reader.focus(),
    onScroll: (line) => reader.follow(line),
  };
}

class Reader {
  /** @type {Map<Passage | Mark, HTMLElement>} */
  elements = new Map();
  earlier = link("↑ Earlier", () => this.extend(-1));
  later = link("↓ Later", () => this.extend(1));
  text = h("div.reader", null, this.earlier, this.later);
  footer = h("div.footer", { ariaLive: "polite" });

  /**
   * @param {Doc} doc
   * @param {Stop[]} stops
   * @param {Passage} passage
   * @param {Mark} [mark]
   */
  constructor(doc, stops, passage, mark) {
    this.doc = doc;
    this.stops = stops;
    this.passage = passage;
    this.mark = mark;
    this.shown = [passage];
    this.earlier.after(this.#draw(passage));
  }

  /** Show more passages, after those shown or with a `step` of -1 before them.
   * @param {1 | -1} step */
  async extend(step, count = PASSAGES_AT_ONCE) {
    const control = step > 0 ? this.later : this.earlier;
    const insert = (/** @type {Node} */ node) =>
      step > 0 ? control.before(node) : control.after(node);
    control.disabled = true;
    for (let added = 0; added < count && !control.hidden; added++) {
      const last = this.shown[step > 0 ? this.shown.length - 1 : 0];
      const next = await passageAfter(last, step);
      const own = next?.doc === last.doc ? next : undefined;
      const skipped =
        Math.abs((own?.number ?? (step > 0 ? this.doc.passages + 1 : 0)) - last.number) - 1;
      if (skipped > 0) insert(gap(skipped));
      control.hidden = !own || own.number === (step > 0 ? this.doc.passages : 1);
      if (!own) break;
      insert(this.#draw(own));
      this.shown.splice(step > 0 ? this.shown.length : 0, 0, own);
    }
    control.disabled = false;
  }

  focus() {
    return this.elements.get(this.mark ?? this.passage);
  }

  scene() {
    return passageScene(this.passage, this.mark, this.stops, (mark) =>
      this.#choose(this.passage, mark),
    );
  }

  /** @param {number} line the height at which the reader is reading */
  follow(line) {
    const isAbove = (/** @type {Passage} */ passage) =>
      (this.elements.get(passage)?.getBoundingClientRect().top ?? 0) <= line;
    const passage = this.shown.findLast(isAbove) ?? this.shown[0];
    if (passage !== this.passage) this.#choose(passage);
  }

  /** Mark the current passage and mention, and say in the footer what they are. */
  async describe() {
    const { doc, passage, mark } = this;
    for (const [own, element] of this.elements)
      element.ariaCurrent = String(own === passage || own === mark);
    const place = mark && places[mark.place];
    const correct = mark && (await correctionLink(doc, mark));
    const all = place && link("All its mentions", () => visit("places", { place: place.key }));
    const cite = () => copy(citationOf(doc, passage, mark), "Citation");
    fill(
      this.footer,
      h("div.across", null, backLink(), h("cite", null, doc.title)),
      h("p", null, mark ? answerOf(mark) : settingOf(passage)),
      h(
        "div.across",
        null,
        button("Copy citation", cite, "cite"),
        button("Link", () => copyLink(linkTo(doc, passage, mark)), "passage-link"),
        h("span.actions", null, all, correct),
      ),
    );
  }

  /** @type {(passage: Passage, mark?: Mark) => void} */
  #choose(passage, mark) {
    this.passage = passage;
    this.mark = mark;
    record({ at: (mark ?? passage).start_char });
    this.describe();
    const scene = this.scene();
    showScenes([scene], scene.focus?.length ? "" : undefined);
  }

  /** @param {Passage} passage */
  #draw(passage) {
    const word = wordKey(get("word"));
    const spans = [...passage.marks, ...(word ? spansOf(passage.text, patternOf([word])) : [])];
    const words = prose(passage.text, spans, (span, text) =>
      "place" in span
        ? this.#drawMark(passage, /** @type {Mark} */ (span), text)
        : h("mark.word", null, text),
    );
    const position = joined(
      ...positionOf(this.doc, passage),
      `passage ${number(passage.number)} of ${number(this.doc.passages)}`,
    );
    const onclick = () => passage !== this.passage && this.#choose(passage);
    const element = h(
      "section",
      { onclick },
      h("small", null, position),
      h("blockquote", { dir: "auto" }, words),
    );
    this.elements.set(passage, element);
    return element;
  }

  /** @type {(passage: Passage, mark: Mark, text: string) => HTMLElement} */
  #drawMark(passage, mark, text) {
    const className = places[mark.place]?.place_id ? (mark.demonym ? "demonym" : "") : "guess";
    const onclick = () => this.#choose(passage, mark);
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && onclick();
    const element = h(
      "mark",
      {
        className,
        role: "button",
        tabIndex: 0,
        onclick,
        onkeydown: (event) => void onkeydown(event),
      },
      text,
    );
    this.elements.set(mark, element);
    return element;
  }
}

/** @param {number} skipped */
function gap(skipped) {
  const why = atlas.text.complete
    ? "The atlas quotes only those that name a place."
    : quotedExtent();
  return h("p.gap", null, `${counted(skipped, "passage")} left out. ${why}`);
}

/** @param {Mark} mark */
function answerOf({ place: row, percent }) {
  const place = places[row];
  if (!place) return "This name has no point in the atlas.";
  const detail = place.place_id ? placeDetail(place) : `a guess, to within ${doubtKm(place)}`;
  return [
    h("b", null, printable(place.name)),
    " ",
    h("small", null, joined(printable(detail), `${percent}% confident`)),
  ];
}

/** @param {Passage} passage */
function settingOf({ place, lat, confidence }) {
  if (lat === null) return "This passage is set nowhere that the model can tell.";
  const sure = typeof confidence === "number" && `${Math.floor(100 * confidence)}% confident`;
  return [
    place ? ["Set at ", h("b", null, printable(place))] : "Set at no named place",
    " ",
    h("small", null, sure),
  ];
}
