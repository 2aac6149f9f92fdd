export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
  /** Undefined if it needs no label. */
  labelWidth: number | undefined;
}

export const LABEL_HEIGHT = 16;
/** How far a label stays from the centre of any point. */
const CLEARANCE = 10;

const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const holds = (outer: Box, { x, y, width, height }: Box): boolean =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

/** Beside the point, and then ever further above and below it. */
const placesFor = ({ x, y }: Point, width: number): Box[] =>
  [0, -1, 1, -2, 2, -3, 3].flatMap((lines) =>
    [x + CLEARANCE, x - CLEARANCE - width].map((left) => ({
      x: left,
      y: y + (lines - 0.5) * LABEL_HEIGHT,
      width,
      height: LABEL_HEIGHT,
    })),
  );

/** Gives each point in turn a place for its label within `area` that covers no point and no earlier label, or none. */
export function placeLabels(points: Point[], area: Box): (Box | undefined)[] {
  const reach = CLEARANCE - 2;
  const taken = points.map(({ x, y }) => ({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach }));
  return points.map((point) => {
    if (point.labelWidth === undefined) return undefined;
    const place = placesFor(point, point.labelWidth).find(
      (box) => holds(area, box) && !taken.some((other) => overlap(box, other)),
    );
    if (place) taken.push(place);
    return place;
  });
}
