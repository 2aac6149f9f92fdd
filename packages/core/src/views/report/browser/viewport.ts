import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The visible part of a scrolling element, so that only what is in it need be drawn. */
export function useViewport() {
  const ref = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState({ left: 0, top: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () =>
      setBox({
        left: element.scrollLeft,
        top: element.scrollTop,
        width: element.clientWidth,
        height: element.clientHeight,
      });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...box };
}

/** The positions of the cells of one size that a stretch shows, and a few around them. */
export function visible(from: number, length: number, size: number, count: number): number[] {
  const first = Math.max(0, Math.floor(from / size) - 2);
  const last = Math.min(count, Math.ceil((from + length) / size) + 2);
  return Array.from({ length: Math.max(0, last - first) }, (_, index) => first + index);
}

/** The nearest scroll position that shows the whole of `start` to `end`. */
export const revealing = (position: number, length: number, start: number, end: number): number =>
  Math.min(start, Math.max(position, end - length));
