// Prints src/base/xid_table.h from the Unicode Character Database (Debian's unicode-data):
//   node tools/xid-table.mjs /usr/share/unicode | clang-format --assume-filename=x.h > src/base/xid_table.h
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const WGSL_UNICODE_VERSION = 14;

/**
 * @param {string} file
 * @param {(codePoint: number, property: string) => void} visit
 */
function forEachCodePoint(file, visit) {
  const text = readFileSync(join(process.argv[2], file), 'utf8');
  for (const [, first, last = first, property] of text.matchAll(/^([0-9A-F]+)(?:\.\.([0-9A-F]+))? *; (\S+)/gm)) {
    for (let codePoint = parseInt(first, 16); codePoint <= parseInt(last, 16); codePoint++) visit(codePoint, property);
  }
}

const classes = new Uint8Array(0x110000);
forEachCodePoint('DerivedCoreProperties.txt', (codePoint, property) => {
  if (property === 'XID_Start') classes[codePoint] = 2;
  if (property === 'XID_Continue') classes[codePoint] ||= 1;
});
forEachCodePoint('DerivedAge.txt', (codePoint, age) => {
  if (parseFloat(age) > WGSL_UNICODE_VERSION) classes[codePoint] = 0;
});

const BLOCK = 1 << 14;
const starts = [...classes.keys()].filter((it) => it % BLOCK === 0 || classes[it] !== classes[it - 1]);
const runs = starts.map((it) => `0x${((it % BLOCK) * 4 + classes[it]).toString(16).padStart(4, '0')}`);
const blocks = [...starts.flatMap((it, index) => (it % BLOCK ? [] : [index])), starts.length];

console.log(`/* Made by tools/xid-table.mjs from the Unicode Character Database, for Unicode ${WGSL_UNICODE_VERSION}.
 * A run is its offset in its block of code points, times four, plus its class: 2 XID_Start, 1 XID_Continue, 0 neither.
 * xid_blocks says where each block's runs start. */
#ifndef WEFT_BASE_XID_TABLE_H
#define WEFT_BASE_XID_TABLE_H

#include <stdint.h>

enum { XID_BLOCK_SIZE = ${BLOCK} };

static const uint16_t xid_blocks[] = {${blocks.join(', ')},};

static const uint16_t xid_runs[] = {${runs.join(', ')},};

#endif`);
