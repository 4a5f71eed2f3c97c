/** Applies a change to a study's annotations, including the changes that depend on its fit. */
import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import { NO_TOPIC } from '../../common/topics';
import { isPassage } from '../../corpus/corpus';
import type { Annotations } from '../../storage/annotation-types';
import type { StudyEdit } from '../edit-log';
import { computeComparisonFingerprint } from '../fitting/compare';
import { LoadedStudy } from '../loaded-study';
import { isAssigned } from '../sample/assignment';
import { reduceAnnotations, type AnnotationChange } from './changes';
import { requireUnplacedCorrection } from './unplaced-corrections';
import { sampleValidationTasks } from './validation-tasks';

function correctDocument(
  study: LoadedStudy,
  annotations: Annotations,
  change: Extract<AnnotationChange, { kind: 'move' }>,
): Annotations {
  const { document, topic, isWholeFile, isRandomlySampled } = change;
  const { groupedTopics } = study;
  const { corpus, modelledDocuments, identities } = study.fit;
  const column = topic === undefined || topic === NO_TOPIC ? NO_TOPIC : groupedTopics.getColumn(topic);
  const { file } = corpus.registry;
  const documents =
    isWholeFile && isPassage(corpus, document)
      ? [...modelledDocuments.filter((other) => file[other] === file[document])]
      : [document];
  const { corrections = [] } = annotations;
  const previous = new Map(corrections.map((correction) => [identities.findDocument(correction), correction]));
  const correctedDocuments = new Set<number | undefined>(documents);
  const otherCorrections = corrections.filter((other) => !correctedDocuments.has(identities.findDocument(other)));
  if (topic === undefined) return { ...annotations, corrections: otherCorrections };
  const wasCorrect = isRandomlySampled ? isAssigned(groupedTopics.getAssignment(), document, column) : undefined;
  const newCorrections = documents.map((correctedDocument) => {
    const identity = identities.identifyDocument(correctedDocument);
    const { fingerprint } = previous.get(correctedDocument) ?? identity;
    return { ...identity, fingerprint, topic, wasCorrect };
  });
  return { ...annotations, corrections: [...otherCorrections, ...newCorrections] };
}

/** Removes an unplaced correction, and applies it to a document if the change places it. */
function resolveUnplacedCorrection(
  study: LoadedStudy,
  annotations: Annotations,
  change: Extract<AnnotationChange, { kind: 'place' | 'discard' }>,
): Annotations {
  const { corrections = [] } = annotations;
  const correction = requireUnplacedCorrection(study, corrections, change.key);
  const remaining = { ...annotations, corrections: corrections.filter((other) => other !== correction) };
  if (change.kind === 'discard') return remaining;
  if (correction.topic === undefined)
    throw new Refusal(
      t(
        'This fit has no topic like “{0}”. Assign the document to another topic, or discard the correction.',
        correction.unmatchedName ?? '',
      ),
    );
  return correctDocument(study, remaining, { kind: 'move', document: change.document, topic: correction.topic });
}

/** Returns `annotations` with `change` applied. Neither `annotations` nor `study` is modified. */
export function applyAnnotationChange(
  study: LoadedStudy,
  annotations: Annotations,
  change: AnnotationChange,
): Annotations {
  switch (change.kind) {
    case 'validation':
      return {
        ...annotations,
        validation: change.isStarted ? (annotations.validation ?? sampleValidationTasks(study)) : undefined,
      };
    case 'comparison': {
      const isSameCorpus =
        change.comparison.basis === computeComparisonFingerprint(study.fit.options, study.fit.getTopics().counts);
      return isSameCorpus ? { ...annotations, comparison: change.comparison } : annotations;
    }
    case 'move':
      return correctDocument(study, annotations, change);
    case 'place':
    case 'discard':
      return resolveUnplacedCorrection(study, annotations, change);
    default:
      return reduceAnnotations(annotations, change);
  }
}

function applyAnnotationChanges(study: LoadedStudy, changes: AnnotationChange[]): Annotations {
  return changes.reduce((annotations, change) => applyAnnotationChange(study, annotations, change), study.annotations);
}

/** @param result the annotations that `changes` produced when they were first applied */
export function createAnnotationEdit(changes: AnnotationChange[], { validation }: Annotations): StudyEdit {
  const startsValidation = changes.some((change) => change.kind === 'validation' && change.isStarted);
  const usesTasks = startsValidation || changes.some(({ kind }) => kind === 'answer');
  return (study) => {
    // The tasks are not sampled again, because coders may already have received them.
    if (startsValidation && !study.annotations.validation) study.setAnnotations({ ...study.annotations, validation });
    if (usesTasks && study.annotations.validation?.id !== validation?.id)
      throw new Refusal(
        t('The file’s validation was replaced after it was opened. Save the model to another path to keep both.'),
      );
    study.setAnnotations(applyAnnotationChanges(study, changes));
  };
}

/** Applies all of `changes` to the study and records them in its edit log, or does neither if one is refused. */
export function annotateStudy(study: LoadedStudy, ...changes: AnnotationChange[]): void {
  study.setAnnotations(applyAnnotationChanges(study, changes));
  study.editLog.edits.push(createAnnotationEdit(changes, study.annotations));
}
