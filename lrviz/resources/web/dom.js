// Helpers for HTML elements. Text is always added as text, and never parsed as HTML.

/**
 * Fill in a message. Python has put its translation in place of the literal.
 * @param {string} message @param {Record<string, string | number>} values
 */
export function _(message, values = {}) {
  return message.replace(/\{(\w+)\}/g, (_match, name) => String(values[name]));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function create(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} words What a screen reader should say now. */
export function announce(words) {
  byId("announcement").textContent = words;
}
