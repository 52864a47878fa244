// The form that corrects one name, and the map on which its meaning can be chosen.

import { fill, h, note, toast } from "atlas/base/dom.js";
import { counted, printable, sum } from "atlas/base/format.js";
import { add, pending } from "atlas/corrections/list.js";
import {
  meaningsOfTyped,
  NO_PLACE,
  namesakesOf,
  pointMeaning,
} from "atlas/corrections/meanings.js";
import { atlas, isSample, placeDetail, places } from "atlas/data/atlas.js";
import { usesOf } from "atlas/data/names.js";
import { panes, showScenes } from "atlas/map/panes.js";
import { project } from "atlas/map/projection.js";

/** @import { Meaning } from "atlas/corrections/meanings.js" */
/** A name, and the mention of it that the reader has before them, if there is one.
 * @typedef {{name: string, key: string, mention?: {doc: Doc, mark: Mark}}} Subject */
/** @typedef {Awaited<ReturnType<typeof usesOf>>} Uses */
/** @typedef {{label: string, cells: Record<string, string>, uses: Uses}} Scope */

const DOT_SIZE = 0.07;

/** @param {Uses} uses */
const mentionsIn = (uses) => sum(uses.map(({ count }) => count));

/** Where some uses are placed now, the commonest answer first.
 * @param {Uses} uses */
const answersOf = (uses) =>
  [...Map.groupBy(uses, ({ place }) => place)]
    .map(([row, own]) => ({ place: row < 0 ? undefined : places[row], mentions: mentionsIn(own) }))
    .sort((one, other) => other.mentions - one.mentions);

/** @type {(subject: Subject, uses: Uses) => Scope[]} */
function scopesOf({ mention }, uses) {
  const documents = counted(new Set(uses.map(({ doc }) => doc)).size, "document");
  const mentions = `${isSample ? "at least " : ""}${counted(mentionsIn(uses), "mention")}`;
  const everywhere = { label: `Everywhere: ${mentions} in ${documents}`, cells: {}, uses };
  if (!mention) return [everywhere];
  const { doc, mark } = mention;
  const own = uses.filter((use) => use.doc === doc.index);
  const atLeast = doc.index < atlas.documents.drawn ? "" : "at least ";
  return [
    {
      label: "This mention alone",
      cells: { doc_id: doc.id, start_char: String(mark.start_char) },
      uses: [{ place: mark.place, doc: doc.index, count: 1 }],
    },
    {
      label: `In ${doc.title}: ${atLeast}${counted(mentionsIn(own), "mention")}`,
      cells: { doc_id: doc.id },
      uses: own,
    },
    everywhere,
  ];
}

/** @param {Scope} scope */
function effectOf({ uses }) {
  const answers = answersOf(uses).map(({ place, mentions }) => {
    const where = place ? `${place.name} (${placeDetail(place)})` : "no point";
    return uses.length > 1 ? `${where}, ${counted(mentions, "time")}` : where;
  });
  const more = answers.length > 3 ? `; and ${counted(answers.length - 3, "other answer")}` : "";
  return printable(`Now:  ${answers.slice(0, 3).join("; ")}${more}.`);
}

/** @type {(name: string, checked: boolean, choose: () => void, ...label: Content[]) => HTMLElement} */
const radio = (name, checked, choose, ...label) =>
  h(
    "label.option",
    null,
    h("input", { type: "radio", name, checked, onchange: choose }),
    h("span", null, label),
  );

class CorrectionForm {
  /** @type {Meaning | undefined} */
  chosen;
  typed = h("input", {
    id: "meaning",
    type: "search",
    autocomplete: "off",
    placeholder: "A place, coordinates or a GeoNames id",
  });
  options = h("div.options", { id: "meanings" });
  effect = note();
  submit = h("button.primary", { id: "add", type: "button", disabled: true });

  /**
   * @param {Subject} subject
   * @param {Scope[]} scopes
   * @param {Meaning[]} namesakes
   * @param {Place[]} present the places that the name has now
   */
  constructor(subject, scopes, namesakes, present) {
    this.subject = subject;
    this.scopes = scopes;
    this.scope = scopes[subject.mention ? 1 : 0];
    this.namesakes = this.offered = namesakes;
    this.present = present;
    this.typed.oninput = () => this.#search();
    this.#draw();
  }

