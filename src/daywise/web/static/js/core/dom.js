// Builds elements. Text always becomes a text node, so nobody's words can turn into markup.

const SVG = "http://www.w3.org/2000/svg";

function build(element, classes, rest) {
  const isOptions = rest[0]?.constructor === Object;
  for (const [name, value] of Object.entries(isOptions ? rest.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value || value === 0 || value === "") element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

/**
 * h("a.button", { href }, "Text"). A `data-key` lets an element keep the focus when it is drawn again.
 * @param {string} selector @param {...any} rest @returns {any}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, rest);
}

/** Replaces the children. Lists are flattened, and whatever is falsy is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const drawers = new WeakMap();

/**
 * An element whose children are drawn again whenever the state changes.
 * What is typed into a form stays until the values that the form was drawn from change.
 * @param {string} selector @param {() => any} draw
 */
export function live(selector, draw) {
  const element = h(selector, { "data-live": true }, draw());
  drawers.set(element, draw);
  return element;
}

/** If the change removes the focused element, the focus goes to the new one with its `data-key`. */
export function keepingFocus(change) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  change();
  if (focused.isConnected) return;
  const twin = focused.dataset.key && document.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  const target = /** @type {HTMLElement} */ (twin || document.getElementById("page"));
  target.focus({ preventScroll: true });
}

export function redraw() {
  dispatchEvent(new Event("redraw"));
  keepingFocus(() => {
    for (const element of document.querySelectorAll("[data-live]")) {
      if (!element.isConnected) continue;
      // What has not changed is left alone, so that a screen reader keeps its place.
      const fresh = fill(element.cloneNode(), drawers.get(element)());
      if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
    }
  });
}

/** @param {string} classes @param {any} label @param {(event: MouseEvent) => unknown} onclick */
export const button = (classes, label, onclick, options = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...options }, label);

/** Cut between two words. */
export function shortened(text, maxLength = 48) {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/\s+\S*$/, "")}…`;
}
