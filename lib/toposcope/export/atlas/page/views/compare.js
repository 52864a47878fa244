// The Compare tab: two books, authors or periods, on two maps with one scale.

import { fill, h, heading, link, note, notice, subheading, toggle } from "atlas/base/dom.js";
import { counted, joined, number, outOf, sum } from "atlas/base/format.js";
import { rows } from "atlas/base/lists.js";
import { get, go, leave } from "atlas/base/state.js";
import { atlas, loadMentions, placeDetail, places, placeWithKey } from "atlas/data/atlas.js";
import { loadDocuments } from "atlas/data/documents.js";
import { choiceLabel, fieldControl, fieldLabel } from "atlas/filters/controls.js";
import {
  drawable,
  mentioned,
  mentionTest,
  passingDocuments,
  sampleNotice,
  tallyIn,
} from "atlas/filters/selection.js";
import { placesScene } from "atlas/scenes/places.js";
import { demonymNote } from "atlas/views/places.js";
import { quotesByDocument, sampleOfQuotes } from "atlas/views/quotes.js";

const PER = 10_000;
const SIDES = [
  { letter: "A", prefix: "a." },
  { letter: "B", prefix: "b." },
];

/** `factor` turns its mentions into what is drawn.
 * @typedef {{title: string, docs: Doc[], tallies: Tally[], total: number, factor: number}} Side */

const choosers = h("div.choosers");
/** @type {{field: Field, controls: Control[]} | undefined} */
let built;

/** The controls stay from one view to the next, so that a list that is open stays open.
 * @type {(documents: Documents, field: Field) => HTMLElement} */
function sideChoosers(documents, field) {
  if (built?.field !== field) {
    const options = documents.fields.map((own) =>
      h("option", { value: own.name, selected: own === field }, fieldLabel(own)),
    );
    const select = h("select", { id: "by" }, options);
    select.onchange = () => go({ by: select.value }, { reframe: true });
    built = {
      field,
      controls: SIDES.map(({ letter, prefix }) =>
        fieldControl(documents, field, prefix, `${letter}:`),
      ),
    };
    fill(
      choosers,
      h("label.across", null, "Compare\xa0by", select),
      built.controls.map(({ element }) => element),
    );
  }
  for (const control of built.controls) control.sync();
  return choosers;
}

/** @type {(documents: Documents, field: Field, side: (typeof SIDES)[number]) => Promise<Side>} */
async function sideOf(documents, field, { letter, prefix }) {
  const label = choiceLabel(documents, field, prefix);
  const docs = label ? passingDocuments(documents, [field], prefix) : [];
  const tallies = await tallyIn(docs);
  const total = sum(tallies.map(({ mentions }) => mentions));
  const factor = get("scale") === "counts" ? 1 : PER / (total || 1);
  return { title: `${letter}: ${label || "nothing chosen yet"}`, docs, tallies, total, factor };
}

/** @returns {Promise<View>} */
export async function compareView() {
  const documents = await loadDocuments();
  const field = documents.fields.find(({ name }) => name === get("by")) ?? documents.fields[0];
  const sides = await Promise.all(SIDES.map((side) => sideOf(documents, field, side)));
  const place = placeWithKey(get("place"));
  const scale = sides.flatMap(({ tallies, factor }) =>
    drawable(mentioned(tallies)).map((tally) => ({ ...tally, mentions: factor * tally.mentions })),
  );
  const unit = get("scale") === "counts" ? "" : `, per ${number(PER)}`;
  const open = (/** @type {Place} */ { key }) => go({ place: key });
  const scenes = sides.map(({ title, tallies, factor }) => ({
    ...placesScene(drawable(mentioned(tallies)), {
      open,
      chosen: place && tallies[place.index],
      scale,
      factor,
      unit,
    }),
    title,
  }));
  if (!place)
    scenes[0].focus = scenes.flatMap(({ focus = [] }, at) =>
      focus.map((point) => ({ ...point, weight: (point.weight ?? 1) / sides[at].total })),
    );
  const shared = sides[0].docs.filter(Set.prototype.has, new Set(sides[1].docs)).length;
  const list = async () => [
    sideChoosers(documents, field),
    sampleNotice("Both sides are drawn from"),
    shared > 0 && notice(`Both sides have ${counted(shared, "document")} in common.`),
    sides.some(({ total }) => total)
      ? await differences(sides)
      : note("Choose what to put on each side."),
  ];
  const chosen = new Set(sides.flatMap(({ docs }) => docs)).size;
  const named = new Set(scale.filter((tally) => tally.place.place_id).map((tally) => tally.place))
    .size;
  return {
    panel: place ? await onePlace(place, sides) : await list(),
    scenes,
    summary: joined(outOf(chosen, atlas.documents.all, "document"), counted(named, "place")),
    filters: ["confidence", "mentions"],
  };
}

/** @type {(sides: Side[]) => Promise<Content>} */
async function differences(sides) {
  const order = get("order") || "both";
  const pairs = places
    .map((place) => ({
      place,
      values: sides.map(({ tallies, factor }) => factor * tallies[place.index].mentions),
    }))
    .filter(({ values: [a, b] }) => a + b > 0);
  const weight = (/** @type {{values: number[]}} */ { values: [a, b] }) =>
    order === "a" ? a - b : order === "b" ? b - a : Math.min(a, b) + (a + b) / 1e6;
  pairs.sort((one, other) => weight(other) - weight(one));
  const most = pairs.reduce((largest, { values }) => Math.max(largest, ...values), 0);
  /** @type {(pair: (typeof pairs)[number]) => import("atlas/base/lists.js").Row} */
  const describe = ({ place, values }) => ({
    name: place.name,
    detail: placeDetail(place),
    figures: values.map((value) => [
      value > 0 && value < 0.5 ? "<1" : number(Math.round(value)),
      value / most,
    ]),
    open: () => go({ place: place.key }, { reframe: true }),
  });
  const scale = get("scale") || "rates";
  const sizes = sides.map(
    ({ docs, total }, at) =>
      `${SIDES[at].letter} has ${counted(total, "mention")} in ${counted(docs.length, "document")}.`,
  );
  return [
    note(sizes.join(" ")),
    toggle("scale", { rates: `Per ${number(PER)} mentions`, counts: "Counts" }, scale, (scale) =>
      go({ scale }, { replace: true }),
    ),
    toggle("order", { both: "In both", a: "More in A", b: "More in B" }, order, (order) =>
      go({ order }, { replace: true }),
    ),
    h(
      "div.paired",
      null,
      h(
        "div.columns",
        null,
        SIDES.map(({ letter }) => h("b", null, letter)),
      ),
      await rows(pairs, describe, { tall: true }),
    ),
    demonymNote(),
  ];
}

/** @type {(place: Place, sides: Side[]) => Promise<Content>} */
async function onePlace(place, sides) {
  const all = await loadMentions(place);
  const parts = sides.map(async ({ title, docs, tallies, total }) => {
    const [passes, { mentions }] = [mentionTest(docs), tallies[place.index]];
    const quoted = all.filter(({ doc, percent, demonym }) => passes(doc, percent, demonym));
    return [
      subheading(title),
      note(`${number(mentions)} of its ${counted(total, "mention")}`),
      sampleOfQuotes(quoted.length, mentions),
      await quotesByDocument(quoted, title),
    ];
  });
  return [
    link("← The comparison", () => leave("place")),
    heading(place.name),
    note(placeDetail(place)),
    await Promise.all(parts),
  ];
}
