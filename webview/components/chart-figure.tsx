import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Chart } from '../../src/rendering/charts/chart';

/** The name of the performance mark that is set when the first chart is drawn. The benchmark reads it. */
const FIRST_CHART_MARK = 'first chart';

/**
 * Draws `chart` at the width of its container, and keeps the keyboard focus across redraws. `children` follow the
 * title.
 */
export function ChartFigure({ chart, children }: { chart: Chart; children?: ComponentChildren }): JSX.Element {
  const containerRef = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const element = containerRef.current as HTMLDivElement;
    const updateWidth = (): void => setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => requestAnimationFrame(updateWidth));
    observer.observe(element);
    updateWidth();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = containerRef.current as HTMLDivElement;
    if (width === 0 || chart.data[1].length === 0) return element.replaceChildren();
    const getClickTargets = (): SVGElement[] => [...element.querySelectorAll<SVGElement>('.target')];
    const focusedIndex = getClickTargets().indexOf(document.activeElement as SVGElement);
    const svg = chart.draw(width);
    svg.setAttribute('aria-label', chart.title);
    element.replaceChildren(svg);
    if (performance.getEntriesByName(FIRST_CHART_MARK).length === 0) performance.mark(FIRST_CHART_MARK);
    getClickTargets()[focusedIndex]?.focus({ preventScroll: true });
  }, [chart, width]);

  return (
    <figure>
      <figcaption>
        <h2>{chart.title}</h2>
        {children}
      </figcaption>
      <div class="canvas" ref={containerRef} />
      {chart.note && <p class="note">{chart.note}</p>}
    </figure>
  );
}
