// Drawing the page from the state.

const TABS = {
  places: { name: "Places", view: placesView, filtered: true },
  books: { name: "Books", view: booksView, filtered: true },
  words: { name: "Words", view: wordsView },
  regions: { name: "Regions", view: regionsView },
};

let renderings = 0;
let lastSubject;

async function render() {
  const turn = ++renderings;
  const key = Object.hasOwn(TABS, state.tab) ? state.tab : "places";
  for (const button of byId("tabs").children) button.setAttribute("aria-current", button.value === key);
  byId("filters").hidden = !TABS[key].filtered;
  byId("panel").setAttribute("aria-busy", true);
  syncFilters();
  try {
    const { scene, panel } = await TABS[key].view();
    if (turn !== renderings) return; // The reader has moved on while this was loading.
    showPanel(panel, [key, state.place, state.book, state.stop, state.word, state.region].join());
    showScene(scene);
  } catch (error) {
    showFailure(error);
  }
  byId("panel").setAttribute("aria-busy", false);
}

/** Replace the panel, and keep the keyboard's place in it. */
function showPanel(content, subject) {
  const panel = byId("panel");
  const focused = panel.contains(document.activeElement) && document.activeElement;
  fill(panel, content);
  if (subject !== lastSubject) panel.scrollTop = panel.parentElement.scrollTop = 0;
  lastSubject = subject;
  if (!focused) return;
  const same = focused.id && panel.querySelector(`#${focused.id}:enabled`);
  (same || panel.querySelector("h2") || panel.querySelector("input"))?.focus();
}

function showFailure(error) {
  console.error(error);
  fill(byId("panel"), h("p.sample", { role: "alert" }, `The atlas cannot show this. ${error.message}`));
}

async function start() {
  await loadAtlas();
  readState();
  createMap();
  byId("summary").textContent = joined(counted(atlas.documents.all, "document"), counted(atlas.allPlaces, "place"));
  byId("summary").title = `Run ${atlas.run}`;
  fill(byId("tabs"), Object.entries(TABS).map(([value, { name }]) => h("button", { value, onclick: () => visit(value) }, name)));
  byId("copy-link").onclick = () => copy(location.href, "Link");
  byId("filters").addEventListener("toggle", () => buildFilters().catch(showFailure), { once: true });
  addEventListener("popstate", () => {
    readState();
    render();
  });
  await render();
  performance.mark("first view");
}

start().catch(showFailure);
