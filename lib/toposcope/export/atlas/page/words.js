// The Words tab: where a word is used.

/** A word as the tables hold it. */
const wordKey = (text) => text.normalize("NFC").replace(/[\s_]+/g, " ").trim().toLowerCase();

/** The words that share a chunk with any word that starts like this one. */
function loadWords(start) {
  const [first = 0, second = 0] = Array.from(start, (letter) => letter.codePointAt(0));
  return load(`words-${(first * 131 + second) % atlas.words.chunks}`, ({ cell, share, ...columns }) => {
    let end = 0;
    return records(columns).map((entry) => {
      const start = end;
      end += entry.cells;
      const shares = () => cell.slice(start, start + entry.cells).map((cell, at) => ({ cell, share: share[start + at] }));
      return { ...entry, shares };
    });
  });
}

async function completions(start, limit) {
  const found = (await loadWords(start)).filter(({ word }) => word.startsWith(start));
  return found.sort((one, other) => other.count - one.count).slice(0, limit).map(({ word }) => word);
}

const wordChips = (words) =>
  h("div.chips", null, words.map((word) => h("button", { onclick: () => visit("words", { word }, true) }, printable(word))));

function wordForm() {
  const choices = h("datalist", { id: "completions" });
  const input = h("input", {
    id: "word", type: "search", value: state.word ?? "", list: choices.id, autocomplete: "off",
    placeholder: "Type a word", "aria-label": "Word",
    async oninput({ inputType }) {
      if (!inputType && input.value) return form.requestSubmit(); // A completion was chosen.
      const start = wordKey(input.value);
      const found = start.length > 1 ? await completions(start, 10) : [];
      if (start === wordKey(input.value)) fill(choices, found.map((word) => option(word, "")));
    },
  });
  const onsubmit = (event) => {
    event.preventDefault();
    visit("words", { word: input.value.trim() }, true);
  };
  const form = h("form.across", { onsubmit }, input, choices, h("button.primary", null, "Map it"));
  return form;
}

async function wordsView() {
  const word = wordKey(state.word ?? "");
  const entry = word && (await loadWords(word)).find((entry) => entry.word === word);
  if (!entry) return { scene: {}, panel: [wordForm(), word && (await unknownWord(word)), suggestions()] };

  const regions = await loadRegions();
  const shares = entry.shares().map(({ cell, share }) => ({ share, region: regions.at(cell) }));
  const { SHARE, SHARE_BREAKS } = atlas.palette;
  const scene = regionScene(shares.map(({ region, share }) => (
    { region, fill: SHARE[stepOf(share, SHARE_BREAKS)], weight: share, value: percent(share) })));
  const classes = [atlas.words.smallestShare, ...SHARE_BREAKS].map((share) => `${100 * share}%`);
  scene.legend = [colourKey("Share of the word’s uses, at least", SHARE, classes)];
  const describe = ({ region, share }) => (
    { name: region.label, value: percent(share), bar: share / shares[0].share, open: () => openRegion(region) });
  const panel = [
    wordForm(),
    heading(word),
    note(`${counted(entry.count, "use")} in the whole corpus`),
    h("h3", null, "Where it is used"),
    shares.length ? rows(shares, describe, { first: 15 }) : note("No region stands out."),
    suggestions(),
  ];
  return { scene, panel };
}

async function unknownWord(word) {
  const { kept, all } = atlas.words;
  const reason = kept < all
    ? `is not among the ${number(kept)} commonest of the ${number(all)} words, which are those that the atlas holds`
    : "has no map: it is not in the corpus, or it is a word such as “the”";
  const near = await completions(word.slice(0, Math.max(2, word.length - 2)), 8);
  return [sampleNote(`“${word}” ${reason}.`), wordChips(near)];
}

const suggestions = () => atlas.suggestions.length > 0 && [h("h3", null, "Words with a geography"), wordChips(atlas.suggestions)];
