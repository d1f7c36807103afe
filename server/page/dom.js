// The only way in which the page makes elements: strings always become text.

/** @param {string} id @returns {HTMLElement} */
export const byID = (id) => document.getElementById(id);

/**
 * @param {string} tag @param {Object} properties @param {...(Node|string|false|undefined)} children
 * @returns {HTMLElement}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** Replaces children, and keeps the keyboard on the control with the same name. @param {HTMLElement} parent @param {Node[]} children */
export function redraw(parent, children) {
  const name = parent.contains(document.activeElement) && document.activeElement.name;
  parent.replaceChildren(...children.filter(Boolean));
  if (name) [...parent.querySelectorAll("[name]")].find((node) => node.name === name)?.focus({ preventScroll: true });
}

/** @param {string} field @returns {string} */
export const label = (field) => field.replace(/[_.]+/g, " ").trim().replace(/^./u, (first) => first.toUpperCase()) || field;

/** Groups the digits of numbers too long to be years. @param {number|string} value @returns {string} */
export const numberText = (value) =>
  Math.abs(value) >= 10000 && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? Number(value).toLocaleString("en", { maximumFractionDigits: 20 }) : String(value);
