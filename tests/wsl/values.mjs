// The values that the WSL corpus records, as `weft run --call` takes and prints them.

/**
 * @typedef {object} Value The corpus's README says which keys each type has.
 * @property {string} type
 * @property {number | boolean | null} value
 * @property {string} name
 * @property {string} base_type
 * @property {Record<string, Value>} fields
 * @property {string} address_space
 * @property {string} element_type
 * @property {number[]} before
 * @property {number[]} after
 * @typedef {{function: string, arguments: Value[], result?: Value, trap?: boolean}} Call
 */

/** @param {Value} value */
export const isReference = ({ type }) => type === 'pointer' || type === 'array_ref';

/** @param {string[] | number[]} items */
const list = (items) => `[${items.join(', ')}]`;

/** Each has exactly its recorded type, so that the same overload is chosen. @param {Value} value @returns {string} */
export function argumentText(value) {
  if (isReference(value)) return list(value.before);
  if (value.type === 'struct') return list(Object.values(value.fields).map(argumentText));
  const isWideByte = value.type === 'uint8' && Number(value.value) >>> 8 !== 0;
  if (value.type === 'bool' || value.type === 'int32' || isWideByte) return `${value.value}`;
  return `${value.type === 'enum' ? value.name : value.type}(${value.value}${value.type === 'uint32' ? 'u' : ''})`;
}

/** @param {Value} value @returns {string} */
function resultText(value) {
  if (value.type !== 'struct') return `${value.value}`;
  if (value.name.startsWith('vec')) return list(Object.values(value.fields).map(resultText));
  return `{${Object.entries(value.fields).map(([name, field]) => `${name}: ${resultText(field)}`).join(', ')}}`;
}

/** The lines that a call prints. @param {Call} call */
export const outputOf = ({ result, arguments: values }) => [
  ...(result && result.type !== 'void' ? [resultText(result)] : []),
  ...values.flatMap((value, i) => (isReference(value) ? [`argument ${i + 1}: ${list(value.after)}`] : [])),
];
