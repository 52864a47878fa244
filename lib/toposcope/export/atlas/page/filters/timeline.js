// The timeline under the map: mentions by their documents' dates. A bar is also a filter.

import { h, link } from "atlas/base/dom.js";
import { counted, joined, printable } from "atlas/base/format.js";
import { get, go } from "atlas/base/state.js";
import { atlas, isSample } from "atlas/data/atlas.js";
import { loadDocuments } from "atlas/data/documents.js";
import { countMentions, passingDocuments } from "atlas/filters/selection.js";

const MOST_BARS = 62;
const DAY = 86_400_000;

/** Periods of one length, numbered in order. `ends` gives the first and last date of one.
 * @typedef {{numberOf: (date: string) => number, ends: (period: number) => string[]}} Periods */

/** @type {(field: Field, dates: string[]) => Periods[]} */
function waysToDivide({ type }, dates) {
  const year = (/** @type {number} */ value) =>
    String(value).padStart(type === "date" ? 4 : 0, "0");
  /** @type {Periods} */
  const days = {
    numberOf: (date) => Date.parse(date) / DAY,
    ends: (day) => [new Date(day * DAY).toISOString().slice(0, 10)],
  };
  /** @type {Periods} */
  const months = {
    numberOf: (date) => 12 * Number.parseInt(date, 10) + Number(date.slice(5, 7)) - 1,
    ends: (month) => [
      `${year(Math.floor(month / 12))}-${String((month % 12) + 1).padStart(2, "0")}`,
    ],
  };
  /** @type {Periods[]} */
  const years = [1, 5, 10, 25, 100, 250].map((length) => ({
    numberOf: (date) => Math.floor(Number.parseInt(date, 10) / length),
    ends: (period) => [...new Set([period * length, (period + 1) * length - 1])].map(year),
  }));
  const allHave = (/** @type {string} */ like) =>
    dates.every(({ length }) => length >= like.length);
  return [allHave("1877-03-09") ? days : [], allHave("1877-03") ? months : [], years].flat();
}

/** The shortest periods of which the dates span few enough.
 * @type {(field: Field, dates: string[]) => (Periods & {first: number, count: number}) | undefined} */
function divide(field, dates) {
  for (const periods of waysToDivide(field, dates)) {
    const numbers = dates.map(periods.numberOf).sort((one, other) => one - other);
    const count = numbers[numbers.length - 1] - numbers[0] + 1;
    if (count <= MOST_BARS) return { ...periods, first: numbers[0], count };
  }
}

/** The timeline of one place or of all, if the documents have dates.
 * @type {(place?: Place) => Promise<Content>} */
export async function timeline(place) {
  if (!atlas.hasDates) return null;
  const documents = await loadDocuments();
  const { all, fields, dates: field } = documents;
  const dates = [...new Set(all.map((doc) => doc.date))].filter(Boolean);
  const periods = field && dates.length > 1 && divide(field, dates);
  if (!periods) return null;

  // The bars outside the chosen period stay, so that it can be widened or moved.
  const among = passingDocuments(
    documents,
    fields.filter((other) => other !== field),
  );
  const periodOf = all.map(({ date }) => (date ? periods.numberOf(date) - periods.first : -1));
  const counts = new Array(periods.count).fill(0);
  await countMentions(among, (own, doc, mentions) => {
    if (periodOf[doc] >= 0 && (!place || own === place.index)) counts[periodOf[doc]] += mentions;
  });
  const undated = among.filter((doc) => !doc.date).length;
  const title = joined(
    printable(`Mentions${place ? ` of ${place.name}` : ""} by ${field.name}`),
    isSample && "in the sample",
    undated > 0 && `${counted(undated, "document")} undated`,
  );
  return drawBars(
    title,
    field,
    counts.map((count, at) => ({ count, ends: periods.ends(periods.first + at) })),
    periods,
  );
}

/** @type {(title: string, field: Field, bars: {count: number, ends: string[]}[], periods: Periods) => Content} */
function drawBars(title, { name }, bars, { numberOf }) {
  const [from, to] = [get(`from.${name}`), get(`to.${name}`)];
  /** @type {(first: string, last: string) => unknown} */
  const choose = (first, last) => go({ [`from.${name}`]: first, [`to.${name}`]: last });
  const most = Math.max(1, ...bars.map(({ count }) => count));
  const buttons = bars.map(({ count, ends }, at) => {
    const [first, last = first] = ends;
    const isBefore =
      from && last.slice(0, from.length) !== from && numberOf(first) < numberOf(from);
    const isAfter = to && first.slice(0, to.length) !== to && numberOf(first) > numberOf(to);
    const text = `${ends.join(" to ")}: ${counted(count, "mention")}`;
    /** @param {MouseEvent} event */
    const onclick = ({ shiftKey }) => {
      if (shiftKey && from && to) return isBefore ? choose(first, to) : choose(from, last);
      return from === first && to === last ? choose("", "") : choose(first, last);
    };
    const className = isBefore || isAfter ? "outside" : "";
    const bar = h("i", { style: `height:${count ? Math.max((100 * count) / most, 3) : 0}%` });
    return h(
      "button",
      { id: `period-${at}`, className, title: text, ariaLabel: text, onclick },
      bar,
    );
  });
  const hint = h("span.hint", null, "Click a bar to filter, and shift-click another to widen");
  const ticks = new Set([0, 0.25, 0.5, 0.75].map((share) => Math.floor(share * bars.length)));
  const axis = bars.map(({ ends }, at) => h("span", null, ticks.has(at) && ends[0]));
  return [
    h(
      "div.across",
      null,
      h("b", null, title),
      from || to ? link("Show all dates", () => choose("", "")) : hint,
    ),
    h("div.bars", null, buttons),
    h("div.axis", null, axis),
  ];
}
