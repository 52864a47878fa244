// Lists that grow, and that are as the reader left them on coming back.

import { fill, h, link, note } from "atlas/base/dom.js";
import { number, printable } from "atlas/base/format.js";
import { memory } from "atlas/base/state.js";

/**
 * Items drawn a few at a time, with a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement | Promise<HTMLElement>} draw
 * @param {{id: string, first: number, next: number, into?: HTMLElement}} options
 */
export async function paged(items, draw, { id, first, next, into = h("div") }) {
  const { shown } = memory();
  const more = link("", async () => {
    const added = await add(next);
    shown[id] = into.childElementCount;
    added[0]?.querySelector("button")?.focus();
  });
  /** @param {number} count */
  async function add(count) {
    more.disabled = true;
    const start = into.childElementCount;
    const added = await Promise.all(items.slice(start, start + count).map(draw));
    into.append(...added);
    const left = items.length - into.childElementCount;
    const textContent = `Show more (${number(left)} left)`;
    Object.assign(more, { disabled: false, hidden: !left, textContent });
    return added;
  }
  await add(shown[id] ?? first);
  return [into, more];
}

/** `figures` follow the name. Each has a text, and may have a bar from 0 to 1.
 * @typedef {{name: string, detail?: string, figures: [string, number?][], open: () => unknown, current?: boolean}} Row */

/**
 * A list of buttons.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Row} describe
 */
export function rows(items, describe, { id = "rows", first = 50, tall = false } = {}) {
  /** @param {Item} item */
  const draw = (item) => {
    const { name, detail, figures, open, current = false } = describe(item);
    const parts = figures.map(([text, bar]) => [
      bar !== undefined && h("span.bar", null, h("i", { style: `width:${100 * bar}%` })),
      h("span.value", null, text),
    ]);
    const described = detail && h("small", null, printable(detail));
    const label = h("span.name", { dir: "auto" }, printable(name), " ", described);
    const properties = { onclick: () => open(), ariaCurrent: String(current) };
    return h("li", null, h("button", properties, label, parts));
  };
  return paged(items, draw, { id, first, next: 100, into: h(tall ? "ul.rows.tall" : "ul.rows") });
}

/**
 * A search box, and what `draw` makes of its text. Enter opens the first result.
 * @param {string} label
 * @param {(query: string) => Promise<Content>} draw
 */
export async function searchable(label, draw) {
  const remembered = memory();
  const results = h("div", { id: "results" });
  const value = remembered.search ?? "";
  const named = { id: "search", placeholder: label, ariaLabel: label };
  const input = h("input", { ...named, type: "search", value, autocomplete: "off" });
  async function update() {
    const query = input.value;
    remembered.search = query;
    results.ariaBusy = "true";
    const content = await draw(query.trim());
    if (query !== input.value) return;
    fill(results, content);
    results.ariaBusy = "false";
  }
  let updated = update();
  input.oninput = () => {
    remembered.shown = {};
    updated = update();
  };
  input.onkeydown = async ({ key }) => {
    if (key !== "Enter" || !input.value.trim()) return;
    await updated;
    /** @type {HTMLElement | null} */ (results.querySelector(".rows button"))?.click();
  };
  await updated;
  return { input, results };
}

export const nothingMatches = () => note("Nothing matches.");
