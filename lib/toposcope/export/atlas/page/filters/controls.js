// The controls that choose documents by one field. Their keys in the state start with `prefix`.

import { fill, h, note } from "atlas/base/dom.js";
import { number, printable } from "atlas/base/format.js";
import { ranked, searchOf } from "atlas/base/search.js";
import { get, getAll, go } from "atlas/base/state.js";
import { ID_FIELD } from "atlas/data/documents.js";

const MOST_LISTED = 200;
const FEWEST_SEARCHED = 8;
const DATE = /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/;

/** @param {Field} field */
export const fieldLabel = ({ name }) => (name === ID_FIELD ? "book or document" : printable(name));

/** @type {(documents: Documents, field: Field, value: string) => string} */
const valueLabel = ({ byId }, { name }, value) =>
  printable((name === ID_FIELD && byId.get(value)?.title) || value);

/** What is chosen in a field, in words, or nothing.
 * @type {(documents: Documents, field: Field, prefix: string) => string} */
export function choiceLabel(documents, field, prefix) {
  const [has, from, to] = ["has", "from", "to"].map((test) =>
    get(`${prefix}${test}.${field.name}`),
  );
  const values = getAll(`${prefix}is.${field.name}`).map((value) =>
    valueLabel(documents, field, value),
  );
  const range = from && to ? `${from} to ${to}` : (from && `from ${from}`) || (to && `up to ${to}`);
  return [...values, has && `with “${has}”`, range].filter(Boolean).join("; ");
}

/** @type {(documents: Documents, field: Field, prefix?: string, label?: string) => Control} */
export const fieldControl = (documents, field, prefix = "", label = fieldLabel(field)) =>
  field.type === "text"
    ? valuesControl(documents, field, prefix, label)
    : rangeControl(field, prefix, label);

/** @type {(field: Field, prefix: string, label: string) => Control} */
function rangeControl({ name, type }, prefix, label) {
  const isValid = (/** @type {string} */ text) =>
    !text || (type === "date" ? DATE.test(text) : Number.isFinite(Number(text)));
  const advice =
    type === "date" ? "Write a date as 1877, 1877-03 or 1877-03-09." : "Write a number.";
  const problem = h("small.problem", { role: "alert" });
  const inputs = ["from", "to"].map((side) => {
    const named = { name: `${prefix}${side}.${name}`, ariaLabel: `${label} ${side}` };
    const input = h("input", { ...named, placeholder: side, autocomplete: "off" });
    input.onchange = () => fill(problem, !isValid(input.value.trim()) && advice);
    input.oninput = () => {
      if (!isValid(input.value.trim())) return;
      fill(problem);
      go({ [input.name]: input.value.trim() }, { replace: true });
    };
    return input;
  });
  const sync = () => {
    for (const input of inputs) if (input !== document.activeElement) input.value = get(input.name);
  };
  return { element: h("div.field", null, label, h("div.across", null, inputs), problem), sync };
}

/** @type {(documents: Documents, field: Field, prefix: string, label: string) => Control} */
function valuesControl(documents, field, prefix, label) {
  const key = `${prefix}is.${field.name}`;
  const grouped = Map.groupBy(field.values.flat().filter(Boolean), String);
  const choices = [...grouped].map(([value, { length }]) => ({
    value,
    documents: length,
    text: valueLabel(documents, field, value),
    byline: field.name === ID_FIELD ? (documents.byId.get(value)?.byline ?? "") : "",
  }));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  /** @type {ReturnType<typeof searchOf<(typeof choices)[number]>> | undefined} */
  let search;
  const [chosen, list] = [h("span.chosen"), h("div.choices")];
  const input = h("input", { type: "search", placeholder: "Find", ariaLabel: `Find in ${label}` });
  input.hidden = choices.length < FEWEST_SEARCHED;

  /** @param {(typeof choices)[number]} choice */
  function tick({ value, text, byline, documents: count }) {
    const box = h("input", { type: "checkbox", name: key, value });
    box.onchange = () => {
      const others = getAll(key).filter((other) => other !== value);
      go({ [key]: box.checked ? [...others, value] : others }, { replace: true });
    };
    return h(
      "label",
      null,
      box,
      h("span", null, text, " ", h("small", null, byline || (count > 1 && number(count)))),
    );
  }
  function sync() {
    fill(chosen, choiceLabel(documents, field, prefix));
    const values = getAll(key);
    for (const box of list.querySelectorAll("input")) box.checked = values.includes(box.value);
  }
  function draw() {
    search ??= searchOf(choices, ({ text, byline }) => [text, byline]);
    const isChosen = (/** @type {{value: string}} */ { value }) =>
      Number(getAll(key).includes(value));
    const found = input.value.trim()
      ? ranked(search(input.value), (choice) => choice.documents)
      : ranked([choices.toSorted((one, other) => compare(one.text, other.text))], isChosen);
    const left = found.length - MOST_LISTED;
    const more = left > 0 && note(`Search for any of ${number(left)} more.`);
    fill(
      list,
      found.slice(0, MOST_LISTED).map(tick),
      more,
      !found.length && note("Nothing matches."),
    );
    sync();
  }
  input.oninput = draw;
  const summary = h("summary", null, label, " ", chosen);
  return { element: h("details.field", { ontoggle: draw }, summary, input, list), sync };
}
