// The Books tab: one document's route, stop by stop.

const LONG_LEG = WORLD / 20;

async function booksView() {
  const documents = await loadDocuments();
  const book = documents.byId.get(state.book);
  return book ? oneBook(book) : allBooks(documents);
}

async function allBooks(documents) {
  const passing = passingDocuments(documents);
  const books = documents.all.slice(0, atlas.documents.drawn).filter((doc) => passing[doc.index]);
  const describe = (doc) => (
    { name: doc.title, detail: doc.byline, value: counted(doc.stops, "stop"), open: () => visit("books", { book: doc.id }, true) });
  const collator = new Intl.Collator(undefined, { numeric: true });
  const [search, results] = searchable("Find a book or document",
    books.sort((one, other) => collator.compare(one.title, other.title)),
    (doc) => `${doc.title} ${doc.byline} ${doc.id}`,
    (found) => rows(found, describe, { first: 100, tall: true }));
  const scene = placesScene((await tally()).entries, undefined, (place) => visit("places", { place: place.key }));
  const panel = [
    search,
    state.book && sampleNote("The document in the link is not in this atlas."),
    documentSampleNote("This is"),
    books.length ? results : note("No document passes the filters."),
  ];
  return { scene, panel };
}

async function oneBook(book) {
  const found = await loadRows("routes", atlas.firstDocuments, "doc", book.index);
  const stops = found.map((stop, order) => ({ ...stop, ...project(stop.lat, stop.lon), order, name: stop.place ?? "Unnamed" }));
  const current = stops[Number(state.stop) - 1];
  const move = async (order) => {
    await go({ stop: stops[order] ? String(order + 1) : null }, { replace: true });
    if (stops[order]) bringIntoView(stops[order]);
  };
  const length = stops.at(-1)?.end_char;
  const describe = (stop) => ({
    name: `${stop.order + 1}. ${stop.name}`,
    detail: counted(stop.passages, "passage"),
    value: `${Math.floor((100 * stop.start_char) / length)}% in`,
    current: stop === current,
    open: () => move(stop.order),
  });
  const panel = [
    link("← All books", () => go({ book: null, stop: null })),
    heading(book.title),
    note(joined(printable(book.byline), counted(stops.length, "stop"))),
    book.mentions > 0 && link("Show every place that it names", () => visit("places", { book: book.id }, true)),
    stops.length ? stepper(stops, current, move) : note("None of its passages is set anywhere."),
    current && (await stopPanel(current, book)),
    stops.length > 0 && [h("h3", null, "Where it is set, in reading order"), rows(stops, describe)],
  ];
  return { scene: routeScene(stops, current, move), panel };
}

function stepper(stops, current, move) {
  const order = current?.order ?? -1;
  const slider = h("input", {
    id: "stop", type: "range", min: 0, max: stops.length, value: order + 1, "aria-label": "Stop",
    "aria-valuetext": current ? `${order + 1}, ${current.name}` : "The whole route",
    oninput: () => showScene(routeScene(stops, stops[slider.value - 1], move)),
    onchange: () => move(slider.value - 1),
  });
  return h("p.across", null,
    h("button.plain", { id: "previous", disabled: order < 0, onclick: () => move(order - 1) }, "Back"),
    slider,
    h("button.primary", { id: "next", disabled: order + 1 === stops.length, onclick: () => move(order + 1) }, current ? "Next" : "Follow"));
}

async function stopPanel(stop, book) {
  const place = atlas.places[stop.row];
  const passages = place ? await loadPassages(place, book) : [];
  const here = passages.filter(({ start_char }) => start_char >= stop.start_char && start_char < stop.end_char);
  const gap = ({ start_char }) => Math.abs(start_char - stop.start_char);
  const nearest = passages.sort((one, other) => gap(one) - gap(other)).slice(0, 1);
  const instead = nearest.length ? " This is the nearest passage that does." : "";
  return h("article", { "aria-live": "polite" },
    h("cite", null, printable(`${stop.order + 1}. ${stop.name}`)),
    h("div.note", null, joined(place && placeDetail(place), `${counted(stop.passages, "passage")} set here`)),
    !here.length && note(`The atlas holds no passage of this stretch that names it.${instead}`),
    passageList(place, here.length ? here : nearest, 1));
}

function routeScene(stops, current, move) {
  const { ORDER, DOT } = atlas.palette;
  const stays = new Map();
  for (const stop of stops) {
    const key = `${stop.lat},${stop.lon}`;
    if (!stays.has(key)) stays.set(key, { ...stop, weight: 0 });
    stays.get(key).weight += stop.passages;
  }
  const longest = [...stays.values()].sort((one, other) => other.weight - one.weight);
  const { sizeOf, key } = dotScale("Passages set there", 3 * (longest[0]?.weight ?? 0));
  const dots = longest.map(({ x, y, name, weight, order }) => ({
    x, y, size: sizeOf(weight), fill: DOT, text: name, look: "dot",
    open: () => move(order),
    tip: () => `${printable(name)}: ${counted(weight, "passage")}`,
  }));
  const lines = stops.slice(1).map((to, at) => {
    const from = stops[at];
    const long = Math.hypot(eastward(from.x, to.x), to.y - from.y) > LONG_LEG;
    const [last, ahead] = [to === current, current && to.order > current.order];
    const stroke = ORDER[Math.floor((ORDER.length * at) / (stops.length - 1))];
    return { from, to, stroke, width: last ? 4 : long ? 1.2 : 2, opacity: last ? 1 : ahead ? 0.14 : long ? 0.5 : 0.85 };
  });
  const marked = current && dots.find(({ x, y }) => x === current.x && y === current.y);
  const ends = ORDER.map((_, step) => (step === 0 ? "start" : step === ORDER.length - 1 ? "end" : ""));
  return {
    lines, dots, marked,
    labels: marked ? [{ ...marked, look: "strong", size: marked.size + 0.1 }, ...dots.filter((dot) => dot !== marked)] : dots,
    focus: longest,
    legend: [key, lines.length && colourKey("Reading order", ORDER, ends)],
  };
}
