// The Places tab: places by their mentions, and one place's passages.

import { heading, link, note, notice } from "atlas/base/dom.js";
import { counted, joined, number, printable } from "atlas/base/format.js";
import { nothingMatches, rows, searchable } from "atlas/base/lists.js";
import { ranked, searchOf } from "atlas/base/search.js";
import { get, go, leave } from "atlas/base/state.js";
import {
  atlas,
  isSample,
  loadMentions,
  placeDetail,
  places,
  placeWithKey,
} from "atlas/data/atlas.js";
import { loadDocuments } from "atlas/data/documents.js";
import { commonest, loadPlaceSearch, loadSpellings } from "atlas/data/names.js";
import {
  ALL_FILTERS,
  drawable,
  mentionTest,
  sampleNotice,
  select,
} from "atlas/filters/selection.js";
import { timeline } from "atlas/filters/timeline.js";
import { doubtKm } from "atlas/map/shapes.js";
import { placesScene } from "atlas/scenes/places.js";
import { quotedExtent, quotesByDocument, sampleOfQuotes } from "atlas/views/quotes.js";

/** @typedef {Awaited<ReturnType<typeof select>>} Selected */

const MOST_SPELLINGS = 6;

/** @returns {Promise<View>} */
export async function placesView() {
  const book = get("book") ? (await loadDocuments()).byId.get(get("book")) : undefined;
  const selected = await select(book);
  const place = placeWithKey(get("place"));
  const chosen = place && selected.tallies[place.index];
  const notes = [
    book &&
      note(
        `Only in ${book.title}. `,
        link("Show all documents", () => go({ book: null }, { reframe: true })),
      ),
    selected.sampled && sampleNotice("With filters, the counts are those of"),
    demonymNote(),
  ];
  const open = (/** @type {Place} */ { key }) => go({ place: key });
  return {
    panel: chosen ? await placePanel(chosen, selected, notes) : await placeList(selected, notes),
    scenes: [placesScene(drawable(selected.found), { open, chosen })],
    summary: selected.summary,
    filters: book ? ["confidence", "mentions"] : ALL_FILTERS,
    timeline: !book && (await timeline(place)),
  };
}

export function demonymNote() {
  if (get("demonyms"))
    return note("Words such as “Kenyan” are counted, and index entries are not.");
  const include = link("Count such words", () => go({ demonyms: "yes" }, { replace: true }));
  return note("Words such as “Kenyan” and index entries are not counted. ", include);
}

/** @type {(selected: Selected, notes: Content) => Promise<Content>} */
async function placeList({ found, tallies }, notes) {
  /** @type {(tally: Tally, written?: string) => import("atlas/base/lists.js").Row} */
  const describe = ({ place, mentions }, written) => ({
    name: place.name,
    detail: joined(written && `“${written}”`, placeDetail(place)),
    figures: [[number(mentions), mentions / found[0].mentions]],
    open: () => go({ place: place.key }, { reframe: true }),
  });
  const { input, results } = await searchable("Find a place by any of its names", async (query) => {
    if (!query) return rows(found, (tally) => describe(tally));
    const [search, spellings] = [await loadPlaceSearch(), await loadSpellings()];
    const matching = ranked(search(query), ({ index }) => tallies[index].mentions).map(
      ({ index }) => tallies[index],
    );
    const shown = matching.filter(({ mentions }) => mentions > 0);
    const hidden = matching.length - shown.length;
    return [
      await rows(shown, (tally) =>
        describe(tally, matchedName(tally.place, spellings[tally.place.index], query)),
      ),
      hidden > 0 &&
        note(
          `Not listed: ${counted(hidden, "matching place")} with no mention that is counted here.`,
        ),
      !matching.length && nothingMatches(),
    ];
  });
  const nothing = places.length
    ? "No place passes the filters."
    : "No places were found in this corpus.";
  return [
    input,
    notes,
    get("place") && notice("The place in the link is not in this atlas."),
    limitNotices(),
    !found.length && note(nothing),
    results,
    note(`This is the atlas of run ${atlas.run}. ${quotedExtent()}`),
  ];
}

/** The corpus's name for a place that a search found, if it is not the place's own.
 * @type {(place: Place, spellings: Map<string, number>, query: string) => string | undefined} */
function matchedName(place, spellings, query) {
  const names = [place.name, ...commonest(spellings)];
  const groups = searchOf([...names.keys()], (row) => [names[row]])(query);
  const [best] = ranked(groups, (row) => -row);
  return best > 0 ? names[best] : undefined;
}

function limitNotices() {
  const known = places.filter((place) => place.place_id).length;
  const rough = places.length - known;
  const { allPlaces, allRoughPlaces } = atlas;
  return [
    known < allPlaces &&
      notice(`The atlas has the ${number(known)} most mentioned of ${number(allPlaces)} places.`),
    rough < allRoughPlaces &&
      notice(
        `It has the ${number(rough)} most mentioned of ${number(allRoughPlaces)} roughly placed names. Ties at the limit are cut in alphabetical order.`,
      ),
    isSample && rough > 0 && sampleNotice("Roughly placed names are those of"),
  ];
}

/** @type {(tally: Tally, selected: Selected, notes: Content) => Promise<Content>} */
async function placePanel({ place, mentions, documents }, { among }, notes) {
  const [all, spellings] = await Promise.all([loadMentions(place), loadSpellings()]);
  const passes = mentionTest(among);
  const quoted = all.filter(({ doc, percent, demonym }) => passes(doc, percent, demonym));
  const written = commonest(spellings[place.index]).filter(
    (name) => name.toLowerCase() !== place.name.toLowerCase(),
  );
  const more =
    written.length > MOST_SPELLINGS ? ` and ${number(written.length - MOST_SPELLINGS)} more` : "";

  return [
    link("← All places", () => leave("place")),
    heading(place.name),
    note(
      joined(
        printable(placeDetail(place)),
        `${counted(mentions, "mention")} in ${counted(documents, "document")}`,
      ),
    ),
    written.length > 0 &&
      note(printable(`Also as ${written.slice(0, MOST_SPELLINGS).join(", ")}${more}.`)),
    !place.place_id &&
      notice(
        `No gazetteer entry fits. The text around it suggests somewhere within ${doubtKm(place)} of the ring's middle.`,
      ),
    notes,
    sampleOfQuotes(quoted.length, mentions),
    await quotesByDocument(quoted),
  ];
}
