// Draws a function's control flow, from the IR's text.
import dagre from '@dagrejs/dagre';
import { element } from './dom.js';

/** Laying out a graph takes more than linear time. */
const MOST_BLOCKS = 400;
const [SHOWN_LINES, LONGEST_LINE, CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [4, 36, 6.65, 15, 7];

/**
 * @typedef {{lines: string[], ending: string, edges: Edge[]}} Block
 * @typedef {{to: Block, label: string, isBack?: boolean}} Edge
 * @typedef {{kind: string, head: Block, after: Block, blocks: Block[], opened: number}} Construct
 */

/** Each function's name, and the lines of its body. @param {string} ir */
export function functionsOf(ir) {
  return [...ir.matchAll(/^fn (&\w+)(?: "(.*?)")?.*\n([^]*?)^\}/gm)].map(([, label, name, body]) => ({
    label,
    name: name ?? label,
    lines: body.trim().split(/\n */),
  }));
}

/** @returns {Block} */
const newBlock = () => ({ lines: [], ending: '', edges: [] });

/** Without its type, which would take most of the room. @param {string} line */
const brief = (line) => line.replace(/^(%\w+): [^"=]*("[^"]*" )?= /, '$1 $2= ').replace(/\b[a-z]\d+\((.*?)\)/g, '$1');

/** The block that a `{` opens. @param {Construct} construct @param {string} line */
function enter(construct, line) {
  const { kind, head, blocks } = construct;
  const index = construct.opened++;
  if (kind === 'loop') return blocks[index];
  if (kind === 'scope') return head;
  const cases = brief(line).match(/(default|case).*?(?= \{)/)?.[0] ?? '';
  const block = newBlock();
  head.edges.push({ to: block, label: kind === 'if' ? ['true', 'false'][index] : cases });
  return block;
}

/** @param {Block} block @param {string} word @param {Construct} target @param {string} rest */
function jump(block, word, { after, blocks, opened }, rest) {
  if (word === 'break_if') {
    block.ending = `break if ${rest.split(', ')[1]}`;
    block.edges.push({ to: after, label: 'true' }, { to: blocks[1], label: 'false', isBack: true });
  } else {
    const to = word === 'exit' ? after : blocks[word === 'continue' ? 2 : 1];
    block.edges.push({ to, label: '', isBack: word === 'next' && opened > 1 });
  }
}

/** Turns nested constructs into basic blocks, and returns the first. @param {string[]} lines */
function toBlocks(lines) {
  const first = newBlock();
  /** @type {Construct[]} */
  const open = [];
  /** @type {Map<string, Construct>} */
  const labels = new Map();
  let block = first;
  for (const line of lines) {
    const code = line.replace(/"[^"]*"/g, '');
    const [, word, label, rest] = code.match(/(?:^|= )(\w+) (?:\[\d+\] )?(\^\w+)(.*)/) ?? [];
    if (code === '}') {
      block = /** @type {Construct} */ (open.pop()).after;
    } else if (code[0] === '}') {
      block = enter(open[open.length - 1], code);
    } else if (code.endsWith('{')) {
      const construct = {
        kind: word,
        head: block,
        after: newBlock(),
        blocks: [block, newBlock(), newBlock()],
        opened: 0,
      };
      if (word === 'loop') construct.blocks[1].lines.push('loop');
      else if (word !== 'scope') block.ending = `${word} ${rest.split(' ')[1]}`;
      open.push(construct);
      labels.set(label, construct);
      block = enter(construct, code);
    } else if (word) {
      jump(block, word, /** @type {Construct} */ (labels.get(label)), rest);
    } else if (/^(return|kill|unreachable)\b/.test(code)) {
      block.ending = brief(line);
    } else if (!code.endsWith('= var')) {
      block.lines.push(brief(line));
    }
  }
  return first;
}

/** The blocks that can be reached. An edge passes through any that only jumps. @param {Block} first */
function reachable(first) {
  const blocks = new Set([first]);
  for (const { edges } of blocks) {
    for (const edge of edges) {
      while (!edge.to.lines.length && !edge.to.ending && edge.to.edges.length) {
        const [onward] = edge.to.edges;
        Object.assign(edge, { to: onward.to, isBack: edge.isBack || onward.isBack });
      }
      blocks.add(edge.to);
    }
  }
  return [...blocks];
}

/** @param {string} line */
const clipped = (line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1)}…` : line);

/** @param {Block} block */
function boxOf({ lines, ending }) {
  const hidden = lines.length - SHOWN_LINES + 1;
  const shown = hidden > 1 ? [lines[0], `… ${hidden} more`, ...lines.slice(2 - SHOWN_LINES)] : lines;
  const texts = [...shown, ...(ending ? [ending] : [])].map(clipped);
  const width = Math.max(1, ...texts.map((text) => text.length)) * CHARACTER_WIDTH + 2 * PADDING;
  return { texts, width, height: texts.length * LINE_HEIGHT + 2 * PADDING, x: 0, y: 0 };
}

/** @param {Block} block @param {ReturnType<typeof boxOf>} box */
function drawBlock({ lines, ending }, { texts, x, y, width, height }) {
  const kind = lines[0] === 'loop' ? 'loop' : ending.split(' ')[0];
  const rows = texts.map((text, i) => {
    const isControl = text === 'loop' || (ending && i === texts.length - 1);
    return element('svg:text', { x: PADDING, y: (i + 1) * LINE_HEIGHT + 3, class: isControl ? 'ending' : '' }, text);
  });
  const place = { class: `block ${kind}`, transform: `translate(${x - width / 2} ${y - height / 2})` };
  const whole = element('svg:title', {}, [...lines, ending].join('\n'));
  return element('svg:g', place, whole, element('svg:rect', { width, height, rx: 5 }), ...rows);
}

/** @param {Edge} edge @param {{points: {x: number, y: number}[], x?: number, y?: number}} route */
function drawEdge({ label, isBack }, { points, x = 0, y = 0 }) {
  const [start, ...rest] = isBack ? [...points].reverse() : points;
  const curves = rest.map(({ x: toX, y: toY }, i) => {
    const next = rest[i + 1];
    return next ? `Q${toX} ${toY} ${(toX + next.x) / 2} ${(toY + next.y) / 2}` : `L${toX} ${toY}`;
  });
  const d = `M${start.x} ${start.y}${curves.join('')}`;
  const path = element('svg:path', { d, class: isBack ? 'back' : '', 'marker-end': 'url(#arrow)' });
  return element('svg:g', {}, path, element('svg:text', { x, y: y + 4, class: 'label' }, clipped(label)));
}

/** @param {string[]} lines A function's body. */
export function drawFlow(lines) {
  const blocks = reachable(toBlocks(lines));
  if (blocks.length > MOST_BLOCKS) {
    return element('p', {}, `This function has ${blocks.length} blocks, and the picture holds ${MOST_BLOCKS}.`);
  }
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 22, ranksep: 30, marginx: 14, marginy: 14 });
  const boxes = blocks.map(boxOf);
  boxes.forEach((box, i) => graph.setNode(`${i}`, box));
  const routes = blocks.flatMap(({ edges }, from) =>
    edges.map((edge, i) => {
      const ends = [`${from}`, `${blocks.indexOf(edge.to)}`];
      // A loop reads best with its back edges laid out as if they went forward.
      if (edge.isBack) ends.reverse();
      const route = { points: [], width: clipped(edge.label).length * CHARACTER_WIDTH + 1, height: 12, labelpos: 'c' };
      graph.setEdge(ends[0], ends[1], route, `${from} ${i}`);
      return { edge, route };
    }),
  );
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const head = { id: 'arrow', refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: 'auto' };
  return element(
    'svg:svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${blocks.length} blocks` },
    element('svg:marker', head, element('svg:path', { d: 'M0 0L6 3L0 6z' })),
    ...routes.map(({ edge, route }) => drawEdge(edge, route)),
    ...blocks.map((block, i) => drawBlock(block, boxes[i])),
  );
}
