// The form of options, made from the command's own table.
import { element } from './dom.js';

/** @typedef {Record<string, string | boolean>} Settings */

/** These have controls of their own. */
const ELSEWHERE = ['format', 'from', 'entryPoint'];

/** @param {HTMLFormElement} form @param {import('../npm/types.js').OptionInfo[]} options */
export function buildOptions(form, options) {
  for (const { name, value, help } of options.filter((option) => !ELSEWHERE.includes(option.name))) {
    const flag = name.replace(/^overrides$/, 'override').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const input = element('input', {
      name,
      type: value ? 'text' : 'checkbox',
      placeholder: value,
      autocapitalize: 'off',
    });
    form.append(element('label', {}, element('code', {}, `--${flag}`), input, element('small', {}, help)));
  }
  form.onsubmit = (event) => event.preventDefault();
}

/** Those that are set. @param {HTMLFormElement} form @returns {Settings} */
export function readOptions(form) {
  const values = [...form.querySelectorAll('input')].map((it) => [
    it.name,
    it.type === 'text' ? it.value.trim() : it.checked,
  ]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

/** @param {HTMLFormElement} form @param {Settings} settings */
export function writeOptions(form, settings) {
  for (const input of form.querySelectorAll('input')) {
    input.checked = Boolean(settings[input.name]);
    input.value = `${settings[input.name] ?? ''}`;
  }
}

/** As the package takes them: blanks part the values of an option that is repeated. @param {Settings} settings */
export const toPackageOptions = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, it]) => [name, it === true || `${it}`.split(/\s+/)]));
