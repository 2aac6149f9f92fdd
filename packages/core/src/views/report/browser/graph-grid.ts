// Where the graph's cards and edges go, in pixels.

export const MARGIN = 24;
export const COLUMN_GAP = 60;
export const HEAD_HEIGHT = 60;
export const NODE_HEIGHT = 72;
export const ROW_HEIGHT = 96;
const ROW_GAP = ROW_HEIGHT - NODE_HEIGHT;

export interface Cell {
  column: number;
  row: number;
}

export const yOf = (row: number): number => HEAD_HEIGHT + row * ROW_HEIGHT;

/** Crosses the gap between two columns, from the height `from` to the height `to`. */
const bend = (x: number, from: number, to: number) =>
  `C${x + COLUMN_GAP / 2} ${from} ${x + COLUMN_GAP / 2} ${to} ${x + COLUMN_GAP} ${to}`;

export function gridFor(width: number, columns: number) {
  const fitting = Math.floor((width - 2 * MARGIN + COLUMN_GAP) / columns) - COLUMN_GAP;
  const nodeWidth = Math.max(188, Math.min(280, fitting));
  const xOf = (column: number) => MARGIN + column * (nodeWidth + COLUMN_GAP);

  function needPath(from: Cell, to: Cell): string {
    const [x1, y1] = [xOf(from.column) + nodeWidth, yOf(from.row) + NODE_HEIGHT / 2];
    const [x2, y2] = [xOf(to.column), yOf(to.row) + NODE_HEIGHT / 2];
    if (to.column <= from.column + 1) return `M${x1} ${y1}${bend(x1, y1, y2)}`;
    // An edge that skips a wave runs between its rows, so that it doesn't seem to touch them.
    const lane = yOf(Math.max(from.row, to.row)) - ROW_GAP + 7 + (from.row === to.row ? ROW_HEIGHT : 0);
    return `M${x1} ${y1}${bend(x1, y1, lane)}H${x2 - COLUMN_GAP}${bend(x2 - COLUMN_GAP, lane, y2)}`;
  }

  /** An arrow from under the task that sends work back to under the one that gets it, through the gaps between cards. */
  function redoPath(from: Cell, to: Cell): string {
    const [y1, y2] = [yOf(from.row) + NODE_HEIGHT, yOf(to.row) + NODE_HEIGHT];
    const drop = ROW_GAP - 7;
    const gap = xOf(to.column) + nodeWidth + COLUMN_GAP / 4;
    const [x1, x2] = [xOf(from.column) + nodeWidth * 0.4, xOf(to.column) + nodeWidth * 0.6];
    return `M${x1} ${y1}v${drop}H${gap}V${y2 + drop}H${x2}V${y2 + 2}m-4 6l4-6 4 6`;
  }

  return { nodeWidth, xOf, needPath, redoPath };
}
