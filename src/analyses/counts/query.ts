/** Counts the documents in each category (topic, subtopic or code), within each level of a variable. */
import { t } from '@vscode/l10n';
import { NO_TOPIC, type Category } from '../../common/topics';
import { findClusters, resolveSurveyCovariates } from '../../effects/survey-design';
import { computeEffectiveBase } from '../../effects/survey-proportions';
import { MISSING_LEVEL } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import { adjustBenjaminiHochberg } from '../../stats/intervals';
import type { LoadedStudy } from '../../study/loaded-study';
import { createCategoryCounter, createCategoryPredicate, listCategories } from '../../study/sample/categories';
import { testDateTrends } from '../../study/sample/date-trends';
import { createEstimationContext } from '../../study/sample/estimation-context';
import { groupByLevel } from '../../study/sample/levels';
import { toNumberedCategory } from '../topic-numbers';
import type { CategoryCounts, Count, CountsRequest } from './schema';
import { estimateSimpleShares, estimateSurveyShares, type LevelShares, type ShareBases } from './shares';

export function countByCategory(study: LoadedStudy, { by, outOf, ...surveyDesign }: CountsRequest): CategoryCounts {
  const { sample } = study;
  const { allDocuments, answeredDocuments } = sample;
  const { levels, name, canOverlap } = groupByLevel(study, by);
  const context = createEstimationContext(study);
  const design = resolveSurveyCovariates(context, surveyDesign, name ? [findCovariate(name, context.covariates)] : []);
  const weights = design.weights?.values;
  const selectWeighted = (documents: number[]): number[] =>
    weights ? documents.filter((document) => weights[document] > 0) : documents;
  const baseDocuments = outOf === 'everyone' ? allDocuments : answeredDocuments;
  const bases: ShareBases = {
    overall: selectWeighted([...baseDocuments]),
    levels: levels.map((level) => selectWeighted(outOf === 'everyone' ? level.allDocuments : level.answeredDocuments)),
    testedLevels: [...levels.keys()].filter((level) => levels[level].name !== MISSING_LEVEL),
    canOverlap,
  };
  const registrySize = (allDocuments.at(-1) ?? 0) + 1;
  const clusters = findClusters(sample, Uint32Array.from(bases.overall), design.cluster);
  const clusterIds = new Uint32Array(clusters ? registrySize : 0);
  clusters?.forEach((rows, id) => rows.forEach((row) => (clusterIds[bases.overall[row]] = id)));

  const categories = listCategories(study);
  const countCategories = createCategoryCounter(study, [...categories, { topic: NO_TOPIC }]);
  const overallHits = countCategories(answeredDocuments);
  const hitsByLevel = levels.map((level) => countCategories(level.answeredDocuments));
  const sumWeights = (documents: Uint32Array): number =>
    weights ? documents.reduce((total, document) => total + (weights[document] || 0), 0) : documents.length;
  const estimateShares = (category: Category, index: number): LevelShares & { hitWeight: number } => {
    if (!weights && !clusters) {
      const levelHits = hitsByLevel.map((hits) => hits[index]);
      return { ...estimateSimpleShares(bases, overallHits[index], levelHits), hitWeight: overallHits[index] };
    }
    const hitDocuments = answeredDocuments.filter(createCategoryPredicate(study, category));
    const indicators = new Uint8Array(registrySize);
    for (const document of hitDocuments) indicators[document] = 1;
    const response = { indicators, weights, clusterIds: clusters && clusterIds };
    return { ...estimateSurveyShares(bases, response), hitWeight: sumWeights(hitDocuments) };
  };

  const [answeredWeight, totalWeight] = [answeredDocuments, allDocuments].map(sumWeights);
  // Two dates are two groups, as they are in a contrast.
  const trends =
    name && bases.testedLevels.length > 2
      ? testDateTrends(study, name, categories, baseDocuments, surveyDesign)
      : undefined;
  const rows = categories.map((category, index): CategoryCounts['rows'][number] => {
    const { cells, p, hitWeight } = estimateShares(category, index);
    return {
      ...category,
      documents: overallHits[index],
      shareOfAnswered: hitWeight / (answeredWeight || 1),
      shareOfEveryone: hitWeight / (totalWeight || 1),
      cells: cells.map((cell, level) => ({ documents: hitsByLevel[level][index], ...cell })),
      ...(trends ? { p: trends[index]?.p, slope: trends[index]?.estimate } : { p }),
    };
  });
  const testedRows = rows.filter(({ p }) => p !== undefined);
  const qValues = adjustBenjaminiHochberg(testedRows.map(({ p = 1 }) => p));
  for (const [index, row] of testedRows.entries()) row.q = qValues[index];

  const unassignedCells = estimateShares({ topic: NO_TOPIC }, categories.length).cells;
  return {
    by: name,
    outOf,
    isTrend: trends && true,
    levels: levels.map(({ answeredDocuments, allDocuments, ...level }, i) => ({
      ...level,
      totalCount: allDocuments.length,
      answeredCount: answeredDocuments.length,
      effectiveBase: computeEffectiveBase(bases.levels[i], weights),
      unassignedCount: hitsByLevel[i][categories.length],
      unassignedShare: unassignedCells[i].share,
    })),
    answeredCount: answeredDocuments.length,
    totalCount: allDocuments.length,
    rows,
    cluster: clusters && (design.cluster?.name ?? t('file')),
    nestedCovariate: design.nestedCovariate,
    weights: design.weights?.name,
    zeroWeightCount: baseDocuments.length - bases.overall.length,
  };
}

export function listCounts(study: LoadedStudy, request: CountsRequest = {}): Count[] {
  return flattenCounts(countByCategory(study, request));
}

/** Returns one row for each category and level. */
export function flattenCounts({ rows, levels, by }: CategoryCounts): Count[] {
  return rows.flatMap(({ cells, p = null, q = null, ...category }) =>
    levels.map(({ name, answeredCount, totalCount, effectiveBase, unassignedCount }, level) => ({
      ...toNumberedCategory(category),
      level: by === undefined ? null : name,
      ...cells[level],
      answered: answeredCount,
      everyone: totalCount,
      effectiveBase,
      unassigned: unassignedCount,
      p,
      q,
    })),
  );
}
