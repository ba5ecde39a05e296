/**
 * A Markdown table, padded so that it also reads well in a terminal. Columns of figures go to the right.
 * @param {string[]} headings
 * @param {(string | number)[][]} rows
 */
export function markdownTable(headings, rows) {
  const texts = rows.map((row) => row.map((cell) => cell.toLocaleString('en')));
  const columns = headings.map((heading, i) => ({
    width: Math.max(3, heading.length, ...texts.map((row) => row[i].length)),
    isFigures: texts.every((row) => /^(\*\*)?\d|^(refused)?$/.test(row[i])),
  }));
  const rule = columns.map(({ width, isFigures }) => '-'.repeat(width - 1) + (isFigures ? ':' : '-'));
  const pad = (/** @type {string} */ cell, /** @type {number} */ i) =>
    columns[i].isFigures ? cell.padStart(columns[i].width) : cell.padEnd(columns[i].width);
  return [headings, rule, ...texts].map((row) => `| ${row.map(pad).join(' | ')} |\n`).join('');
}

/** @param {number[]} values */
export const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
