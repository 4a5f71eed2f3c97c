/** The rows that every figure is computed from, with their variables, weights and clusters. */
import { createLazyGetter } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { getExclusionReason, isPassage, type Corpus } from '../../corpus/corpus';
import { assertColumnsStored, findClusters } from '../../effects/survey-design';
import type { SurveyDesign } from '../../effects/types';
import type { Covariate } from '../../stats/covariate';
import { findCovariate } from '../../stats/design-matrix';
import type { Definitions } from './definitions';

export class AnalysisSample {
  /** Per document of the registry, its survey weight, or 0 if that is missing. Undefined if there are no weights. */
  readonly getWeights = createLazyGetter((): Float64Array | undefined => {
    const covariate = this.findDesignCovariate(this.surveyDesign.weights);
    if (!covariate) return undefined;
    const problem = this.definitions.findDesignProblem('weights', covariate.name);
    if (problem) throw new Refusal(problem);
    return Float64Array.from(covariate.values, (weight) => weight || 0);
  });

  constructor(
    readonly definitions: Definitions,
    readonly surveyDesign: SurveyDesign,
  ) {}

  /** The corpus with the current variables, in which the rows that fail the row filter are marked as excluded. */
  get corpus(): Corpus {
    return this.definitions.getCorpus();
  }

  /** The registry indices of the rows or texts that pass the row filter, in ascending order. */
  get allDocuments(): Uint32Array {
    return this.definitions.getAllDocuments();
  }

  /** Those of `allDocuments` that are not blank: the base of a share of answers. */
  get answeredDocuments(): Uint32Array {
    return this.definitions.getAnsweredDocuments();
  }

  /** Those of `answeredDocuments` whose words have topics: the base of a share of words. */
  get analyzedDocuments(): Uint32Array {
    return this.definitions.getModelledDocuments();
  }

  /** Whether `document` passes the row filter. */
  includes(document: number): boolean {
    return getExclusionReason(this.corpus.registry, document) !== 'filtered';
  }

  /** The variable that `surveyDesign` names as the cluster, if any. */
  get cluster(): Covariate | undefined {
    return this.findDesignCovariate(this.surveyDesign.cluster);
  }

  /** Returns 1 if there are no weights. */
  getWeight(document: number): number {
    return this.getWeights()?.[document] ?? 1;
  }

  sumWeights(documents: ArrayLike<number>): number {
    const weights = this.getWeights();
    if (!weights) return documents.length;
    let total = 0;
    for (let i = 0; i < documents.length; i++) total += weights[documents[i]];
    return total;
  }

  /** Returns each cluster's indices into `documents`, or undefined if the documents are independent. */
  findClusters(documents: Uint32Array, cluster = this.cluster): number[][] | undefined {
    return findClusters(this, documents, cluster);
  }

  /** Returns the index of the document's file if that file was split into several documents. */
  readonly getSplitFileIndex = (document: number): number | undefined => {
    const { fittedCorpus } = this.definitions;
    return isPassage(fittedCorpus, document) ? fittedCorpus.registry.file[document] : undefined;
  };

  private findDesignCovariate(name?: string): Covariate | undefined {
    assertColumnsStored({ privateColumns: this.definitions.fittedCorpus.privateColumns.map((column) => column.name) }, [
      name,
    ]);
    return name ? findCovariate(name, this.definitions.getVariables().covariates) : undefined;
  }
}
