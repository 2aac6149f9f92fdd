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

/** Of `count` cells that are each `size` long, the indexes of those in view, and two more on each side. */
export function visibleIndexes(from: number, length: number, size: number, count: number): number[] {
  const first = Math.max(0, Math.floor(from / size) - 2);
  const last = Math.min(count, Math.ceil((from + length) / size) + 2);
  return Array.from({ length: Math.max(0, last - first) }, (_, index) => first + index);
}

/** The nearest scroll position that shows the whole of `start` to `end`. */
export const scrollToShow = (position: number, length: number, start: number, end: number): number =>
  Math.min(start, Math.max(position, end - length));
