// Building the panel. Text only ever enters the page as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const printable = (text) => text.replace(/[\s\p{Cc}]+/gu, " ");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** An element such as "p.note", with properties, and children that may be nested or absent. */
function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "list") element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const heading = (text) => h("h2", { tabIndex: -1, dir: "auto" }, printable(text));
const note = (text) => h("p.note", null, text);
const sampleNote = (text) => h("p.sample", null, text);
const link = (text, onclick) => h("button.link", { onclick }, text);
const option = (value, text) => h("option", { value }, printable(text));

/** Items drawn a few at a time, with a button for more. */
function paged(container, items, draw, first, next = first) {
  let shown = 0;
  const more = link("", () => add(next)[0].querySelector("button")?.focus());
  function add(count) {
    const added = items.slice(shown, (shown += count)).map(draw);
    container.append(...added);
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return added;
  }
  add(first);
  return [container, more];
}

/** A list of buttons. `describe` gives each item's name, detail, value, bar (0 to 1) and action. */
function rows(items, describe, { first = 50, tall = false } = {}) {
  const draw = (item) => {
    const { name, detail, value, bar, open, current = false } = describe(item);
    const button = h("button", { onclick: open, "aria-current": current },
      h("span.name", null, printable(name), " ", detail && h("small", null, printable(detail))),
      bar !== undefined && h("span.bar", null, h("i", { style: `width:${100 * bar}%` })),
      h("span.value", null, value));
    return h("li", null, button);
  };
  return paged(h(tall ? "ul.rows.tall" : "ul.rows"), items, draw, first, 100);
}

/** A search box over a list. Enter opens the first match. */
function searchable(label, items, textOf, draw) {
  const results = h("div", null, draw(items));
  let texts;
  const input = h("input", {
    id: "search", type: "search", placeholder: label, "aria-label": label, autocomplete: "off",
    oninput() {
      texts ??= items.map((item) => folded(textOf(item)));
      const query = folded(input.value);
      const starting = items.filter((_, row) => texts[row].startsWith(query));
      const found = starting.concat(items.filter((_, row) => texts[row].indexOf(query) > 0));
      fill(results, found.length ? draw(found) : note("Nothing matches."));
    },
    onkeydown(event) {
      if (event.key === "Enter") results.querySelector("button")?.click();
    },
  });
  return [input, results];
}

let toastTimer;
function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 2500);
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    prompt(`${what} to copy:`, text); // The clipboard is closed to pages served over plain HTTP.
  }
}
