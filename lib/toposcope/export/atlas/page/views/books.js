// The Books tab: the documents, and one document's route, stop by stop.

import { button, h, heading, link, note, notice, subheading } from "atlas/base/dom.js";
import { counted, joined, outOf, printable } from "atlas/base/format.js";
import { nothingMatches, rows, searchable } from "atlas/base/lists.js";
import { ranked, searchOf } from "atlas/base/search.js";
import { get, go, leave, visit } from "atlas/base/state.js";
import { atlas, loadMentions, placeDetail, places } from "atlas/data/atlas.js";
import { once } from "atlas/data/chunks.js";
import { loadDocuments, loadStops, shareOfBook } from "atlas/data/documents.js";
import {
  ALL_FILTERS,
  drawable,
  passingDocuments,
  sampleNotice,
  select,
} from "atlas/filters/selection.js";
import { timeline } from "atlas/filters/timeline.js";
import { panes, showScenes } from "atlas/map/panes.js";
import { placesScene } from "atlas/scenes/places.js";
import { routeScene } from "atlas/scenes/routes.js";
import { quoteAt, read } from "atlas/views/quotes.js";

const loadBookSearch = once(async () =>
  searchOf((await loadDocuments()).all, (doc) => [doc.title, doc.byline, doc.id, doc.date]),
);

/** @param {Place} place */
const openPlace = ({ key }) => visit("places", { place: key, book: get("book") }, false);

/** @returns {Promise<View>} */
export async function booksView() {
  const documents = await loadDocuments();
  const book = documents.byId.get(get("book"));
  if (!book) return allBooks(documents);
  const stops = await loadStops(book);
  return stops.length ? journey(book, stops) : withoutRoute(book);
}

/** @type {(documents: Documents) => Promise<View>} */
async function allBooks(documents) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const books = passingDocuments(documents).sort((one, other) => compare(one.title, other.title));
  const passing = new Set(books);
  /** @type {(doc: Doc) => import("atlas/base/lists.js").Row} */
  const describe = (doc) => ({
    name: doc.title,
    detail: joined(doc.byline, doc.date),
    figures: [[doc.stops ? counted(doc.stops, "stop") : "no route"]],
    open: () => visit("books", { book: doc.id }),
  });
  const { input, results } = await searchable("Find a book by title or author", async (query) => {
    const matching = query ? ranked((await loadBookSearch())(query), (doc) => doc.mentions) : books;
    const found = matching.filter((doc) => passing.has(doc));
    return found.length ? rows(found, describe, { first: 100, tall: true }) : nothingMatches();
  });
  const { found, summary } = await select();
  return {
    panel: [
      input,
      get("book") && notice("The document in the link is not in this atlas."),
      sampleNotice("This is"),
      books.length ? results : note("No document passes the filters."),
    ],
    scenes: [placesScene(drawable(found), { open: openPlace })],
    summary,
    filters: ALL_FILTERS,
    timeline: await timeline(),
  };
}

/** @type {(book: Doc, remark: string) => Content} */
const bookHeading = (book, remark) => [
  link("← All books", () => leave("book", "stop")),
  heading(book.title),
  note(joined(book.byline, book.date, remark)),
  h(
    "p.actions",
    null,
    link("Read", () => read(book, 0)),
    book.mentions > 0 &&
      link("Every place that it names", () => visit("places", { book: book.id })),
    link("Compare", () => visit("compare", { by: null, "a.is.doc_id": book.id })),
  ),
];

/** @type {(book: Doc) => Promise<View>} */
async function withoutRoute(book) {
  const { found, summary } = await select(book);
  const shown = found.length
    ? "The map shows the places that it names."
    : "It names no place that is counted here.";
  return {
    panel: [bookHeading(book, "no route"), note(`The model finds no journey in it. ${shown}`)],
    scenes: [placesScene(drawable(found), { open: openPlace })],
    summary,
    filters: ["confidence", "mentions"],
  };
}

/** @type {(book: Doc, all: Stop[]) => Promise<View>} */
async function journey(book, all) {
  const least = Number(get("confidence")) || 0;
  const stops = all.filter(({ confidence }) => 100 * (confidence ?? 1) >= least);
  const current = stops.find(({ number }) => number === Number(get("stop")));
  /** @param {Stop | undefined} stop */
  const move = async (stop) => {
    await go({ stop: stop?.number }, { replace: true });
    if (stop) panes[0].bringIntoView(stop);
  };
  /** @type {(stop: Stop) => import("atlas/base/lists.js").Row} */
  const describe = (stop) => ({
    name: stopName(stop),
    detail: counted(stop.passages, "passage"),
    figures: [[`${shareOfBook(book, stop.start_char)} in`]],
    current: stop === current,
    open: () => move(stop),
  });
  const kept = outOf(stops.length, all.length, "stop");
  return {
    panel: [
      bookHeading(book, kept),
      stepper(stops, current, move),
      current && (await stopPanel(book, current)),
      subheading("Its stops, in reading order"),
      await rows(stops, describe),
    ],
    scenes: [routeScene(stops, current, move)],
    summary: joined(outOf(1, atlas.documents.all, "document"), kept),
    filters: typeof all[0].confidence === "number" ? ["confidence"] : [],
  };
}

/** @param {Stop} stop */
const stopName = ({ number, place }) => printable(`${number}. ${place ?? "Unnamed"}`);

/** @type {(stops: Stop[], current: Stop | undefined, move: (stop: Stop | undefined) => unknown) => Content} */
function stepper(stops, current, move) {
  const at = current ? stops.indexOf(current) : -1;
  const slid = () => stops[slider.valueAsNumber - 1];
  const slider = h("input", {
    id: "stop",
    type: "range",
    min: "0",
    max: String(stops.length),
    value: String(at + 1),
    ariaLabel: "Stop",
    ariaValueText: current ? stopName(current) : "The whole route",
  });
  slider.oninput = () => showScenes([routeScene(stops, slid(), move)]);
  slider.onchange = () => move(slid());
  const previous = button("Back", () => move(stops[at - 1]), "previous");
  const next = h(
    "button.primary",
    { id: "next", onclick: () => move(stops[at + 1]) },
    current ? "Next" : "Follow",
  );
  previous.disabled = at < 0;
  next.disabled = at + 1 === stops.length;
  return h("p.across", null, previous, slider, next);
}

/** @type {(book: Doc, stop: Stop) => Promise<Content>} */
async function stopPanel(book, stop) {
  const place = places[stop.row];
  const named = (place ? await loadMentions(place) : []).find(
    ({ doc, start_char }) =>
      doc === book.index && start_char >= stop.start_char && start_char < stop.end_char,
  );
  const sure =
    typeof stop.confidence === "number" &&
    `${Math.floor(100 * stop.confidence)}% sure to be a stop`;
  return h(
    "article",
    { ariaLive: "polite" },
    h("cite", null, stopName(stop)),
    h(
      "div.note",
      null,
      joined(
        place && printable(placeDetail(place)),
        `${counted(stop.passages, "passage")} until the next`,
        sure,
      ),
    ),
    await quoteAt(book, (named ?? stop).start_char),
  );
}
