// The filters above the panel. Only those that apply to the view are shown, or counted as on.

import { byId, fill, h, link, note } from "atlas/base/dom.js";
import { printable } from "atlas/base/format.js";
import { cleared, get, go } from "atlas/base/state.js";
import { once } from "atlas/data/chunks.js";
import { loadDocuments } from "atlas/data/documents.js";
import { fieldControl } from "atlas/filters/controls.js";
import { activeFilters } from "atlas/filters/selection.js";

const drawer = /** @type {HTMLDetailsElement} */ (byId("filters"));
/** @type {FilterGroup[]} */
let applying = [];

/** @type {(name: string, text: string) => Control} */
function tickControl(name, text) {
  const box = h("input", { type: "checkbox", name });
  box.onchange = () => go({ [name]: box.checked ? "yes" : null }, { replace: true });
  const sync = () => Object.assign(box, { checked: Boolean(get(name)) });
  return { element: h("label.field", null, box, ` ${text}`), sync };
}

/** @returns {Control} */
function confidenceControl() {
  const least = h("span");
  const slider = h("input", { type: "range", name: "confidence", min: "0", max: "95", step: "5" });
  slider.oninput = () => go({ confidence: slider.valueAsNumber || null }, { replace: true });
  const sync = () => {
    slider.value = get("confidence") || "0";
    fill(least, `${slider.value}%`);
  };
  return { element: h("label.field", null, "Confidence of at least ", least, slider), sync };
}

const loadControls = once(async () => {
  const documents = await loadDocuments();
  const { fields, fieldsLeftOut } = documents;
  const controls = fields.map((field) => fieldControl(documents, field));
  if (fieldsLeftOut.length) {
    const element = note(printable(`The atlas has no room for ${fieldsLeftOut.join(", ")}.`));
    controls.push({ element, sync() {} });
  }
  return {
    documents: controls,
    confidence: [confidenceControl()],
    mentions: [
      tickControl("demonyms", "Count words such as “Kenyan” too"),
      tickControl("rough", "Draw the names that are placed only roughly"),
    ],
  };
});

const clear = link("Clear the filters", () => go(cleared(activeFilters(applying))));

/** @param {FilterGroup[]} groups */
export async function showFilters(groups) {
  applying = groups;
  const count = new Set(activeFilters(groups).map((key) => key.replace(/^to\./, "from."))).size;
  drawer.hidden = !groups.length;
  fill(byId("filter-count"), count > 0 && `(${count} on)`);
  if (!drawer.open) return;
  const all = await loadControls();
  const controls = applying.flatMap((group) => all[group]);
  fill(
    byId("filter-fields"),
    controls.map(({ element }) => element),
    clear,
  );
  for (const control of controls) control.sync();
}

drawer.ontoggle = () => showFilters(applying);
