/** The controls that edit `topic-lens.json`. Each shows the reason for a refusal beside itself. */
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { getErrorMessage } from '../../src/common/refusal';
import type { SettingOperation } from '../../src/workers/setting-operations';
import { EntryError } from '../controls';
import { commitDraft, getDraft, setDraft, useDrafts } from '../drafts';
import { callHost } from '../host';

/** Returns a function that applies an operation and resolves to whether it succeeded, and the last error to render. */
export function useSettingOperation(): [apply: (operation: SettingOperation) => Promise<boolean>, error: JSX.Element] {
  const [error, setError] = useState<string>();
  const applyOperation = async (operation: SettingOperation): Promise<boolean> => {
    const message = await callHost('applySettingOperation', operation).then(() => undefined, getErrorMessage);
    setError(message);
    return message === undefined;
  };
  return [applyOperation, <EntryError message={error} />];
}

interface SettingFieldProps {
  label: string;
  /** The saved value. */
  value: string;
  placeholder?: string;
  /** Renders a text area, whose `label` is only its accessible name. */
  isMultiline?: boolean;
  createOperation(text: string): SettingOperation;
  onSaved?(text: string): void;
}

function DraftField({ draftKey, ...props }: SettingFieldProps & { draftKey: string }): JSX.Element {
  const { label, value, placeholder, isMultiline, createOperation, onSaved } = props;
  const draft = useDrafts().get(draftKey);
  const errorId = useId();
  // The committed text is shown until the query that supplies `value` has been rerun.
  const [committedText, setCommittedText] = useState<string>();
  useLayoutEffect(() => setCommittedText(undefined), [value]);
  // An element that is removed while it has the focus does not reliably receive a blur event.
  useLayoutEffect(() => () => void (getDraft(draftKey)?.error ?? commitDraft(draftKey)), []);
  const commitText = async (): Promise<void> => {
    const text = getDraft(draftKey)?.text;
    if (text === undefined) return;
    setCommittedText(text);
    if (await commitDraft(draftKey)) onSaved?.(text);
    else setCommittedText(undefined);
  };
  const fieldProps = {
    class: 'entry',
    placeholder,
    value: draft?.text ?? committedText ?? value,
    'aria-invalid': draft?.error !== undefined,
    'aria-describedby': errorId,
    onInput({ currentTarget }: Event) {
      const { value: text } = currentTarget as HTMLInputElement;
      setDraft(draftKey, { text, operation: createOperation(text) });
    },
    onBlur: commitText,
    onKeyDown({ key, isComposing }: KeyboardEvent) {
      // During IME composition, Enter and Escape belong to the input method.
      if (isComposing || isMultiline) return;
      if (key === 'Enter') void commitText();
      if (key === 'Escape') setDraft(draftKey);
    },
  };
  return (
    <div class="field">
      {isMultiline ? (
        <textarea aria-label={label} {...fieldProps} />
      ) : (
        <label class="field">
          <span>{label}</span>
          <input {...fieldProps} />
        </label>
      )}
      <EntryError id={errorId} message={draft?.error} />
    </div>
  );
}

/** A text field that is saved on Enter, on blur, and when its view or the panel closes. A refused text is kept. */
export function SettingField(props: SettingFieldProps): JSX.Element {
  const draftKey = JSON.stringify(props.createOperation(''));
  return <DraftField key={draftKey} draftKey={draftKey} {...props} />;
}
