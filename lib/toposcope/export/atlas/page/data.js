// The data, in chunks that are inside the page or in a folder beside it.

const arrivals = new Map();
const decoded = new Map();

function arrival(name) {
  if (!arrivals.has(name)) {
    const entry = {};
    entry.promise = new Promise((resolve, reject) => Object.assign(entry, { resolve, reject }));
    arrivals.set(name, entry);
  }
  return arrivals.get(name);
}

/** What each chunk's script calls. */
function atlasChunk(name, packed) {
  arrival(name).resolve(packed);
}

/** A chunk, made ready by `prepare` the first time that it is asked for. */
function load(name, prepare = (content) => content) {
  if (!decoded.has(name)) {
    if (OPTIONS.folder && name !== "index") request(name);
    decoded.set(name, arrival(name).promise.then(unpack).then(prepare));
  }
  return decoded.get(name);
}

function request(name) {
  // The folder is named after the run, so a page left open overnight never mixes two runs.
  const src = `${OPTIONS.folder}/${name}.js`;
  const onerror = () => {
    arrival(name).reject(new Error(
      `${src} is missing. If a newer run was published, reload the page. ` +
      "If the page was moved, move its folder with it."));
    arrivals.delete(name);
    decoded.delete(name);
  };
  document.head.append(h("script", { src, onerror }));
}

function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** A table's columns as one object for each row. */
function records(table) {
  const columns = Object.entries(table).filter(([, values]) => Array.isArray(values));
  return columns[0][1].map((_, index) => {
    const record = { index };
    for (const [name, values] of columns) record[name] = values[index];
    return record;
  });
}

/** How many of the ascending `breaks` a value reaches. */
const stepOf = (value, breaks) => breaks.filter((low) => value >= low).length;

let atlas; // The chunk that the first view needs.

async function loadAtlas() {
  atlas = await load("index");
  atlas.places = records(atlas.places);
  atlas.base = records(atlas.base);
  for (const place of [...atlas.places, ...atlas.base]) {
    Object.assign(place, project(place.lat, place.lon));
    place.key ??= String(place.place_id);
  }
  atlas.byKey = new Map(atlas.places.map((place) => [place.key, place]));
}

function loadDocuments() {
  return load("documents", ({ fields, ...columns }) => {
    const author = fields.find((field) => /^(author|creator)s?$/i.test(field.name));
    const all = records(columns);
    for (const doc of all) {
      doc.title ||= doc.id;
      doc.byline = [author?.values[doc.index] ?? []].flat().join(", ");
    }
    return { all, fields, byId: new Map(all.map((doc) => [doc.id, doc])) };
  });
}

/** The rows of one place or document, from the chunk that `firsts` says they are in. */
async function loadRows(kind, firsts, column, owner) {
  const chunk = await load(`${kind}-${stepOf(owner, firsts) - 1}`, records);
  return chunk.filter((row) => row[column] === owner);
}
