import * as z from 'zod';

/** What the command line needs to know about a field, beyond its schema and description. */
export interface FlagMetadata {
  /** The value's name in the help text, such as `<name>`. A boolean flag has none. */
  placeholder?: string;
  /** Replaces the parser that follows from the schema. It throws if `text` is not valid. */
  parse?: (text: string, previous: never) => unknown;
}

export const flagRegistry = z.registry<FlagMetadata>();

/** Returns `schema` with a description, and marked as a command-line flag. */
export function defineFlag<Schema extends z.ZodType>(
  schema: Schema,
  placeholder: string | undefined,
  description: string,
  parse?: FlagMetadata['parse'],
): Schema {
  const described = schema.describe(description);
  flagRegistry.add(described, { placeholder, parse });
  return described;
}
