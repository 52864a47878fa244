// Drawing the page from the state.

import { byId, copyLink, fill, h, notice } from "atlas/base/dom.js";
import { counted, joined, number } from "atlas/base/format.js";
import { followState, get, memory, startAgain, visit } from "atlas/base/state.js";
import { loadApplied, pending } from "atlas/corrections/list.js";
import { atlas } from "atlas/data/atlas.js";
import { showFilters } from "atlas/filters/drawer.js";
import { showScenes } from "atlas/map/panes.js";
import { booksView } from "atlas/views/books.js";
import { compareView } from "atlas/views/compare.js";
import { correctionsView, fixView } from "atlas/views/corrections.js";
import { placesView } from "atlas/views/places.js";
import { readerView } from "atlas/views/reader.js";
import { regionsView } from "atlas/views/regions.js";
import { wordsView } from "atlas/views/words.js";

const TABS = [
  { key: "places", name: "Places", view: placesView },
  { key: "books", name: "Books", view: booksView },
  { key: "words", name: "Words", view: wordsView },
  { key: "regions", name: "Regions", view: regionsView },
  { key: "compare", name: "Compare", view: compareView },
  { key: "corrections", name: "Corrections", view: correctionsView },
];
/** How far down the panel the reader is taken to be reading. */
const READING_LINE = 0.4;

const [side, panel] = [byId("side"), byId("panel")];
const badge = h("span.badge");
let renderings = 0;
/** What is on the page, which lags behind the state while a view loads.
 * @type {{view?: View, memory?: ReturnType<typeof memory>, scrolledTo?: number}} */
let shown = {};

async function render() {
  const turn = ++renderings;
  const tab = TABS.find(({ key }) => key === get("tab")) ?? TABS[0];
  for (const button of byId("tabs").querySelectorAll("button"))
    button.ariaCurrent = String(button.value === tab.key);
  panel.ariaBusy = "true";
  const view = await (get("fix") ? fixView : get("read") ? readerView : tab.view)().catch(failure);
  if (turn !== renderings) return; // The reader has moved on while this was loading.
  if (shown.memory) shown.memory.scroll = side.scrollTop; // Before hiding the filters shifts it.
  const filtersShown = showFilters(view.filters ?? []);
  const whole = joined(counted(atlas.documents.all, "document"), "the whole corpus");
  fill(byId("summary"), view.summary ?? whole);
  fill(badge, pending().length > 0 && number(pending().length));
  keepingFocus(() => {
    showPanel(view);
    fill(byId("timeline"), view.timeline);
  });
  showScenes(view.scenes);
  await filtersShown;
  if (turn === renderings) panel.ariaBusy = "false";
}

/** @type {(error: Error) => View} */
function failure(error) {
  console.error(error);
  const message = notice(`The atlas cannot show this. ${error.message}`);
  return { panel: Object.assign(message, { role: "alert" }), scenes: [{}] };
}

/** Replace the panel, and scroll it to where the reader last was on its subject.
 * @param {View} view */
function showPanel(view) {
  fill(panel, view.panel);
  side.scrollTop = memory().scroll ?? 0;
  if (view.reveal) side.scrollTop += view.reveal.getBoundingClientRect().top - readingLine() + 20;
  shown = { view, memory: memory(), scrolledTo: side.scrollTop };
}

function readingLine() {
  const { top, height } = side.getBoundingClientRect();
  return top + READING_LINE * height;
}

/** If a change removes the element that has the keyboard, its successor gets it.
 * @param {() => void} change */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (!focused || focused.isConnected) return;
  const successors = [
    focused.id && document.querySelector(`#${focused.id}:enabled`),
    panel.querySelector("h2"),
    panel,
  ];
  /** @type {HTMLElement} */ (successors.find(Boolean)).focus({ preventScroll: true });
}

/** @param {(typeof TABS)[number]} tab */
function tabButton({ key, name }) {
  // One map keeps its view from tab to tab, but two need a frame of their own.
  const onclick = () => visit(key, {}, key === "compare" || get("tab") === "compare");
  return h("button", { value: key, onclick }, name, key === "corrections" && badge);
}

fill(byId("tabs"), TABS.map(tabButton));
panel.tabIndex = -1;
byId("home").onclick = startAgain;
byId("copy-link").onclick = () => copyLink(location.href);
side.onscroll = () => {
  if (side.scrollTop === shown.scrolledTo || panel.ariaBusy === "true") return;
  shown.scrolledTo = undefined;
  shown.view?.onScroll?.(readingLine());
};
if (pending().length) await loadApplied().catch(console.error);
await followState(render);
performance.mark("first view");
