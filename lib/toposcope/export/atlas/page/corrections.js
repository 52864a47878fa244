// A line for the corrections file, for a name that was put in the wrong place.

const CORRECTIONS_HEADER = "name,doc_id,place_id,lat,lon,note";

/** Text as a CSV cell that no spreadsheet takes for a formula. */
function csvCell(text) {
  const inert = text.replace(/^(?=[\s\p{C}]*[=+\-@＝＋－＠])/u, "'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** The `place_id`, `lat` and `lon` cells for a typed id or point, or null if it is neither. */
function typedTarget(text) {
  if (/^-?\d+$/.test(text.trim())) return [text.trim(), "", ""];
  const [lat, lon, ...rest] = text.trim().split(/[\s,;]+/).map((part) => Number(part || NaN));
  return !rest.length && Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? ["", lat, lon] : null;
}

async function offerCorrection(written, place, doc) {
  const name = printable(written).trim();
  const { names, places } = await load("namesakes");
  const own = names.indexOf(name);
  const others = records(places).filter((other) => other.of === own && other.place_id !== place.place_id);
  const described = (other) => `${other.name} (${placeDetail(other)}; ${other.lat.toFixed(1)}, ${other.lon.toFixed(1)})`;

  const meaning = h("select", { id: "meaning" },
    others.map((other) => option(other.place_id, described(other))),
    option("", "Somewhere else…"),
    option("none", "It is not a place"));
  const typed = h("input", { id: "typed", placeholder: "-17.45, 35.03" });
  const typedLabel = h("label", null, "Its latitude and longitude, or its GeoNames id", typed);
  const scope = h("select", { id: "scope" }, option(doc.id, `In ${doc.title}`), option("", "In every document"));
  const line = h("textarea", { id: "line", readOnly: true, rows: 2 });
  const button = h("button.primary", { onclick: () => copy(line.value, "Line").then(() => dialog.close()) }, "Copy the line");
  const dialog = byId("dialog");

  dialog.oninput = () => {
    const target = meaning.value ? [meaning.value, "", ""] : typedTarget(typed.value);
    const remark = csvCell(`not ${printable(place.name)}${place.country ? ` (${place.country})` : ""}`);
    line.value = target ? [csvCell(name), csvCell(scope.value), ...target, remark].join(",") : "";
    typedLabel.hidden = Boolean(meaning.value);
    button.disabled = !target;
  };
  fill(dialog,
    h("h2", { id: "dialog-title" }, `Correct “${name}”`),
    note(`It is now ${place.name} (${placeDetail(place)}).`),
    h("label", null, "What does it mean?", meaning),
    typedLabel,
    h("label", null, "Where?", scope),
    h("label", null, "The line", line),
    note(`Add it to a CSV file under the header ${CORRECTIONS_HEADER} and run toposcope with --corrections FILE.`),
    h("div.across", null, button, h("button.plain", { onclick: () => dialog.close() }, "Close")));
  dialog.oninput();
  dialog.showModal();
}
