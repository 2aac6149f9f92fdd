export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
  /** The width of its label. */
  width: number;
}

export const LABEL_HEIGHT = 16;
/** How far a label stays from the centre of any point. */
const CLEARANCE = 10;

const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const holds = (outer: Box, { x, y, width, height }: Box): boolean =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

/** Beside the point, and then off each of its corners. */
const placesFor = ({ x, y, width }: Point): Box[] =>
  [0, -LABEL_HEIGHT, LABEL_HEIGHT].flatMap((down) =>
    [x + CLEARANCE, x - CLEARANCE - width].map((left) => ({
      x: left,
      y: y + down - LABEL_HEIGHT / 2,
      width,
      height: LABEL_HEIGHT,
    })),
  );

/**
 * Gives each point in turn a place for its label within `area` that covers no point and no earlier label, or none.
 * A place that also misses the `bars` is preferred.
 */
export function placeLabels(points: Point[], area: Box, bars: Box[]): (Box | undefined)[] {
  const reach = CLEARANCE - 2;
  const taken = points.map(({ x, y }) => ({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach }));
  return points.map((point) => {
    const free = placesFor(point).filter((box) => holds(area, box) && !taken.some((other) => overlap(box, other)));
    const place = free.find((box) => !bars.some((bar) => overlap(box, bar))) ?? free[0];
    if (place) taken.push(place);
    return place;
  });
}
