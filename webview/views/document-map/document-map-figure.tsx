import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createMapChart, getLegendColours } from '../../../src/analyses/document-map/figure';
import { formatInteger } from '../../../src/common/formatting';
import { createVariableOptions, getLevelLabel } from '../../../src/rendering/format';
import { QueryBoundary, useGroupingCovariates } from '../../components/common';
import { FigureActions, saveChart } from '../../components/figure-actions';
import { SearchSelect } from '../../components/search-select';
import { Link } from '../../controls';
import { usePanel, useQuery } from '../../panel-context';
import { MapCanvas } from './map-canvas';

/** @param search if set, only the documents that contain these words are coloured */
export function DocumentMapFigure({ search }: { search?: string }): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const covariates = useGroupingCovariates();
  const by = covariates.find(({ name }) => name === route.colourBy)?.name;
  const mapResult = useQuery('getDocumentMap');
  const coloursResult = useQuery('computeMapColours', by, { text: search });
  const colours = coloursResult.value;
  return (
    <figure>
      <figcaption>
        <h2>{t('Map of documents')}</h2>
        {mapResult.value && colours && (
          <FigureActions
            title={t('Map of documents')}
            section={{ show: 'map', by, search: search || undefined }}
            onSave={() => saveChart(createMapChart(overview, mapResult.value ?? { points: '' }, colours))}
          />
        )}
      </figcaption>
      {covariates.length > 0 && (
        <div class="controls">
          <SearchSelect
            label={t('Colour by')}
            value={by}
            options={[[undefined, t('Topic')], ...createVariableOptions(covariates)]}
            onChange={(colourBy) => navigate({ colourBy })}
          />
          <span class="list caption">
            {colours?.legend.map(({ level, where }, legendIndex) =>
              level === undefined || !where ? null : (
                <Link key={level} onClick={() => navigate({ view: 'documents', filter: { where: [where] } })}>
                  <span class="swatch" style={{ background: getLegendColours(colours)[legendIndex] }} />
                  {getLevelLabel(level, overview, by)}
                </Link>
              ),
            )}
          </span>
        </div>
      )}
      <QueryBoundary
        result={{ ...coloursResult, error: mapResult.error ?? coloursResult.error, value: mapResult.value && colours }}
        loadingLabel={t('Laying out the map…')}
      >
        {(loadedColours) => mapResult.value && <MapCanvas map={mapResult.value} colours={loadedColours} />}
      </QueryBoundary>
      {mapResult.value?.totalDocumentCount && (
        <p class="note">
          {t('The points are an even sample of the {0} documents.', formatInteger(mapResult.value.totalDocumentCount))}
        </p>
      )}
    </figure>
  );
}
