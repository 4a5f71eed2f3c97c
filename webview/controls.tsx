/** The panel's controls. No other module imports the UI toolkit, so that it can be replaced. */
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { createElement, type ComponentChildren, type JSX, type TargetedKeyboardEvent } from 'preact';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeProgressRing(),
  vsCodeTextField(),
);

const getInputValue = (event: Event): string => (event.currentTarget as HTMLInputElement).value;

interface ButtonProps {
  onClick(): unknown;
  primary?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

export function Button({ onClick, primary, disabled, children }: ButtonProps): JSX.Element {
  return createElement(
    'vscode-button',
    {
      appearance: primary ? 'primary' : 'secondary',
      disabled: Boolean(disabled),
      onClick: () => disabled || onClick(),
    },
    children,
  );
}

/** A button that is styled as a link. `label` is its accessible name. */
export function Link({
  onClick,
  label,
  children,
}: {
  onClick(): unknown;
  label?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <button type="button" class="link" aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

export interface SelectProps<T> {
  label: string;
  value: T;
  options: [value: T, text: string][];
  onChange(value: T): void;
}

export function Select<T>({ label, value, options, onChange }: SelectProps<T>): JSX.Element {
  const selectedIndex = Math.max(
    options.findIndex(([optionValue]) => optionValue === value),
    0,
  );
  const items = options.map(([, text], index) =>
    createElement('vscode-option', { value: String(index), selected: index === selectedIndex }, text),
  );
  return (
    <div class="field">
      <span aria-hidden="true">{label}</span>
      {/* The toolkit keeps a stale selection when its options change, so `key` remounts the dropdown. */}
      {createElement(
        'vscode-dropdown',
        {
          key: options.map(([, text]) => text).join('\n'),
          'aria-label': label,
          position: 'below',
          'current-value': String(selectedIndex),
          onChange: (event: Event) => onChange(options[Number(getInputValue(event))][0]),
        },
        items,
      )}
    </div>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  onKeyDown?(event: KeyboardEvent): void;
  autofocus?: boolean;
}

export function TextField({ label, value, onInput, onKeyDown, autofocus }: TextFieldProps): JSX.Element {
  return createElement(
    'vscode-text-field',
    { value, autofocus, onKeyDown, onInput: (event: Event) => onInput(getInputValue(event)) },
    label,
  );
}

/** The reason why an entry was refused. It renders nothing if `message` is undefined. */
export function EntryError({ id, message }: { id?: string; message?: string }): JSX.Element | null {
  return message === undefined ? null : (
    <span id={id} class="entry-error" role="alert">
      {message}
    </span>
  );
}

/** A text field that calls `onChange` on Enter or blur, not on each keystroke. */
export function CommitTextField({
  label,
  value,
  placeholder,
  onChange,
}: {
  label: string;
  value: string;
  placeholder?: string;
  onChange(value: string): unknown;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        key={value}
        class="entry"
        defaultValue={value}
        placeholder={placeholder}
        onChange={(event) => onChange(getInputValue(event))}
      />
    </label>
  );
}

interface SliderProps {
  label: string;
  value: number;
  max: number;
  onInput(value: number): void;
}

export function Slider({ label, value, max, onInput }: SliderProps): JSX.Element {
  return (
    <label class="field">
      <span>
        {label}: {value.toFixed(2)}
      </span>
      <input
        type="range"
        min={0}
        max={max}
        step={0.05}
        value={value}
        onInput={(event) => onInput(Number(getInputValue(event)))}
      />
    </label>
  );
}

export function Spinner({ label }: { label: string }): JSX.Element {
  return (
    <div class="loading" role="status">
      {createElement('vscode-progress-ring', { 'aria-hidden': 'true' })}
      {label}
    </div>
  );
}

interface TabsProps<T> {
  label: string;
  value: T;
  tabs: [value: T, text: string][];
  onChange(value: T): void;
}

/** A tab list that wraps in a narrow panel, which the toolkit's tabs do not. */
export function Tabs<T>({ label, value, tabs, onChange }: TabsProps<T>): JSX.Element {
  const handleArrowKey = (event: TargetedKeyboardEvent<HTMLElement>, index: number): void => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!step) return;
    const nextIndex = (index + step) % tabs.length;
    onChange(tabs[nextIndex][0]);
    (event.currentTarget.parentElement?.children[nextIndex] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(([tabValue, text], index) => (
        <button
          key={text}
          type="button"
          role="tab"
          aria-selected={tabValue === value}
          tabIndex={tabValue === value ? 0 : -1}
          onClick={() => onChange(tabValue)}
          onKeyDown={(event) => handleArrowKey(event, index)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
