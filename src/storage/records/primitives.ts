/** The schemas of the values that records are built from. */
import * as z from 'zod';

export const text = z.string();
export const number = z.number();
export const index = z.int().min(0);
/** Faster than `z.array(z.string())`, which copies its input: a corpus can hold millions of strings. */
export const texts = z.custom<string[]>(
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
);

export const u8: z.ZodType<Uint8Array> = z.instanceof(Uint8Array);
export const u16: z.ZodType<Uint16Array> = z.instanceof(Uint16Array);
export const i16: z.ZodType<Int16Array> = z.instanceof(Int16Array);
export const u32: z.ZodType<Uint32Array> = z.instanceof(Uint32Array);
export const i32: z.ZodType<Int32Array> = z.instanceof(Int32Array);
export const f32: z.ZodType<Float32Array> = z.instanceof(Float32Array);
export const f64: z.ZodType<Float64Array> = z.instanceof(Float64Array);