  /** @param {() => unknown} done */
  content(done, /** @type {Content} */ besides) {
    const choose = (/** @type {Scope} */ scope) => {
      this.scope = scope;
      fill(this.effect, effectOf(scope));
      fill(
        this.submit,
        `Correct ${isSample && !scope.cells.doc_id ? "at least " : ""}${counted(mentionsIn(scope.uses), "mention")}`,
      );
    };
    choose(this.scope);
    this.submit.onclick = () => this.#add() && done();
    const scopes = this.scopes.map((scope) =>
      radio("scope", scope === this.scope, () => choose(scope), scope.label),
    );
    return [
      h(
        "fieldset",
        null,
        h("legend", null, "What does it mean?"),
        Object.assign(this.typed, { ariaLabel: "What does it mean?" }),
        this.options,
        note("Or click the spot on the map."),
      ),
      h("fieldset", null, h("legend", null, "Where?"), scopes, this.effect),
      h("div.footer", null, h("p.across", null, this.submit, besides)),
    ];
  }

  /** @returns {Scene} */
  scene() {
    const { DOT, ROUTE } = atlas.palette;
    const located = this.offered.flatMap((meaning) => {
      if (!meaning.point) return [];
      const open = () => this.#choose(meaning);
      const text = meaning.cells.place_id ? meaning.name : "Here";
      const tip = () => `${meaning.name}: ${meaning.detail}`;
      return [{ ...project(meaning.point), size: DOT_SIZE, fill: DOT, text, open, tip, meaning }];
    });
    const now = this.present.map(({ x, y, place_id }) => ({
      x,
      y,
      size: DOT_SIZE,
      fill: ROUTE,
      hollow: !place_id,
    }));
    const ringed = located.find(({ meaning }) => meaning === this.chosen);
    /** @type {Label[]} */
    const labels = located.map((dot) => ({ ...dot, look: dot === ringed ? "strong" : "dot" }));
    const first = now
      .slice(0, 1)
      .map((dot) => ({ ...dot, text: "now here", look: /** @type {const} */ ("guess") }));
    return {
      dots: [...now, ...located],
      labels: [...first, ...labels].sort(
        (one, other) => Number(other.look === "strong") - Number(one.look === "strong"),
      ),
      ringed,
      focus: [...now, ...located].map(({ x, y }) => ({ x, y, reach: 6 })),
      onPoint: (point) => {
        const meaning = pointMeaning(point);
        this.offered = [meaning, ...this.offered.filter(({ cells }) => cells.place_id)];
        this.#choose(meaning);
      },
    };
  }

  /** @param {string} [problem] */
  #draw(problem) {
    const option = (/** @type {Meaning} */ meaning) =>
      radio(
        "meaning",
        meaning === this.chosen,
        () => this.#show(meaning),
        printable(meaning.name),
        " ",
        h("small", null, printable(meaning.detail)),
      );
    fill(
      this.options,
      problem && h("p.problem", { role: "alert" }, problem),
      [...this.offered, NO_PLACE].map(option),
    );
    this.submit.disabled = !this.chosen;
  }

  /** @param {Meaning} meaning */
  #choose(meaning) {
    this.#show(meaning);
    this.#draw();
  }

  /** @param {Meaning} meaning */
  #show(meaning) {
    this.chosen = meaning;
    this.submit.disabled = false;
    showScenes([this.scene()]);
    if (meaning.point) panes[0].bringIntoView(meaning.point);
  }

  async #search() {
    const typed = this.typed.value.trim();
    this.options.ariaBusy = "true";
    const found = typed ? await meaningsOfTyped(typed) : this.namesakes;
    if (typed !== this.typed.value.trim()) return;
    this.offered = typeof found === "string" ? [] : found;
    this.chosen = undefined;
    this.#draw(typeof found === "string" ? found : undefined);
    this.options.ariaBusy = "false";
    if (this.options.isConnected) showScenes([this.scene()], this.offered.length ? "" : undefined);
  }

  #add() {
    if (!this.chosen) return false;
    const { name, key } = this.subject;
    const meant = printable(
      this.chosen.cells.place_id === "none"
        ? "no place"
        : `${this.chosen.name} (${this.chosen.detail.split(" · ")[0]})`,
    );
    add({ key, cells: { name, ...this.scope.cells, ...this.chosen.cells, note: meant } });
    toast(`Added. Download your ${counted(pending().length, "correction")} under Corrections.`);
    return true;
  }
}

/**
 * @param {Subject} subject
 * @param {() => unknown} done what follows once the correction is added
 * @param {Content} besides other buttons
 */
export async function correctionForm(subject, done, besides) {
  const uses = await usesOf(subject.key);
  const own = subject.mention && places[subject.mention.mark.place];
  const answers = answersOf(uses).flatMap(({ place }) => place ?? []);
  const namesakes = await namesakesOf(subject.key, answers);
  const form = new CorrectionForm(
    subject,
    scopesOf(subject, uses),
    namesakes,
    own ? [own] : answers.slice(0, 20),
  );
  return { content: form.content(done, besides), scene: form.scene() };
}
