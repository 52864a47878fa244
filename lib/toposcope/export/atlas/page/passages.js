// The passages that name a place.

/** A place's passages that pass the filters, in reading order, each with its `source`. */
async function loadPassages(place, book) {
  const [documents, found] = await Promise.all([
    loadDocuments(), loadRows("passages", atlas.firstPlaces, "place", place.index)]);
  const passes = mentionTest(documents, book);
  return found
    .filter((row) => passes(row.doc, row.percent, row.demonym))
    .map((row) => ({ ...row, source: documents.all[row.doc] }));
}

function passageFigure(place, { text: [before, name, after], percent, page, source }) {
  return h("figure", null,
    h("blockquote", { dir: "auto" }, printable(before), h("mark", null, printable(name)), printable(after)),
    h("figcaption", null,
      h("small", null, joined(page && `p. ${page}`, `${percent}% confident`)),
      link("Wrong place?", () => offerCorrection(name, place, source).catch(showFailure))));
}

const passageList = (place, passages, first) =>
  paged(h("div"), passages, (passage) => passageFigure(place, passage), first, 20);

/** Passages under their documents, the document with most of them first. */
function passagesByDocument(place, passages) {
  const groups = new Map(passages.map(({ source }) => [source, []]));
  for (const passage of passages) groups.get(passage.source).push(passage);
  const draw = ([doc, own]) => {
    const open = () => visit("books", { book: doc.id }, true);
    const title = h("cite", null, printable(doc.title));
    return h("article", null,
      doc.stops ? h("button", { onclick: open, title: "Follow its route" }, title) : title,
      h("div.note", null, joined(printable(doc.byline), counted(own.length, "passage"))),
      passageList(place, own, groups.size > 2 ? 1 : 10));
  };
  return paged(h("div"), [...groups].sort((one, other) => other[1].length - one[1].length), draw, 20);
}

function passageSampleNote(shown, mentions) {
  return shown < mentions && sampleNote(`A sample: ${number(shown)} of its ${counted(mentions, "passage")}. The mentions table has them all.`);
}
