/** The document filter and grouping that the keyness, word network and correspondence views share. */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { Section } from '../../src/config/options-schema';
import { createVariableOptions } from '../../src/rendering/format';
import type { WordGroup, WordsQuery } from '../../src/study/sample/word-groups';
import { usePanel } from '../panel-context';
import { useGroupingCovariates } from './common';
import { DocumentFilters } from './document-filters';
import { SearchSelect } from './search-select';

export function useWordsQuery(): WordsQuery {
  const { route } = usePanel();
  return { by: route.wordsBy, filter: route.filter };
}

/**
 * Returns the report section of kind `show` for a query. Returns undefined if the filter has `among`, `corrected` or
 * `rule`, because a section cannot reproduce such a selection of documents after a refit.
 */
export function createWordsSection(
  show: string,
  { by, filter = {} }: WordsQuery,
  group?: WordGroup,
): Section | undefined {
  const { topic = group?.topic, part, code, text, where, among, corrected, rule } = filter;
  if (among || corrected || rule) return undefined;
  return {
    show,
    by,
    level: group?.level,
    topic,
    part,
    code,
    search: text || undefined,
    where: where?.length ? where : undefined,
  };
}

/** @param defaultLabel the label of the option that selects no grouping covariate */
export function WordGroupControls({ defaultLabel }: { defaultLabel: string }): JSX.Element {
  const { route, navigate } = usePanel();
  const covariates = useGroupingCovariates();
  return (
    <DocumentFilters>
      <SearchSelect
        label={t('Groups')}
        value={route.wordsBy}
        options={[[undefined, defaultLabel], ...createVariableOptions(covariates)]}
        onChange={(wordsBy) => navigate({ wordsBy })}
      />
    </DocumentFilters>
  );
}
