/** A table of any length that loads and renders only the rows near the viewport. */
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Page } from '../../src/common/topics';
import type { QueryResult } from '../panel-context';
import { clampIndex, describeListStatus, getRowStep } from './paged-list';

const ROW_HEIGHT_PX = 26;
/** Page offsets are multiples of this number of rows, so that a short scroll does not send a new query. */
const PAGE_OFFSET_STEP = 30;
const PAGE_SIZE = 150;
/** Rows rendered on each side of the viewport, so that scrolling shows no gap. */
const OVERSCAN_ROW_COUNT = 8;
/** Browsers cannot lay out a taller element. For a longer table, scroll offsets are multiplied by `scrollScale`. */
const MAX_ELEMENT_HEIGHT_PX = 8_000_000;

export interface TableColumn<Row> {
  title: string;
  /** A CSS grid track. */
  width: string;
  renderCell(row: Row): ComponentChildren;
  isNumeric?: boolean;
}

interface VirtualTableProps<Row> {
  label: string;
  columns: TableColumn<Row>[];
  /** A hook that loads `limit` rows from `offset`. */
  usePage(offset: number, limit: number): QueryResult<Page<Row>>;
  /** Identifies the list. When it changes, the table scrolls to the top. */
  listKey: string;
  onOpen(row: Row): void;
  onExpand?(row: Row, isExpanded: boolean): void;
  /** Handles any other key on the active row. Returns whether it handled `event`. */
  onKey?(event: KeyboardEvent, row: Row): boolean;
}

export function VirtualTable<Row>({
  label,
  columns,
  usePage,
  listKey,
  onOpen,
  onExpand,
  onKey,
}: VirtualTableProps<Row>): JSX.Element {
  const viewportRef = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [activeIndex, setActiveIndex] = useState(0);
  const rowCountRef = useRef(0);
  const visibleRowCount = Math.floor((viewportRef.current?.clientHeight ?? 0) / ROW_HEIGHT_PX) - 1;
  const scrollScale = Math.max((rowCountRef.current * ROW_HEIGHT_PX) / MAX_ELEMENT_HEIGHT_PX, 1);
  const firstVisibleIndex = Math.floor((scrollTop * scrollScale) / ROW_HEIGHT_PX);
  const result = usePage(
    Math.max(0, (Math.floor(firstVisibleIndex / PAGE_OFFSET_STEP) - 1) * PAGE_OFFSET_STEP),
    PAGE_SIZE,
  );
  const { value: page, isLoading } = result;
  rowCountRef.current = page?.totalCount ?? 0;

  useLayoutEffect(() => {
    viewportRef.current?.scrollTo(0, 0);
    setActiveIndex(0);
  }, [listKey]);

  const activateRow = (rowIndex: number): void => {
    setActiveIndex(rowIndex);
    const isAbove = rowIndex <= firstVisibleIndex;
    if (!isAbove && rowIndex < firstVisibleIndex + visibleRowCount) return;
    const topIndex = isAbove ? rowIndex : rowIndex - visibleRowCount + 1;
    viewportRef.current?.scrollTo(0, (topIndex * ROW_HEIGHT_PX) / scrollScale);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = page?.rows[activeIndex - page.offset];
    const step = getRowStep(event.key, visibleRowCount);
    if (step) activateRow(clampIndex(activeIndex + step, rowCountRef.current));
    else if (row && event.key === 'Enter') onOpen(row);
    else if (row && onExpand && (event.key === 'ArrowRight' || event.key === 'ArrowLeft'))
      onExpand(row, event.key === 'ArrowRight');
    else if (!row || !onKey?.(event, row)) return;
    event.preventDefault();
  };

  const rowStyle = { gridTemplateColumns: columns.map(({ width }) => width).join(' '), height: `${ROW_HEIGHT_PX}px` };
  const isRendered = (rowIndex: number): boolean =>
    rowIndex >= firstVisibleIndex - OVERSCAN_ROW_COUNT &&
    rowIndex < firstVisibleIndex + Math.max(screen.height, innerHeight) / ROW_HEIGHT_PX + OVERSCAN_ROW_COUNT;
  const isActiveRowRendered = page?.rows[activeIndex - page.offset] !== undefined && isRendered(activeIndex);
  return (
    <>
      <p class="note" role="status">
        {describeListStatus(result)}
      </p>
      <div
        class="virtual"
        ref={viewportRef}
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-busy={isLoading}
        aria-rowcount={rowCountRef.current + 1}
        aria-activedescendant={isActiveRowRendered ? `row-${activeIndex}` : undefined}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div class="row head" role="row" aria-rowindex={1} style={rowStyle}>
          {columns.map(({ title, isNumeric }) => (
            <div key={title} role={title ? 'columnheader' : 'gridcell'} class={isNumeric ? 'number' : ''}>
              {title}
            </div>
          ))}
        </div>
        <div
          class="rows"
          role="presentation"
          style={{ height: `${(rowCountRef.current * ROW_HEIGHT_PX) / scrollScale}px` }}
        >
          {page?.rows.map((row, i) => {
            const rowIndex = page.offset + i;
            if (!isRendered(rowIndex)) return null;
            const openRow = (): void => {
              setActiveIndex(rowIndex);
              onOpen(row);
            };
            return (
              <div
                key={rowIndex}
                id={`row-${rowIndex}`}
                class={rowIndex === activeIndex ? 'row active' : 'row'}
                role="row"
                aria-rowindex={rowIndex + 2}
                style={{ ...rowStyle, top: `${rowIndex * ROW_HEIGHT_PX - scrollTop * (scrollScale - 1)}px` }}
                onClick={openRow}
              >
                {columns.map(({ title, renderCell, isNumeric }) => (
                  <div key={title} role="gridcell" class={isNumeric ? 'number' : ''}>
                    {renderCell(row)}
                  </div>
                ))}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
