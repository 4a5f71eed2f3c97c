import { t } from '@vscode/l10n';
import { createLazyGetter, findTopIndices, memoize, range } from '../common/collections';
import { Refusal } from '../common/refusal';
import type { TopicResponse, TopicColumn, TopicId, TopicProportion, TopicSummary } from '../common/topics';
import { computeTopicCorrelations } from '../metrics/correlations';
import { computeProfileSimilarities, computeTopicProfiles } from '../metrics/similarity';
import { computeTopicTotals, type TopicMatrices } from '../metrics/topic-matrices';
import { WordRanker } from '../metrics/word-ranker';
import { normalizeColumns, sumColumnsByGroup } from '../models/topic-model';
import type { Annotations, Subtopics } from '../storage/annotation-types';
import { getInferredDocuments, type CorrectedMixtures } from './annotations/corrected-mixtures';
import { generateTopicNames } from './annotations/names';
import { findSubtopicEntries } from './annotations/subtopic-entries';
import type { FittedModel } from './fitted-model';
import type { AnalysisSample } from './sample/analysis-sample';
import { assignTopics, isAssigned, type Assignment } from './sample/assignment';
import { ItemIndex } from './sample/items';
import { SampleTopics } from './sample/sample-topics';

const SUMMARY_WORD_COUNT = 10;

/** A model's topics after the user's grouping. A column is one topic or one group, whether visible or hidden. */
export class GroupedTopics {
  /** Per column, the ids of its topics, in increasing order. */
  readonly members: TopicId[][];
  readonly columnByTopic: TopicColumn[];
  readonly topics: TopicMatrices;
  readonly ranker: WordRanker;
  /** Per column, its mean proportion over the fitted documents. Figures use `inSample`. */
  readonly getPrevalences = createLazyGetter(() => computeTopicTotals(this.topics));
  /** Per column, its expected number of tokens. */
  readonly getTokenCounts = createLazyGetter(() => computeTopicTotals(this.topics, this.topics.documentLengths));
  readonly getCorrelations = createLazyGetter(() => computeTopicCorrelations(this.topics));
  readonly getSimilarities = createLazyGetter(() => {
    const profiles = computeTopicProfiles(this.topics, this.fit.corpus.terms);
    return computeProfileSimilarities(profiles, profiles);
  });
  readonly getItems = createLazyGetter(
    () =>
      new ItemIndex(this.fit.corpus, this.fit.modelledDocuments, this.topics, {
        ...getInferredDocuments(this.fit),
        mixtures: this.mergeMixtures(this.corrected.inferredMixtures),
      }),
  );
  readonly getAssignment = createLazyGetter((): Assignment => assignTopics(this.fit, this));
  private readonly getUngroupedTokenCounts = createLazyGetter(() =>
    computeTopicTotals(this.fit.getTopics(), this.fit.getTopics().documentLengths),
  );
  private readonly getUngroupedRanker = createLazyGetter(() => new WordRanker(this.fit.getTopics()));
  private readonly sampleTopicsCache = new WeakMap<AnalysisSample, SampleTopics>();
  private readonly summaryWordCache = new WeakMap<WordRanker, string[][]>();
  private readonly memberWordCache = new Map<TopicId, string[]>();
  private readonly subtopicEntryCache = new WeakMap<Annotations, Subtopics[][]>();

  constructor(
    private readonly fit: FittedModel,
    private readonly getAnnotations: () => Annotations,
    private readonly getSample: () => AnalysisSample,
    readonly corrected: CorrectedMixtures,
    /** The instance that this one replaces, if the groups are unchanged. Its `columnByTopic` array is reused. */
    previous?: GroupedTopics,
  ) {
    const ungroupedTopics = fit.getTopics();
    const membersByTopic = range(ungroupedTopics.topicCount).map(
      (topic) => getAnnotations().groups.find(({ members }) => members.includes(topic))?.members ?? [topic],
    );
    this.members = membersByTopic.filter((members, topic) => members[0] === topic);
    this.columnByTopic =
      previous?.columnByTopic ??
      membersByTopic.map((members) => this.members.findIndex(([first]) => first === members[0]));
    this.topics = {
      ...ungroupedTopics,
      topicCount: this.members.length,
      mixtures: this.mergeMixtures(corrected.mixtures),
      topicTerms: this.mergeTopicTerms(ungroupedTopics.topicTerms),
    };
    this.ranker = new WordRanker(this.topics);
  }

  /** The shares and words of the columns in the current analysis sample. */
  get inSample(): SampleTopics {
    const sample = this.getSample();
    return memoize(this.sampleTopicsCache, sample, () => new SampleTopics(this.fit, this, sample));
  }

  private getSummaryWords(): string[][] {
    const ranker = this.inSample.getRanker();
    return memoize(this.summaryWordCache, ranker, () =>
      range(this.topics.topicCount).map((column) =>
        ranker.getUsedTerms(column, 'relevance', SUMMARY_WORD_COUNT).map((term) => this.fit.corpus.terms[term]),
      ),
    );
  }

  /** Converts documents × topics to documents × columns, by summing the members of each group. */
  mergeMixtures(mixtures: Float32Array): Float32Array {
    return sumColumnsByGroup(mixtures, this.columnByTopic);
  }

