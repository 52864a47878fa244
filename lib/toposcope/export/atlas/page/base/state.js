// The view's state lives in the address, after the #, so that any view can be linked to.

/** The keys that say what the panel is about, as against how it is filtered and drawn. */
const SUBJECTS = ["place", "book", "word", "region", "read", "fix", "doubt"];

/** @typedef {{search?: string, scroll?: number, view?: string, shown: Record<string, number>}} Memory */
/** @type {Map<string, Memory>} */
const memories = new Map();
let state = new URLSearchParams();
let render = async () => {};

/** Call `listener` now, and whenever the state changes.
 * @param {() => Promise<void>} listener */
export function followState(listener) {
  render = listener;
  const read = () => {
    state = new URLSearchParams(location.hash.slice(1) || OPTIONS.opening);
    return render();
  };
  history.scrollRestoration = "manual";
  addEventListener("popstate", read);
  return read();
}

/** @param {string} key */
export const get = (key) => state.get(key) ?? "";

/** @param {string} key */
export const getAll = (key) => state.getAll(key);

export const keys = () => [...new Set(state.keys())];

/** @param {Changes} changes */
function changed(changes, from = state) {
  const next = new URLSearchParams(from);
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values ?? ""].flat()) if (value !== "") next.append(key, String(value));
  }
  return next;
}

/** The address of a view that has only the given keys.
 * @param {Changes} only */
export const addressOf = (only) =>
  new URL(`#${changed(only, new URLSearchParams())}`, location.href).href;

/** What the reader had typed, opened and scrolled to when last on this subject. */
export function memory(of = state) {
  const subject = JSON.stringify([of.get("tab") ?? "places", SUBJECTS.map((key) => of.get(key))]);
  const known = memories.get(subject) ?? { shown: {} };
  memories.set(subject, known);
  return known;
}

/** Put into the address a change that the page shows already.
 * @param {Changes} changes */
export function record(changes) {
  state = changed(changes);
  history.replaceState(null, "", `#${state}`);
}

/** Change the view. With `reframe`, the map moves to what is then shown.
 * @param {Changes} changes */
export function go(changes, { reframe = false, replace = false } = {}) {
  memory().view = get("view");
  state = changed(reframe ? { ...changes, view: null } : changes);
  history[replace ? "replaceState" : "pushState"](null, "", `#${state}`);
  return render();
}

/** Leave some subjects, for the map as it was before they were opened.
 * @param {string[]} subjects */
export function leave(...subjects) {
  const changes = cleared(subjects);
  return go({ ...changes, view: memory(changed(changes)).view });
}

/** @param {string[]} names */
export const cleared = (names) => Object.fromEntries(names.map((name) => [name, null]));

/** Open a tab at some subject, leaving every other subject but keeping the filters.
 * @type {(tab: string, subject?: Changes, reframe?: boolean) => Promise<void>} */
export const visit = (tab, subject = {}, reframe = true) =>
  go({ ...cleared([...SUBJECTS, "stop", "at"]), tab, ...subject }, { reframe });

/** Go to the first view, with no filter and no search. */
export function startAgain() {
  memories.clear();
  return go(cleared(keys()));
}
