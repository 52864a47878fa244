// Filters on documents, by their metadata, and on mentions, by confidence and kind.

const MOST_CHOICES = 300;
const FILTER_KEY = /^(confidence|nodemonyms|rough)$|^(is|has|from|to)\./;

const activeFilters = () => Object.keys(state).filter((key) => FILTER_KEY.test(key));

/** For each document, whether it passes the metadata filters. */
function passingDocuments({ all, fields }) {
  const tests = fields.flatMap(({ name, type, values }) => {
    const [is, has, from, to] = ["is", "has", "from", "to"].map((test) => state[`${test}.${name}`]);
    const typed = type === "number" ? Number : String;
    const part = has && folded(has);
    const own = [
      is && ((value) => value === is),
      has && ((value) => folded(String(value)).includes(part)),
      from && ((value) => value >= typed(from)),
      to && ((value) => value <= typed(to)),
    ];
    return own.filter(Boolean).map((test) => (row) => [values[row] ?? []].flat().some(test));
  });
  return all.map((doc) => tests.every((test) => test(doc.index)));
}

/** A test of a mention's document, confidence and being a demonym, within one book if given. */
function mentionTest(documents, book) {
  const passing = book ? documents.all.map((doc) => doc === book) : passingDocuments(documents);
  const [least, demonyms] = [Number(state.confidence) || 0, !state.nodemonyms];
  return (doc, percent, demonym) => passing[doc] && percent >= least && (demonyms || !demonym);
}

/** The places that pass the filters with their counts, the most mentioned first. */
async function tally(book) {
  let found = atlas.places.map((place) => ({ place, mentions: place.mentions, documents: place.documents }));
  const recount = Boolean(book) || activeFilters().some((key) => key !== "rough");
  if (recount) {
    const [documents, counts] = await Promise.all([loadDocuments(), load("counts")]);
    const passes = mentionTest(documents, book);
    found = atlas.places.map((place) => ({ place, mentions: 0, documents: 0, last: -1 }));
    counts.place.forEach((place, row) => {
      const [entry, doc] = [found[place], counts.doc[row]];
      if (!passes(doc, counts.percent[row], counts.demonym[row])) return;
      entry.mentions += counts.count[row];
      entry.documents += doc !== entry.last;
      entry.last = doc;
    });
  }
  const shown = found.filter(({ mentions }) => mentions > 0);
  const sampled = recount && !book && atlas.documents.drawn < atlas.documents.all;
  return { entries: shown.sort((one, other) => other.mentions - one.mentions), sampled };
}

function documentSampleNote(what) {
  const { drawn, all } = atlas.documents;
  return drawn < all && sampleNote(`${what} a random sample of ${number(drawn)} of the ${number(all)} documents.`);
}

async function buildFilters() {
  const { fields } = await loadDocuments();
  const tick = (name, text) => h("label", null, h("input", { type: "checkbox", name, value: "yes" }), ` ${text}`);
  const clear = () => go(Object.fromEntries(activeFilters().map((key) => [key, null])));
  fill(byId("filter-fields"),
    h("label", null, "Confidence of at least ", h("span", { id: "least" }),
      h("input", { type: "range", name: "confidence", min: 0, max: 95, step: 5 })),
    tick("nodemonyms", "Leave out words such as “Kenyan”"),
    tick("rough", "Draw the names that are placed only roughly"),
    fields.map(fieldControl),
    link("Clear the filters", clear));
  byId("filter-fields").oninput = ({ target: { name, type, value, checked } }) => {
    const unset = type === "checkbox" ? !checked : type === "range" && value === "0";
    go({ [name]: unset ? null : value }, { replace: true });
  };
  syncFilters();
}

function fieldControl({ name, type, values }) {
  const label = printable(name);
  if (type !== "text") {
    const end = (side) => h("input", { type, name: `${side}.${name}`, step: "any", placeholder: side, "aria-label": `${label} ${side}` });
    return h("div", null, label, h("div.across", null, end("from"), end("to")));
  }
  const choices = [...new Set(values.flat())].filter(Boolean);
  if (choices.length > MOST_CHOICES) {
    return h("label", null, label, h("input", { type: "search", name: `has.${name}`, placeholder: "contains" }));
  }
  const options = choices.sort(new Intl.Collator().compare).map((choice) => option(choice, choice));
  return h("label", null, label, h("select", { name: `is.${name}` }, option("", "any"), options));
}

/** Make the controls agree with the state. */
function syncFilters() {
  const count = activeFilters().length;
  byId("filter-count").textContent = count ? `(${count} on)` : "";
  for (const control of byId("filter-fields").querySelectorAll("[name]")) {
    const value = state[control.name] ?? (control.type === "range" ? "0" : "");
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
    if (control.type === "range") byId("least").textContent = `${control.value}%`;
  }
}
