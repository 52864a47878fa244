// The view's whole state lives in the address, after the #, so that any view can be linked to.

let state;

function readState() {
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  state = Object.keys(given).length ? given : { ...OPTIONS.opening };
}

function writeState(changes, replace) {
  const entries = Object.entries({ ...state, ...changes });
  state = Object.fromEntries(entries.filter(([, value]) => (value ?? "") !== ""));
  history[replace ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(state)}`);
}

/** Change the view. With `reframe`, the map moves to what is then shown. */
function go(changes, { reframe = false, replace = false } = {}) {
  writeState(reframe ? { ...changes, view: null } : changes, replace);
  return render();
}

/** Open a tab at some subject, leaving every other subject but keeping the filters. */
function visit(tab, subject = {}, reframe = false) {
  const subjects = { place: null, word: null, region: null, book: null, stop: null };
  return go({ ...subjects, tab, ...subject }, { reframe });
}
