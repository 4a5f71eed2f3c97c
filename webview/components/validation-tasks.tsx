/** Presents a coder's tasks one at a time, to be answered by number. It has no access to the model's answers. */
import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { normalizeName } from '../../src/common/name-matching';
import { findTaskOption, isNumberComplete, listTaskOptions } from '../../src/common/task-keys';
import {
  applyAnswerUpdate,
  TASK_KINDS,
  type AnswerUpdate,
  type TaskFile,
  type TaskKind,
} from '../../src/common/validation-tasks';
import { Button, Link } from '../controls';
import { useDraftState } from '../drafts';
import { callHost } from '../host';

function getTaskLabels(kind: TaskKind): { title: string; question: string } {
  return {
    word: { title: t('Word intrusion'), question: t('Which word does not belong with the others?') },
    topic: { title: t('Topic intrusion'), question: t('Which group of words is this text not about?') },
    coding: { title: t('Blind coding'), question: t('Which topic is this text most about?') },
  }[kind];
}

interface TaskCardProps {
  taskFile: TaskFile;
  taskIndex: number;
  progress: string;
  onAnswer(choice: number): void;
  onUndo(): void;
  onStop(): void;
}

function TaskCard({ taskFile, taskIndex, progress, onAnswer, onUndo, onStop }: TaskCardProps): JSX.Element {
  const cardRef = useRef<HTMLDivElement>(null);
  const [typedDigits, setTypedDigits] = useState('');
  useLayoutEffect(() => cardRef.current?.focus(), []);
  const [unknownNumber, setUnknownNumber] = useState('');
  const { kind, text } = taskFile.tasks[taskIndex];
  const options = listTaskOptions(taskFile, taskIndex);
  const selectOption = (digits: string): void => {
    const choice = findTaskOption(options, digits);
    setTypedDigits('');
    if (choice >= 0) onAnswer(choice);
    else setUnknownNumber(digits);
  };
  const appendDigit = (digit: string): void => {
    const digits = typedDigits + digit;
    if (isNumberComplete(options, digits)) selectOption(digits);
    else setTypedDigits(digits);
  };
  const status = unknownNumber ? t('There is no choice {0}.', unknownNumber) : progress;
  const onKeyDown = ({ key, target, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (repeat || ctrlKey || metaKey) return;
    if (/^\d$/.test(key)) appendDigit(key);
    else if (key === 'Enter' && target === cardRef.current) selectOption(typedDigits);
    else if (key === 'Backspace') setTypedDigits('');
    else if (key.toLowerCase() === 'u') onUndo();
    else if (key === 'Escape') onStop();
  };
  return (
    <div
      class="task"
      ref={cardRef}
      tabIndex={0}
      role="group"
      aria-label={getTaskLabels(kind).question}
      onKeyDown={onKeyDown}
    >
      <p class="finding">{getTaskLabels(kind).question}</p>
      <p class="list">
        <span class="note" role="status">
          {typedDigits ? t('Press Enter for {0}, or another digit.', typedDigits) : status}
        </span>
        <Link onClick={onUndo}>{t('Undo (U)')}</Link>
        <Link onClick={onStop}>{t('Stop (Escape)')}</Link>
      </p>
      {text && (
        <blockquote class="reviewed">
          <p>{text}</p>
        </blockquote>
      )}
      {options.map(({ keys, name = t('No topic'), words }, choice) => (
        <button
          key={choice}
          type="button"
          class={keys.includes(typedDigits) ? 'option chosen' : 'option'}
          onClick={() => onAnswer(choice)}
        >
          <kbd>{keys.join('+')}</kbd>{' '}
          <span>
            <span class="strong">{name}</span> <span class="note">{words.join(', ')}</span>
          </span>
        </button>
      ))}
    </div>
  );
}

/** @param isJustCompleted whether the set was just finished. The link then takes the focus, so that U still undoes. */
function UndoLink({
  kind,
  isJustCompleted,
  onUndo,
}: {
  kind: TaskKind;
  isJustCompleted: boolean;
  onUndo(): void;
}): JSX.Element {
  const wrapperRef = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => void (isJustCompleted && wrapperRef.current?.focus()), []);
  const onKeyDown = ({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (key.toLowerCase() === 'u' && !repeat && !ctrlKey && !metaKey) onUndo();
  };
  return (
    <p ref={wrapperRef} tabIndex={-1} onKeyDown={onKeyDown}>
      <Link onClick={onUndo}>{t('Undo the Last Answer of “{0}”', getTaskLabels(kind).title)}</Link>
    </p>
  );
}

interface ValidationTasksProps {
  taskFile: TaskFile;
  /** The coder's name until one is typed. */
  defaultCoder?: string;
  /** Rendered while no task is active. It is absent if the panel displays a coder's file. */
  children?: ComponentChildren;
}

export function ValidationTasks({
  taskFile: savedTaskFile,
  defaultCoder,
  children,
}: ValidationTasksProps): JSX.Element {
  // Answers are applied optimistically, so that a key press never waits for the write to disk.
  const [updates, setUpdates] = useState<AnswerUpdate[]>([]);
  const [activeKind, setActiveKind] = useState<TaskKind>();
  const taskFile = updates.reduce(
    (file, update) => ({ ...file, coders: applyAnswerUpdate(file, update) }),
    savedTaskFile,
  );
  const { tasks, coders } = taskFile;
  const [typedName, setTypedName] = useDraftState<string>('coder');
  const coderNames = coders.filter(({ answers }) => answers.some((answer) => answer !== null)).map(({ name }) => name);
  // A coder's file usually belongs to one person, whereas a model also holds the answers that others sent back.
  const enteredName = typedName ?? defaultCoder ?? (!children && coders.length === 1 ? coders[0].name : '');
  const coder =
    coderNames.find((name) => name === enteredName.trim()) ??
    coderNames.find((name) => normalizeName(name) === normalizeName(enteredName)) ??
    enteredName.trim();
  const otherNames = coderNames.filter((name) => name !== coder);
  const answers = coders.find(({ name }) => name === coder)?.answers ?? [];
  const isAnswered = (taskIndex: number): boolean => (answers[taskIndex] ?? null) !== null;
  const getTaskIndices = (kind: TaskKind): number[] =>
    [...tasks.keys()].filter((i) => tasks[i].kind === kind && (kind === 'word' || tasks[i].text));
  const getAnsweredIndices = (kind: TaskKind): number[] => getTaskIndices(kind).filter(isAnswered);
  /** An `answer` of null clears the answer to `task`. */
  const saveAnswer = async (task: number | undefined, answer: number | null): Promise<void> => {
    if (task === undefined) return;
    const update = { coder, task, answer };
    setUpdates((previous) => [...previous, update]);
    const isSaved = await callHost('saveAnswer', update);
    if (!isSaved) setUpdates((previous) => previous.filter((other) => other !== update));
  };
  const selectCoder = (name: string): void => {
    setActiveKind(undefined);
    setTypedName(name);
  };
  const undoAnswer = (kind: TaskKind): void => {
    setActiveKind(kind);
    void saveAnswer(getAnsweredIndices(kind).at(-1), null);
  };
  const completedKinds = TASK_KINDS.filter(
    (kind) => getTaskIndices(kind).length > 0 && getTaskIndices(kind).every(isAnswered),
  );
  const nextTaskIndex = activeKind && getTaskIndices(activeKind).find((taskIndex) => !isAnswered(taskIndex));
  if (activeKind && nextTaskIndex !== undefined)
    return (
      <TaskCard
        key={nextTaskIndex}
        taskFile={taskFile}
        taskIndex={nextTaskIndex}
        progress={t('{0} of {1} answered', getAnsweredIndices(activeKind).length, getTaskIndices(activeKind).length)}
        onAnswer={(choice) => void saveAnswer(nextTaskIndex, choice)}
        onUndo={() => undoAnswer(activeKind)}
        onStop={() => setActiveKind(undefined)}
      />
    );
  return (
    <>
      <div class="controls">
        <label class="field">
          <span>{t('Your name, as a coder')}</span>
          <input class="entry" value={enteredName} onInput={({ currentTarget }) => selectCoder(currentTarget.value)} />
        </label>
        {TASK_KINDS.map((kind) => {
          const taskCount = getTaskIndices(kind).length;
          const answeredCount = getAnsweredIndices(kind).length;
          return (
            taskCount > 0 && (
              <Button
                key={kind}
                primary
                disabled={!coder || answeredCount === taskCount}
                onClick={() => setActiveKind(kind)}
              >
                {`${getTaskLabels(kind).title} (${answeredCount}/${taskCount})`}
              </Button>
            )
          );
        })}
      </div>
      {!children && otherNames.length > 0 && (
        <p class="list">
          {otherNames.map((name) => (
            <Link key={name} onClick={() => selectCoder(name)}>
              {t('Continue as {0}', name)}
            </Link>
          ))}
        </p>
      )}
      {completedKinds.map((kind) => (
        <UndoLink key={kind} kind={kind} isJustCompleted={kind === activeKind} onUndo={() => undoAnswer(kind)} />
      ))}
      {getTaskIndices('topic').length === 0 && (
        <p class="note">{t('Topic intrusion needs texts that each have three topics, and there are none to show.')}</p>
      )}
      {children ?? <p class="note">{t('Each answer is saved in this file. When you are done, send it back.')}</p>}
    </>
  );
}
