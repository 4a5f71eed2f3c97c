import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatInteger } from '../../src/common/formatting';
import { normalizeName } from '../../src/common/name-matching';
import { Select, type SelectProps } from '../controls';
import { clampIndex } from './paged-list';

/** A shorter list is easy to scan, so it is a plain select. */
const MIN_OPTIONS_FOR_SEARCH = 13;
const MAX_LISTED_OPTIONS = 100;

function Combobox<T>({ label, value, options, onChange }: SelectProps<T>): JSX.Element {
  const id = useId();
  const listRef = useRef<HTMLUListElement>(null);
  // `query` is undefined while the list is closed.
  const [query, setQuery] = useState<string>();
  const [activeIndex, setActiveIndex] = useState(0);
  const matchingOptions = options.filter(([, text]) => normalizeName(text).includes(normalizeName(query ?? '')));
  const listedOptions = matchingOptions.slice(0, MAX_LISTED_OPTIONS);
  const selectedText = (options.find(([optionValue]) => optionValue === value) ?? options[0])[1];
  const updateQuery = (text?: string): void => {
    setQuery(text);
    setActiveIndex(0);
  };
  const selectOption = (index: number): void => {
    updateQuery(undefined);
    if (listedOptions[index]) onChange(listedOptions[index][0]);
  };
  useLayoutEffect(() => listRef.current?.children[activeIndex]?.scrollIntoView({ block: 'nearest' }), [activeIndex]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // During IME composition, Enter and the arrow keys belong to the input method.
    if (event.isComposing || !(step || event.key === 'Enter' || event.key === 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') updateQuery(undefined);
    else if (query === undefined) updateQuery('');
    else if (step) setActiveIndex(clampIndex(activeIndex + step, listedOptions.length));
    else selectOption(activeIndex);
  };
  return (
    <div class="field combobox">
      <span aria-hidden="true">{label}</span>
      <input
        role="combobox"
        aria-label={label}
        aria-expanded={query !== undefined}
        aria-controls={id}
        aria-activedescendant={query === undefined ? undefined : `${id}-${activeIndex}`}
        value={query ?? selectedText}
        placeholder={t('Type to search')}
        onFocus={(event) => event.currentTarget.select()}
        onClick={() => updateQuery(query ?? '')}
        onInput={(event) => updateQuery(event.currentTarget.value)}
        onBlur={() => updateQuery(undefined)}
        onKeyDown={onKeyDown}
      />
      <ul
        id={id}
        ref={listRef}
        role="listbox"
        aria-label={label}
        hidden={query === undefined}
        onMouseDown={(event) => event.preventDefault()}
      >
        {query !== undefined &&
          listedOptions.map(([, text], index) => (
            <li
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === activeIndex}
              onClick={() => selectOption(index)}
            >
              {text}
            </li>
          ))}
        {matchingOptions.length > listedOptions.length && (
          <li class="note">
            {t('{0} more. Type to narrow them.', formatInteger(matchingOptions.length - listedOptions.length))}
          </li>
        )}
      </ul>
    </div>
  );
}

/** A select that becomes a searchable combobox if it has at least `MIN_OPTIONS_FOR_SEARCH` options. */
export function SearchSelect<T>(props: SelectProps<T>): JSX.Element {
  return props.options.length < MIN_OPTIONS_FOR_SEARCH ? <Select {...props} /> : <Combobox {...props} />;
}
