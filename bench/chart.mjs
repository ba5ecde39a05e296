// A bar for each route: how many times faster than its peer it is.

const [WIDTH, ROW, LABELS, MARGIN] = [720, 28, 300, 12];

/** @param {{label: string, ratio: number}[]} bars */
export function speedChart(bars) {
  const scale = (WIDTH - LABELS - 70) / Math.max(...bars.map(({ ratio }) => ratio));
  const height = (bars.length + 1) * ROW + 2 * MARGIN;
  const rows = bars.map(({ label, ratio }, i) => {
    const [top, length] = [MARGIN + (i + 1) * ROW, Math.round(ratio * scale)];
    return (
      `<text x="${LABELS - 10}" y="${top + 15}" text-anchor="end">${label}</text>` +
      `<rect x="${LABELS}" y="${top}" width="${length}" height="20" fill="#2f6fb3"/>` +
      `<text x="${LABELS + length + 8}" y="${top + 15}">${ratio.toFixed(1)}×</text>`
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}">`,
    '<style>text { font: 14px sans-serif }</style>',
    `<rect width="${WIDTH}" height="${height}" fill="white"/>`,
    `<text x="${LABELS}" y="${MARGIN + 14}">The peer's time over Weft's</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
