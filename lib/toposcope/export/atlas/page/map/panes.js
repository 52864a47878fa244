// The page's map, or two that move together.

import { byId } from "atlas/base/dom.js";
import { get, record } from "atlas/base/state.js";
import { Pane } from "atlas/map/pane.js";

/** @type {Pane[]} */
export const panes = [];
let moving = false;

/** Moves that the page makes itself are not passed from pane to pane.
 * @param {() => void} move */
function quietly(move) {
  moving = true;
  try {
    move();
  } finally {
    moving = false;
  }
}

function addPane() {
  const pane = new Pane(byId("maps"));
  pane.map.on("moveend", () => {
    if (moving) return;
    record({ view: pane.view });
    const others = panes.filter((other) => other !== pane);
    quietly(() => others.map((other) => other.show(other.scene, pane.view)));
  });
  panes.push(pane);
}

/** Show each scene in a pane of its own, at the state's view, or else framed by the first.
 * @param {Scene[]} scenes */
export function showScenes(scenes, view = get("view")) {
  while (panes.length < scenes.length) addPane();
  for (const pane of panes.splice(scenes.length)) {
    pane.map.remove();
    pane.element.remove();
  }
  quietly(() => {
    panes.forEach((pane, at) => {
      pane.map.invalidateSize({ animate: false });
      pane.show(scenes[at], at ? panes[0].view : view);
    });
  });
  record({ view: panes[0].view });
}
