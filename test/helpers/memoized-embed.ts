/**
 * The `vi.mock` factory of `src/embeddings/embed-texts`. The result of `embedTexts` depends on neither the seed nor the
 * topic model, so it is memoized by encoder and texts.
 */
export async function createMemoizedEmbedModule(importOriginal) {
  const original = await importOriginal();
  const cache = new Map();
  async function embedTexts(runtime, encoder, texts, progress) {
    const key = JSON.stringify([encoder.id, texts]);
    if (!cache.has(key)) cache.set(key, await original.embedTexts(runtime, encoder, texts, progress));
    return structuredClone(cache.get(key));
  }
  return { ...original, embedTexts };
}
