// Building the panel. Text only ever enters the page as text nodes, never as markup.

import { printable } from "atlas/base/format.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * An element such as "p.note", with properties, and children that may be nested or absent.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Properties<ElementOf<Selector>> | null} [properties]
 * @param {Content[]} children
 */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...nodesOf(children));
  return /** @type {ElementOf<Selector>} */ (/** @type {unknown} */ (element));
}

/** @type {(content: Content) => Node[]} */
function nodesOf(content) {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  if (!content) return [];
  return [typeof content === "string" ? new Text(content) : content];
}

/** Replace an element's children. Those that stay keep their focus and their scroll position.
 * @type {(element: Element, ...content: Content[]) => void} */
export function fill(element, ...content) {
  const nodes = new Set(nodesOf(content));
  for (const child of [...element.childNodes]) if (!nodes.has(child)) child.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    if (next === node) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
}

/** @param {string} text */
export const heading = (text) => h("h2", { tabIndex: -1, dir: "auto" }, printable(text));

/** @param {string} text */
export const subheading = (text) => h("h3", null, printable(text));

/** @param {Content[]} content */
export const note = (...content) => h("p.note", null, content);

/** A note that something is left out or has gone wrong.
 * @param {Content[]} content */
export const notice = (...content) => h("p.notice", null, content);

/** @type {(text: string, action: () => unknown) => HTMLButtonElement} */
export const link = (text, action) =>
  h("button.link", { type: "button", onclick: () => action() }, printable(text));

/** @type {(text: string, action: () => unknown, id?: string) => HTMLButtonElement} */
export const button = (text, action, id) =>
  h("button.plain", { type: "button", onclick: () => action(), ...(id && { id }) }, text);

/**
 * Buttons of which one is pressed.
 * @param {string} name
 * @param {Record<string, string>} labels by value
 * @param {string} current
 * @param {(value: string) => unknown} choose
 */
export function toggle(name, labels, current, choose) {
  const buttons = Object.entries(labels).map(([value, label]) => {
    const ariaPressed = String(value === current);
    return h(
      "button",
      { id: `${name}-${value}`, ariaPressed, onclick: () => choose(value) },
      label,
    );
  });
  return h("div.toggle", { role: "group" }, buttons);
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 2000 + 50 * text.length);
}

/** @type {(text: string, what: string, remark?: string) => Promise<void>} */
export async function copy(text, what, remark = "") {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied. ${remark}`);
  } catch {
    // The clipboard is closed to pages served over plain HTTP.
    prompt(`${remark} ${what} to copy:`.trim(), text);
  }
}

/** @param {string} address */
export function copyLink(address) {
  const warning =
    "It points to a file on this computer. For others to open it, put the atlas on a web server " +
    "and copy the link there.";
  return copy(address, "Link", location.protocol === "file:" ? warning : "");
}
