/** Derives commander options from zod schemas. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import * as z from 'zod';
import { joinSentences } from '../common/formatting';
import { getErrorMessage } from '../common/refusal';
import { flagRegistry } from '../config/flags';

type Parser = (text: string, previous: never) => unknown;

export function createCountParser(max: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be an integer from 1 to ${max}.`);
  };
}

function appendValue(text: string, previous: string | string[] = []): string[] {
  return [previous, text].flat();
}

/** A field that accepts a string or an array is a string until its flag is repeated. */
function appendIfRepeated(text: string, previous?: string | string[]): string | string[] {
  return previous === undefined ? text : appendValue(text, previous);
}

function reportAsUsageError(parse: Parser): Parser {
  return (text, previous) => {
    try {
      return parse(text, previous);
    } catch (error) {
      throw new InvalidArgumentError(getErrorMessage(error));
    }
  };
}

function selectRepeatParser(schema: z.ZodType): Parser | undefined {
  if (schema instanceof z.ZodArray) return appendValue;
  const acceptsArray = schema instanceof z.ZodUnion && schema.options.some((option) => option instanceof z.ZodArray);
  return acceptsArray ? appendIfRepeated : undefined;
}

/** Removes the wrappers that `partial` and `required` add. */
function unwrapField(field: z.ZodType): z.ZodType {
  return field instanceof z.ZodOptional || field instanceof z.ZodNonOptional
    ? unwrapField(field.unwrap() as z.ZodType)
    : field;
}

/**
 * Adds a flag for each field of `shape` that was declared with `defineFlag`: `keepColumns` becomes `--keep-columns`.
 *
 * @param createNumberParser by default, a number must be an integer from 1 to its schema's maximum
 */
export function addSchemaFlags(
  command: Command,
  shape: Record<string, z.ZodType>,
  createNumberParser = (_key: string, schema: z.ZodNumber): Parser => createCountParser(schema.maxValue ?? Infinity),
): Command {
  for (const [key, field] of Object.entries(shape)) {
    const schema = unwrapField(field);
    const metadata = flagRegistry.get(schema);
    if (!metadata) continue;
    const { placeholder = '', parse } = metadata;
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const repeatParser = selectRepeatParser(schema);
    const description = joinSentences(schema.description, repeatParser && 'It can be repeated.');
    const option = new Option(`--${name} ${placeholder}`.trimEnd(), description);
    const defaultParser = schema instanceof z.ZodNumber ? createNumberParser(key, schema) : repeatParser;
    const parser = parse ? reportAsUsageError(parse) : defaultParser;
    if (parser) option.argParser(parser as (text: string, previous: unknown) => unknown);
    if (schema instanceof z.ZodEnum) option.choices(schema.options.map(String));
    command.addOption(option.makeOptionMandatory(field instanceof z.ZodNonOptional));
  }
  return command;
}
