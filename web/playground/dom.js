// Making elements. A string always becomes a text node, so nothing from a shader is ever read as markup.

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag An SVG element's starts with `svg:`.
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = tag.startsWith('svg:')
    ? document.createElementNS('http://www.w3.org/2000/svg', tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

/**
 * Returns the value that is then chosen: `wanted` if it is there, and otherwise the first.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices Each a value and its label.
 * @param {string} wanted
 */
export function fillSelect(select, choices, wanted) {
  select.replaceChildren(...choices.map(([value, label]) => element('option', { value }, label)));
  select.selectedIndex = Math.max(0, choices.findIndex(([value]) => value === wanted));
  return select.value;
}

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  Object.assign(byId('notice'), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (byId('notice').hidden = true), 4000);
}
