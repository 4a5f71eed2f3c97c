/** The actions of a chart or table: adding it to the report, and saving it to a file. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { formatCsv } from '../../src/common/csv';
import type { Section } from '../../src/config/options-schema';
import type { Chart } from '../../src/rendering/charts/chart';
import { getPngScale, toSvg } from '../../src/rendering/charts/svg-export';
import { getSectionKey } from '../../src/rendering/section-identity';
import { serializeSection } from '../../src/rendering/section-serialization';
import { Link } from '../controls';
import { callHost } from '../host';
import { PanelContext, type PanelContextValue } from '../panel-context';
import { ChartFigure } from './chart-figure';
import { useSettingOperation } from './setting-controls';

/** Rasterizes `svg` and returns the PNG as base64. */
async function toPng(svg: string): Promise<string> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = getPngScale(image.width, image.height);
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width * scale,
    height: image.height * scale,
  });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/png').split(',')[1];
}

export function saveCsv(name: string, data: Chart['data']): Promise<void> {
  return callHost('saveChart', name, 'csv', formatCsv(...data));
}

export async function saveChart(chart: Chart): Promise<void> {
  const { format, greyscale } = (await callHost('pickChartFormat')) ?? {};
  if (!format) return;
  if (format === 'csv') return saveCsv(chart.title, chart.data);
  const svg = toSvg(chart, greyscale ? 'column' : 'page');
  await callHost('saveChart', chart.title, format, format === 'svg' ? svg : await toPng(svg));
}

function AddToReportLink({
  title,
  section,
  panel: { overview, navigate },
}: {
  title: string;
  section: Section;
  panel: PanelContextValue;
}): JSX.Element {
  const [applyOperation, error] = useSettingOperation();
  const serialized = serializeSection(section, overview);
  const key = getSectionKey(serialized);
  return overview.report.some((other) => getSectionKey(other) === key) ? (
    <Link label={t('“{0}” is in the report', title)} onClick={() => navigate({ view: 'report' })}>
      {t('✓ In Report')}
    </Link>
  ) : (
    <>
      <Link
        label={t('Add to Report: {0}', title)}
        onClick={() => applyOperation({ kind: 'addSection', section: serialized })}
      >
        {t('Add to Report')}
      </Link>
      {error}
    </>
  );
}

export function FigureActions({
  title,
  section,
  onSave,
}: {
  title: string;
  section?: Section;
  onSave?(): unknown;
}): JSX.Element {
  // There is no context when a topic-count comparison is shown before the first fit.
  const panel = useContext(PanelContext) as PanelContextValue | undefined;
  return (
    <span class="actions">
      {section && panel?.state.isWorkspaceModel && <AddToReportLink title={title} section={section} panel={panel} />}
      {onSave && (
        <Link label={t('Save “{0}”', title)} onClick={onSave}>
          {t('Save…')}
        </Link>
      )}
    </span>
  );
}

export function SavableFigure({ chart, section }: { chart: Chart; section: Section | undefined }): JSX.Element {
  return (
    <ChartFigure chart={chart}>
      {chart.data[1].length > 0 && (
        <FigureActions title={chart.title} section={section} onSave={() => saveChart(chart)} />
      )}
    </ChartFigure>
  );
}
