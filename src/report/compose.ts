/** Composes a report's blocks: the configured sections, or else the default ones, followed by the methods. */
import { t } from '@vscode/l10n';
import { loadReports } from '../analyses/registry';
import { describeFit, describeTopicShares } from '../analyses/topics/figure';
import { describeMissingStructure, formatTopicLabel } from '../common/captions';
import type { JobControl } from '../common/progress';
import { ignoreRefusal, Refusal } from '../common/refusal';
import type { TopicSummary } from '../common/topics';
import type { Section } from '../config/options-schema';
import type { SurveyDesign } from '../effects/types';
import type { Block } from '../rendering/blocks';
import { formatPercent, getVisibleTopics } from '../rendering/format';
import { listSections } from '../rendering/section-identity';
import { deserializeSection } from '../rendering/section-serialization';
import type { LoadedStudy } from '../study/loaded-study';
import { getTopicPassages } from '../study/passages';
import { selectDefaultSections } from './default-sections';
import { describeMethods } from './methods';
import { SectionRenderer } from './section-renderer';

/** A larger map takes longer than the rest of the report, so it is included only as a configured section. */
const MAX_DEFAULT_MAP_DOCUMENTS = 20_000;
const PASSAGES_PER_TOPIC = 2;
const FREX_WORD_COUNT = 8;

/** A summary of the report that would be written now, for the panel. */
export interface ReportOutline {
  /** The configured sections, each with its index in the `report` setting. */
  sections: { id: string; index: number; title: string; note?: string; problem?: string }[];
  /** How the default sections were selected, if none are configured. */
  selectionNote?: string;
  methods: string[];
  references: string[];
}

export interface ReportRequest extends SurveyDesign {
  title?: string;
  /** Whether to quote the documents and name their files. The default is true. */
  passages?: boolean;
  /** The language tag that the output declares. */
  language?: string;
  greyscale?: boolean;
}

const createHeading = (text: string, level: 1 | 2 = 1): Block => ({ heading: text, level });

function findFirstTitle(blocks: Block[]): string {
  return blocks.flatMap((block) => {
    if ('chart' in block) return block.chart.title;
    if ('table' in block) return block.table.title;
    return 'heading' in block ? block.heading : [];
  })[0];
}

/** Returns a topic's heading, top words and passages. */
function createTopicBlocks(study: LoadedStudy, topic: TopicSummary): Block[] {
  const { groupedTopics, fit } = study;
  const frexWords = groupedTopics.inSample
    .getRanker()
    .getUsedTerms(groupedTopics.getColumn(topic.id), 'frex', FREX_WORD_COUNT)
    .map((term) => fit.corpus.terms[term]);
  return [
    createHeading(`${formatTopicLabel(topic)} (${formatPercent(topic.proportion)})`, 2),
    { text: topic.words.join(', ') },
    { style: 'note', text: `${t('Distinctive words (FREX)')}: ${frexWords.join(', ')}` },
    ...getTopicPassages(study, topic.id, PASSAGES_PER_TOPIC).map((passage) => ({ passage, topic: topic.id })),
  ];
}

/** Renders the sections in the `report` setting that belong to this study's text columns. */
async function renderConfiguredSections(
  study: LoadedStudy,
  renderer: SectionRenderer,
  allowsPassages: boolean,
): Promise<{ blocks: Block[]; sections: ReportOutline['sections'] }> {
  const { overview } = renderer;
  const blocks: Block[] = [];
  const sections: ReportOutline['sections'] = [];
  for (const { id, index, section } of listSections(overview.report, overview.text)) {
    const { show, note } = section;
    try {
      const sectionBlocks = await renderer.renderSection(deserializeSection(section, overview));
      sections.push({ id, index, note, title: findFirstTitle(sectionBlocks) });
      if (allowsPassages || show !== 'passages') blocks.push(...sectionBlocks, ...(note ? [{ text: note }] : []));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const problem = t('Section {0} could not be made. {1}', sections.length + 1, error.message);
      sections.push({ id, index, note, title: show, problem });
      blocks.push({ text: problem });
    }
  }
  return { blocks, sections };
}

/** Omits the sections that cannot be estimated, since the user did not request them, and repeated paragraphs. */
async function renderOptionalSections(renderer: SectionRenderer, sections: Section[]): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const section of sections)
    blocks.push(...((await renderer.renderSection(section, true).catch(ignoreRefusal)) ?? []));
  return blocks.filter(
    (block, index) =>
      !('text' in block) || blocks.findIndex((other) => 'text' in other && other.text === block.text) === index,
  );
}

async function renderDefaultReport(
  study: LoadedStudy,
  renderer: SectionRenderer,
  defaults: ReturnType<typeof selectDefaultSections>,
): Promise<Block[]> {
  const { overview } = renderer;
  const renderSections = (...sections: Section[]): Promise<Block[]> => renderOptionalSections(renderer, sections);
  const blocks = await renderSections(...defaults.introduction);
  if (defaults.selectionNote)
    blocks.push(createHeading(t('Findings')), { text: defaults.selectionNote, style: 'note' });
  for (const sections of defaults.findings) blocks.push(...(await renderSections(...sections)));

  blocks.push(createHeading(t('Topics')));
  if (overview.isTabular) blocks.push({ text: describeTopicShares(overview), style: 'note' });
  if (overview.documentCount <= MAX_DEFAULT_MAP_DOCUMENTS) blocks.push(...(await renderSections({ show: 'map' })));
  for (const topic of getVisibleTopics(overview)) {
    blocks.push(...createTopicBlocks(study, topic));
    if (overview.content.length > 0) blocks.push(...(await renderSections({ show: 'wording', topic: topic.id })));
  }

  const tables = await renderSections(...defaults.tables);
  if (tables.length > 0) blocks.push(createHeading(t('Counts')), ...tables);
  const diagnostics = await renderSections(
    { show: 'validation' },
    { show: 'checks' },
    { show: 'comparison', measure: 'heldOut' },
    { show: 'correlations' },
    { show: 'convergence' },
  );
  return [...blocks, createHeading(t('Diagnostics')), ...diagnostics];
}

export async function composeReport(
  loadedStudy: LoadedStudy,
  request: ReportRequest,
  control: JobControl,
): Promise<ReportOutline & { blocks: Block[] }> {
  const study = loadedStudy.withSurveyDesign(request);
  const renderer = new SectionRenderer(study, await loadReports(), request, control);
  const { overview } = renderer;
  const { passages = true, cluster = overview.cluster, weights = overview.weights } = request;
  const { blocks: configuredBlocks, sections } = await renderConfiguredSections(study, renderer, passages);
  const defaults = sections.length === 0 ? selectDefaultSections(study, overview, [cluster, weights]) : undefined;
  const blocks = [
    ...(overview.hasStructure ? [] : [{ text: describeMissingStructure() }]),
    { text: describeFit(overview) },
    ...(defaults ? await renderDefaultReport(study, renderer, defaults) : configuredBlocks),
  ];

  const { methods, references } = describeMethods(study, renderer);
  blocks.push(
    createHeading(t('Methods')),
    ...methods.map((text) => ({ text })),
    createHeading(t('References'), 2),
    ...references.map((text): Block => ({ text, style: 'note' })),
  );
  const includedBlocks = blocks.filter((block) => passages || !('passage' in block));
  return { blocks: includedBlocks, sections, selectionNote: defaults?.selectionNote, methods, references };
}
