// The Places tab: places by prominence, and one place's passages.

const OUTLINED_KINDS = ["state", "county", "district"];

function placeDetail({ place_id, kind, country }) {
  if (!place_id) return "placed roughly, by the text around it";
  const within = kind !== "country" && (atlas.countries[country] ?? country);
  return [kind === "other" ? "place" : kind, within].filter(Boolean).join(", ");
}

async function placesView() {
  const book = state.book && (await loadDocuments()).byId.get(state.book);
  const { entries, sampled } = await tally(book);
  const place = atlas.byKey.get(state.place);
  const entry = place && (entries.find((entry) => entry.place === place) ?? { place, mentions: 0, documents: 0 });
  const notes = [
    book && h("p.note", null, `Only in ${printable(book.title)}. `, link("Show all documents", () => go({ book: null }))),
    sampled && documentSampleNote("With filters, the counts are those of"),
  ];
  const panel = entry ? await placePanel(entry, book, notes) : placeList(entries, notes);
  return { scene: placesScene(entries, entry), panel };
}

function placeList(entries, notes) {
  const describe = ({ place, mentions }) => ({
    name: place.name,
    detail: place.place_id ? placeDetail(place) : "placed roughly",
    value: number(mentions),
    bar: mentions / entries[0].mentions,
    open: () => go({ place: place.key }, { reframe: true }),
  });
  const listed = atlas.places.filter((place) => place.place_id).length;
  const nothing = atlas.places.length ? "No place passes the filters." : "No places were found in this corpus.";
  const [search, results] = searchable("Find a place", entries, ({ place }) => place.name, (found) => rows(found, describe));
  return [
    search,
    notes,
    state.place && sampleNote("The place in the link is not in this atlas."),
    listed < atlas.allPlaces && sampleNote(`The ${number(listed)} most mentioned of ${number(atlas.allPlaces)} places.`),
    entries.length ? results : note(nothing),
  ];
}

async function placePanel({ place, mentions, documents }, book, notes) {
  const passages = await loadPassages(place, book);
  return [
    link("← All places", () => go({ place: null })),
    heading(place.name),
    note(joined(placeDetail(place), `${counted(mentions, "mention")} in ${counted(documents, "document")}`)),
    notes,
    passageSampleNote(passages.length, mentions),
    passagesByDocument(place, passages),
  ];
}

function placesScene(listed, chosen, open = (place) => go({ place: place.key })) {
  // A roughly placed name lies on top of the place that its passage is set in, and would hide it.
  const entries = listed.filter((entry) => entry.place.place_id || entry === chosen || state.rough);
  const { LAND, WATER, WATERS, DOT } = atlas.palette;
  const areas = entries.filter(({ place }) => place.is_area);
  const points = entries.filter(({ place }) => !place.is_area);
  const breaks = countBreaks(areas[0]?.mentions ?? 1);
  const { sizeOf, key } = dotScale("Mentions of a place", points[0]?.mentions ?? 0);
  const target = ({ place, mentions }) => ({
    x: place.x,
    y: place.y,
    open: () => open(place),
    tip: () => `${printable(place.name)} (${placeDetail(place)}): ${counted(mentions, "mention")}`,
  });
  const dot = (entry) => ({ ...target(entry), size: sizeOf(entry.mentions), fill: DOT, hollow: !entry.place.place_id });
  const label = (entry) => {
    const { name, kind, is_area } = entry.place;
    const look = !is_area ? "dot" : kind === "country" ? kind : WATERS.includes(kind) ? "water" : "area";
    const size = is_area ? undefined : sizeOf(entry.mentions);
    return { ...target(entry), size, text: name, look: entry === chosen ? "strong" : look };
  };
  const classes = [1, ...breaks].map((count) => `${number(count)}+`);
  const has = (test) => entries.some(({ place }) => test(place));
  const weighted = ({ place, mentions }) => ({ ...target({ place }), weight: mentions, reach: entries.length > 12 ? 0 : reachOf(place) });
  return {
    ...areaLayers(areas, breaks, target),
    dots: points.map(dot),
    labels: [chosen, ...entries.filter((entry) => entry !== chosen)].filter(Boolean).map(label),
    marked: chosen && (chosen.place.is_area ? { shape: shapeOf(chosen.place) } : dot(chosen)),
    focus: chosen ? [{ ...target(chosen), reach: Math.max(1.5 * reachOf(chosen.place), 7) }] : entries.map(weighted),
    legend: [
      key,
      areas.length && colourKey("Mentions of a country", LAND, classes),
      has((place) => place.kind === "sea") && colourKey("of a sea", WATER, classes, true),
      has((place) => !place.place_id) && hollowKey,
    ],
  };
}

/**
 * Countries and waters are shaded. A state is outlined once it is large enough to see,
 * and shaded if it outshines its country. Continents, island groups and loose regions would hide
 * all of those, so they have only a label until they are chosen.
 */
function areaLayers(areas, breaks, target) {
  const { LAND, WATER, BORDER } = atlas.palette;
  const layers = { under: [], land: [], over: [] };
  const countries = areas.filter(({ place }) => place.kind === "country");
  const countrySteps = new Map(countries.map(({ place, mentions }) => [place.country, stepOf(mentions, breaks)]));
  for (const entry of [...areas].sort((one, other) => other.place.radius_km - one.place.radius_km)) {
    const { place } = entry;
    const step = stepOf(entry.mentions, breaks);
    const add = (layer, look) => layers[layer].push({ ...target(entry), place, ...look });
    if (place.kind === "sea") add("under", { fill: WATER[step] });
    else if (!atlas.outlines[place.place_id]) continue;
    else if (place.kind === "country") add("land", { fill: LAND[step] });
    else if (place.kind === "lake") add("over", { fill: WATER[step] });
    else if (place.kind === "river") add("over", { stroke: "#6f9cc4", width: 0.7 + 0.45 * step, reach: reachOf(place) * (1 + step * step) });
    else if (OUTLINED_KINDS.includes(place.kind)) {
      const outshines = place.kind === "state" && step > (countrySteps.get(place.country) ?? 0);
      add("land", outshines ? { fill: LAND[step] } : { stroke: `${BORDER}b0`, reach: reachOf(place) });
    }
  }
  return layers;
}
