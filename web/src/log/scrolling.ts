// Scrolls through more lines than a browser can lay out.
//
// An element can be some 17 million pixels high at most, and a long log needs more. Past that the
// scroll bar is scaled down, while the wheel and the keys keep moving by lines.

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export const lineHeight = 18;
const tallest = 8_000_000;

export interface Scrolling {
  /** Lines above the top edge, with a fraction. */
  top: number;
  /** The pixel at the top edge. */
  pixel: number;
  /** Lines that fit. */
  rows: number;
  height: number;
  scrollTo: (top: number) => void;
  onScroll: () => void;
  onWheel: (event: WheelEvent) => void;
}

export function useScrolling(box: RefObject<HTMLElement>, count: number): Scrolling {
  const [place] = useState({ top: 0, pixel: 0, rows: 40 });
  const [, setVersion] = useState(0);
  const move = (to: Partial<typeof place>): void => {
    Object.assign(place, to);
    setVersion((version) => version + 1);
  };
  useLayoutEffect(() => {
    const measure = (): void => move({ rows: (box.current?.clientHeight ?? 0) / lineHeight });
    const observer = new ResizeObserver(measure);
    measure();
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const height = Math.min(count * lineHeight, tallest);
  const lastTop = (): number => Math.max(0, count - place.rows);
  const linesPerPixel = (): number => lastTop() / Math.max(1, height - place.rows * lineHeight);
  const scrollTo = (wanted: number): void => {
    if (!box.current) return;
    const top = Math.max(0, Math.min(wanted, lastTop()));
    box.current.scrollTop = top && top / linesPerPixel();
    move({ top, pixel: box.current.scrollTop });
  };
  const onScroll = (): void => {
    const pixel = box.current?.scrollTop ?? 0;
    if (pixel !== place.pixel) move({ top: Math.min(pixel * linesPerPixel(), lastTop()), pixel });
  };
  const onWheel = (event: WheelEvent): void => {
    if (height < tallest || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    box.current?.scrollBy(event.deltaX, 0);
    scrollTo(place.top + event.deltaY * ([1 / lineHeight, 1, place.rows][event.deltaMode] ?? 1));
  };
  return { ...place, height, scrollTo, onScroll, onWheel };
}