  /** Converts φ from terms × topics to terms × columns. A group's members are weighted by their token counts. */
  mergeTopicTerms(topicTerms: Float32Array): Float32Array {
    if (this.members.length === this.columnByTopic.length) return topicTerms;
    const tokenCounts = this.getUngroupedTokenCounts();
    return normalizeColumns(
      this.mergeMixtures(
        topicTerms.map((probability, offset) => probability * tokenCounts[offset % tokenCounts.length]),
      ),
      this.members.length,
    );
  }

  /** The id of a group is that of its first member. */
  getTopicId(column: TopicColumn): TopicId {
    return this.members[column][0];
  }

  getColumn(id: TopicId): TopicColumn {
    if (id in this.columnByTopic) return this.columnByTopic[id];
    throw new Refusal(
      t('This model has no topic {0}. Use a topic number from 1 to {1}.', id + 1, this.columnByTopic.length),
    );
  }

  isVisible(column: TopicColumn): boolean {
    return !this.getAnnotations().topics[this.getTopicId(column)].hidden;
  }

  getVisibleColumns(): TopicColumn[] {
    return range(this.members.length).filter((column) => this.isVisible(column));
  }

  getSubtopics(column: TopicColumn): Pick<Subtopics, 'subtopics'> | undefined {
    const entries = this.getSubtopicEntries(column);
    return entries.length > 0 ? { subtopics: entries.flatMap(({ subtopics }) => subtopics) } : undefined;
  }

  /** Undefined unless `column` has subtopics, and `document` is assigned to `column` and to one of them. */
  getDocumentSubtopic(column: TopicColumn, document: number): number | undefined {
    let offset = 0;
    for (const { assignments, subtopics } of this.getSubtopicEntries(column)) {
      const subtopic = parseInt(assignments[document] ?? '', 36);
      if (subtopic < subtopics.length)
        return isAssigned(this.getAssignment(), document, column) ? offset + subtopic : undefined;
      offset += subtopics.length;
    }
    return undefined;
  }

  private getSubtopicEntries(column: TopicColumn): Subtopics[] {
    const annotations = this.getAnnotations();
    const entriesByColumn = memoize(this.subtopicEntryCache, annotations, () =>
      this.members.map((members) => findSubtopicEntries(annotations, members)),
    );
    return entriesByColumn[column] ?? [];
  }

  private summarizeMembers(column: TopicColumn): TopicSummary['memberDetails'] {
    const subtopicOwners = this.getSubtopicEntries(column).flatMap(({ members, subtopics }) =>
      subtopics.map(() => members),
    );
    return this.members[column].map((member) => ({
      words: memoize(this.memberWordCache, member, () =>
        this.getUngroupedRanker()
          .getUsedTerms(member, 'relevance', SUMMARY_WORD_COUNT)
          .map((term) => this.fit.corpus.terms[term]),
      ),
      subtopicIndices: range(subtopicOwners.length).filter((index) => subtopicOwners[index].includes(member)),
    }));
  }

  /** The `count` largest proportions of visible columns in `mixture`. All but the first must reach `minProportion`. */
  getTopProportions(mixture: ArrayLike<number>, count: number, minProportion = 0): TopicProportion[] {
    const columns = findTopIndices(mixture.length, count, (column) =>
      this.isVisible(column) ? mixture[column] : -Infinity,
    );
    return columns
      .filter((column, rank) => rank === 0 || mixture[column] >= minProportion)
      .map((column) => ({ topic: this.getTopicId(column), proportion: mixture[column] }));
  }

  private summarizeSubtopics(column: TopicColumn): TopicSummary['subtopics'] {
    const summaries = this.getSubtopics(column)?.subtopics.map(({ automaticName, customName, words }) => ({
      name: customName ?? automaticName,
      words,
      documents: 0,
    }));
    for (const document of summaries ? this.getSample().analyzedDocuments : []) {
      const summary = summaries?.[this.getDocumentSubtopic(column, document) ?? -1];
      if (summary) summary.documents++;
    }
    return summaries;
  }

  /** @param response the quantity that each summary's `proportion` holds */
  getSummaries(response: TopicResponse = 'proportion'): TopicSummary[] {
    const shares = response === 'assignment' ? this.inSample.getAnswerShares() : this.inSample.getWordShares();
    const { corpus } = this.fit;
    const annotations = this.getAnnotations();
    const getGroupNames = createLazyGetter(() => generateTopicNames(this.topics, corpus));
    return this.members.map((members, column) => {
      const [id] = members;
      const annotation = annotations.topics[id];
      const group = annotations.groups.find((candidate) => candidate.members[0] === id);
      const customName = group
        ? (group.customName ??
          (members.flatMap((member) => annotations.topics[member].customName ?? []).join(' + ') || undefined))
        : annotation.customName;
      return {
        id,
        number: members.length > 3 ? `${id + 1}+…` : members.map((member) => member + 1).join('+'),
        name: customName ?? (group ? getGroupNames()[column] : annotation.automaticName),
        hasCustomName: customName !== undefined || (!group && annotation.isSeeded === true),
        writtenBy: group?.customName
          ? group.writtenBy
          : members.map((member) => annotations.topics[member].writtenBy).find(Boolean),
        proportion: shares[column],
        words: this.getSummaryWords()[column],
        members,
        ...(group && { memberDetails: this.summarizeMembers(column) }),
        hidden: !this.isVisible(column),
        status: annotation.status,
        subtopics: this.summarizeSubtopics(column),
      };
    });
  }
}
