// The Corrections tab: the reader's list, the queue of doubtful names, and the form for a mention.

import { button, h, heading, link, note, notice, subheading } from "atlas/base/dom.js";
import { counted, joined, number, printable } from "atlas/base/format.js";
import { rows } from "atlas/base/lists.js";
import { get, go, leave } from "atlas/base/state.js";
import { correctionForm } from "atlas/corrections/form.js";
import {
  download,
  isFilledIn,
  isKept,
  loadApplied,
  pending,
  remove,
} from "atlas/corrections/list.js";
import { load, records } from "atlas/data/chunks.js";
import { loadDocuments } from "atlas/data/documents.js";
import { loadNames } from "atlas/data/names.js";
import { markAt, passageNear } from "atlas/data/texts.js";
import { quoteAt, underTitle } from "atlas/views/quotes.js";

/** The form for the mention that the state's `fix` gives, as its offset and its document's id.
 * @returns {Promise<View>} */
export async function fixView() {
  const [, offset, id] = /^(\d+) (.*)$/s.exec(get("fix")) ?? [];
  const doc = (await loadDocuments()).byId.get(id);
  const passage = doc && (await passageNear({ doc: doc.index, start_char: Number(offset) }));
  const mark = passage && markAt(passage, Number(offset));
  const close = () => leave("fix");
  if (!doc || !mark) {
    return {
      scenes: [{}],
      panel: [link("← Back", close), notice("The mention in the link is not in this atlas.")],
    };
  }
  const names = await loadNames();
  const subject = {
    name: names.name[mark.name],
    key: names.key[mark.name],
    mention: { doc, mark },
  };
  const { content, scene } = await correctionForm(subject, close, button("Cancel", close));
  const panel = [
    link("← Back", close),
    heading(`Correct “${subject.name}”`),
    await quoteAt(doc, mark.start_char, false),
    content,
  ];
  return { panel, scenes: [scene] };
}

/** @returns {Promise<View>} */
export async function correctionsView() {
  /** @type {Doubts} */
  const doubts = await load("doubts");
  const applied = (await loadApplied()).filter(isFilledIn);
  const all = records(doubts.names);
  const done = new Set(
    pending()
      .filter(({ cells }) => !cells.doc_id)
      .map(({ key }) => key),
  );
  const queue = all.filter(({ key }) => !done.has(key));
  const current = all.find(({ key }) => key === get("doubt"));
  if (current)
    return oneDoubt(
      current,
      queue.find(({ index }) => index > current.index),
      doubts,
    );

  /** @type {(doubt: Doubt) => import("atlas/base/lists.js").Row} */
  const describe = (doubt) => ({
    name: doubt.name,
    detail: `in ${counted(doubt.documents, "document")}`,
    figures: [[number(doubt.mentions)]],
    open: () => check(doubt),
  });
  const panel = [
    await yourList(applied.length),
    subheading("Names to check"),
    note(
      "The gazetteer lacks these names, or the model doubts them. Those most worth correcting come first, with their mentions in doubt.",
    ),
    all.length < doubts.all &&
      notice(
        `The atlas has ${number(all.length)} of the ${number(doubts.all)}: the first that it quotes. The table doubtful_names has them all.`,
      ),
    queue.length
      ? [
          button("Start with the first", () => check(queue[0]), "start"),
          await rows(queue, describe),
        ]
      : note("None is left."),
  ];
  return { panel, scenes: [{}] };
}

/** @param {Doubt | undefined} doubt */
const check = (doubt) => go({ doubt: doubt?.key }, { reframe: true });

/** @param {number} applied */
async function yourList(applied) {
  const { byId } = await loadDocuments();
  /** @param {Correction} correction */
  const line = (correction) => {
    const { name, doc_id, start_char, note: meaning } = correction.cells;
    const where = doc_id
      ? `${start_char ? "one mention " : ""}in ${byId.get(doc_id)?.title ?? doc_id}`
      : "everywhere";
    const undo = link("Remove", () => {
      remove(correction);
      go({}, { replace: true });
    });
    return h(
      "li.across",
      null,
      h(
        "span",
        null,
        h("b", null, printable(name)),
        ` → ${printable(meaning)}`,
        h("small", null, printable(where)),
      ),
      undo,
    );
  };
  const own = pending();
  const save = h(
    "button.primary",
    { id: "download", onclick: download, disabled: !own.length && !applied },
    "Download corrections.csv",
  );
  const merged = applied
    ? ` together with the ${counted(applied, "correction")} that this run applied`
    : "";
  return [
    subheading("Your corrections"),
    own.length
      ? h("ul.corrections", null, own.map(line))
      : note("None yet. Use “Wrong place?” under any passage, or check the names below."),
    !isKept() &&
      notice("This browser does not let the page keep the list. Download it before you leave."),
    h("p", null, save),
    note(
      `The file has your list${merged}. The map changes once you give it to `,
      h("code", null, "toposcope run --corrections"),
      ". Until then the list is only in this browser.",
    ),
  ];
}

/** @type {(doubt: Doubt & {index: number}, next: Doubt | undefined, doubts: Doubts) => Promise<View>} */
async function oneDoubt(doubt, next, doubts) {
  const { all } = await loadDocuments();
  const examples = records(doubts.examples).filter((example) => example.doubt === doubt.index);
  const quotes = examples.map(async ({ doc, start_char }) =>
    underTitle(all[doc], false, await quoteAt(all[doc], start_char)),
  );
  const [first, ...others] = await Promise.all(quotes);
  const { content, scene } = await correctionForm(
    doubt,
    () => check(next),
    button("Skip", () => check(next), "skip"),
  );
  const panel = [
    link("← All corrections", () => leave("doubt")),
    heading(doubt.name),
    note(
      joined(
        `Name ${number(doubt.index + 1)} of ${number(doubts.names.key.length)}`,
        `${counted(doubt.mentions, "mention")} in doubt`,
      ),
    ),
    first,
    others.length > 0 &&
      h("details", null, h("summary.link", null, counted(others.length, "more passage")), others),
    content,
  ];
  return { panel, scenes: [scene] };
}
