import type { ComponentChildren, JSX } from 'preact';
import type { Section } from '../../src/config/options-schema';
import type { Table } from '../../src/rendering/blocks';
import { getTopicSummary } from '../../src/rendering/format';
import { callHost } from '../host';
import { usePanel } from '../panel-context';
import { TopicLink } from './common';
import { FigureActions } from './figure-actions';

function TableContent({ title, header, rows, topics, remarks, note }: Table): JSX.Element {
  const { overview } = usePanel();
  return (
    <>
      <div class="wide" tabIndex={0} role="group" aria-label={title}>
        <table class="figures">
          <thead>
            <tr>
              {header.map((text, i) =>
                text ? (
                  <th key={i} class={i > 0 ? 'number' : ''}>
                    {text}
                  </th>
                ) : (
                  <td key={i} />
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...cells], rowIndex) => (
              <tr key={rowIndex}>
                <th scope="row">
                  {topics ? <TopicLink topic={getTopicSummary(overview, topics[rowIndex])} /> : name}
                  {remarks?.[rowIndex] && <div class="flag">⚠ {remarks[rowIndex]}</div>}
                </th>
                {cells.map((text, i) => (
                  <td key={i} class="number">
                    {text}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {note && <p class="note">{note}</p>}
    </>
  );
}

/** Shows `table` with its title and actions. `children`, if present, replace the default rendering of its cells. */
export function TableFigure({
  table,
  section,
  children,
}: {
  table: Table;
  section: Section;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <figure>
      <figcaption>
        <h2>{table.title}</h2>
        <FigureActions title={table.title} section={section} onSave={() => callHost('saveTable', table)} />
      </figcaption>
      {children ?? <TableContent {...table} />}
    </figure>
  );
}
