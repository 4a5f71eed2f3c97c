/** Summarizes a corpus's document registry and reading notices for the user. */
import { t } from '@vscode/l10n';
import { describeReadingChoices } from '../common/captions';
import { sum } from '../common/collections';
import type { ReadingChoices } from '../common/topics';
import {
  filterDocuments,
  getDocumentId,
  getExclusionReason,
  getSourceFile,
  getTextColumns,
  isTextDocument,
  type Corpus,
  type Notice,
} from '../corpus/corpus';
import { describeExclusionReason } from '../corpus/exclusion-reasons';
import type { EstimationMethod } from '../effects/types';
import { getCovariateValue } from '../stats/covariate';
import type { Overview } from './overview';

/** The number of excluded documents for each reason, in decreasing order. */
export function countExclusionsByReason({ registry }: Corpus): Overview['exclusions'] {
  const counts = new Uint32Array(registry.reasonNames.length + 1);
  for (const code of registry.reason) counts[code]++;
  return registry.reasonNames
    .map((reason, i) => ({ reason, description: describeExclusionReason(reason), count: counts[i + 1] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

/** Charts and reports that Topic Lens wrote are not counted, as they are not documents. */
export function countExcludedDocuments(corpus: Corpus): number {
  return sum(countExclusionsByReason(corpus).map(({ reason, count }) => (reason === 'ownOutput' ? 0 : count)));
}

/** The number of rows and texts, and of those that are blank or have no term of the vocabulary. */
export function countUnfittedDocuments(
  corpus: Corpus,
): Pick<EstimationMethod, 'totalCount' | 'blankCount' | 'outOfVocabularyCount'> {
  const exclusions = countExclusionsByReason(corpus);
  const countByReasons = (...reasons: string[]): number =>
    sum(exclusions.map(({ reason, count }) => (reasons.includes(reason) ? count : 0)));

  return {
    totalCount: filterDocuments(corpus.registry, (document) => isTextDocument(corpus, document)).length,
    blankCount: countByReasons('empty', 'nonResponse'),
    outOfVocabularyCount: countByReasons('noTerms', 'pruned'),
  };
}

export function getReadingChoices(corpus: Corpus): ReadingChoices {
  return {
    text: getTextColumns(corpus),
    keptOut: corpus.privateColumns.map(({ name }) => name),
    commonTerms: corpus.commonTerms,
  };
}

export function describeNotice({ kind, path, detail = '' }: Notice): string {
  switch (kind) {
    case 'brokenHeader':
      return t('{0}: the front matter is broken, so it was read as text.', path);
    case 'badBytes':
      return t('{0}, line {1}: a character is damaged. The rest of the file was read.', path, detail);
    case 'duplicate':
      return t('{0} is a duplicate of {1}.', path, detail);
    case 'otherSheets':
      return t('{0}: only the sheet with the most text was read, not {1}.', path, detail);
    case 'noMetadata':
      return t('{0} has no row in the metadata table.', path);
    case 'unusedMetadata':
      return t('{0}, line {1}: the row matches no file.', path, detail);
  }
}

/** One message for each reading choice, exclusion reason and kind of notice, and one for removed repeated lines. */
export function summarizeReading(corpus: Corpus): string[] {
  const reasons = countExclusionsByReason(corpus).map(({ reason, description, count }) => {
    const firstDocument = corpus.registry.reason.indexOf(
      1 + corpus.registry.reasonNames.findIndex((name) => name === reason),
    );
    const { path, kind } = corpus.files[corpus.registry.file[firstDocument]];
    const location =
      corpus.registry.partNumber[firstDocument] > 0 && kind !== 'skipped'
        ? `${path}:${corpus.registry.line[firstDocument]}`
        : path;
    return t('Left out {0}: {1} ({2})', count, description, count > 1 ? `${location}, …` : location);
  });
  const kinds = [...new Set(corpus.notices.map(({ kind }) => kind))];
  const notices = kinds.map((kind) => {
    const noticesOfKind = corpus.notices.filter((notice) => notice.kind === kind);
    return (
      describeNotice(noticesOfKind[0]) +
      (noticesOfKind.length > 1 ? ` ${t('There are {0} more like it.', noticesOfKind.length - 1)}` : '')
    );
  });
  const removedLineCount = corpus.repeatedLineHashes.length;
  return [
    ...describeReadingChoices(getReadingChoices(corpus)),
    ...reasons,
    ...notices,
    ...(removedLineCount > 0
      ? [
          t(
            'Removed {0} lines that repeat across documents, such as “{1}”.',
            removedLineCount,
            corpus.repeatedLines[0].text.slice(0, 60),
          ),
        ]
      : []),
  ];
}

export function getRegistryEntry(corpus: Corpus, document: number): Omit<DocumentEntry, 'covariates'> {
  const reason = getExclusionReason(corpus.registry, document);
  return {
    id: getDocumentId(corpus, document),
    path: getSourceFile(corpus, document).path,
    line: corpus.registry.line[document],
    status: reason ? 'excluded' : 'modelled',
    reason: reason ? describeExclusionReason(reason) : null,
  };
}

export function getDocumentEntry(corpus: Corpus, document: number): DocumentEntry {
  const values = corpus.covariates.map(
    (covariate) => [covariate.name, getCovariateValue(covariate, document)] as const,
  );
  return { ...getRegistryEntry(corpus, document), covariates: Object.fromEntries(values) };
}

export interface DocumentEntry {
  id: string;
  path: string;
  line: number;
  status: 'modelled' | 'excluded';
  reason: string | null;
  covariates: Record<string, string | number | string[] | null>;
}
