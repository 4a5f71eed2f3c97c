/** Declarative conversion between in-memory objects and stored records. */

export interface Codec<Memory, Stored> {
  encode(value: Memory): Stored;
  decode(record: Stored): Memory;
}

/** A value with no field names, which is stored as it is. */
type Leaf = string | number | boolean | null | undefined | ArrayBufferView | readonly Leaf[];

/** The stored key of a leaf, the stored key and codec of any other value, or `null` for a field that is not stored. */
type FieldMapping<Value, Stored> =
  | null
  | {
      [Key in keyof Stored]-?:
        | ([Value] extends [Leaf & Stored[Key]] ? Key : never)
        | [Key, Codec<NonNullable<Value>, NonNullable<Stored[Key]>>];
    }[keyof Stored];

/** Every in-memory field must be listed, so adding or renaming one cannot change the stored format unnoticed. */
type FieldMap<Memory, Stored> = { [Field in keyof Memory]-?: FieldMapping<Memory[Field], Stored> };

/** All the fields of a union's variants, in one object type. */
type MergedVariants<Union> = {
  [Field in Union extends unknown ? keyof Union : never]: Union extends { [Key in Field]?: unknown }
    ? Union[Field & keyof Union]
    : never;
};

type Conversion = [targetKey: string, convert?: (value: never) => unknown];

/** Converts the fields in the key order of `source`, so that a record which is decoded and encoded keeps its bytes. */
function convertFields(source: unknown, conversions: Map<string, Conversion>): never {
  const target: Record<string, unknown> = {};
  for (const [sourceKey, value] of Object.entries(source as object)) {
    const [targetKey, convert] = conversions.get(sourceKey) ?? [];
    if (targetKey !== undefined) target[targetKey] = convert && value !== undefined ? convert(value as never) : value;
  }
  return target as never;
}

export function createObjectCodec<Memory, Stored>(fields: FieldMap<Memory, Stored>): Codec<Memory, Stored> {
  const encoders = new Map<string, Conversion>();
  const decoders = new Map<string, Conversion>();
  for (const [field, mapping] of Object.entries<unknown>(fields)) {
    if (mapping === null) continue;
    const [key, codec] = [mapping].flat() as [string, Codec<never, never>?];
    encoders.set(field, [key, codec?.encode]);
    decoders.set(key, [field, codec?.decode]);
  }
  return { encode: (value) => convertFields(value, encoders), decode: (record) => convertFields(record, decoders) };
}

/** `fields` lists the fields of every variant. */
export function createUnionCodec<Memory, Stored>(
  fields: FieldMap<MergedVariants<Memory>, MergedVariants<Stored>>,
): Codec<Memory, Stored> {
  return createObjectCodec(fields) as unknown as Codec<Memory, Stored>;
}

export function createArrayCodec<Memory, Stored>(element: Codec<Memory, Stored>): Codec<Memory[], Stored[]> {
  return { encode: (values) => values.map(element.encode), decode: (records) => records.map(element.decode) };
}

/** For settings, whose keys are public and so are the same in memory and in a record. */
export function createIdentityCodec<Value>(): Codec<Value, Value> {
  return { encode: (value) => value, decode: (record) => record };
}

/** The type of a record's field, or of its elements if it is an array. */
export type Field<Stored, Key extends keyof Stored> =
  NonNullable<Stored[Key]> extends (infer Element)[] ? Element : NonNullable<Stored[Key]>;
