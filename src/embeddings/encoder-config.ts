/** The files of a transformer encoder's directory, and validation that its architecture is supported. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Refusal } from '../common/refusal';
import { readJson } from '../io/read-json';
import type { TextRole } from './sentence-encoder';

/** The small files come first, so that an unsupported encoder is rejected before its weights are downloaded. */
export const ENCODER_CONFIG_FILES = ['config.json', 'modules.json', '1_Pooling/config.json'];
export const ENCODER_FILES = [...ENCODER_CONFIG_FILES, 'tokenizer_config.json', 'tokenizer.json', 'model.safetensors'];
/** Optional. */
export const PROMPTS_FILE = 'config_sentence_transformers.json';

const layerSizeSchema = z.int().min(8).max(8192).multipleOf(8);
const configSchema = z.object({
  hidden_size: layerSizeSchema,
  intermediate_size: layerSizeSchema,
  num_attention_heads: z.int().min(1),
  num_hidden_layers: z.int().min(1).max(48),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.int().min(0).default(0),
});

const promptsSchema = z.object({
  prompts: z.record(z.string(), z.string().nullable()).nullish(),
  default_prompt_name: z.string().nullish(),
});

/** The prefix of each kind of text, which is empty if there is none. */
export type Prompts = Record<TextRole, string>;

export interface EncoderConfig {
  hiddenSize: number;
  intermediateSize: number;
  headCount: number;
  layerCount: number;
  layerNormEpsilon: number;
  /** The row of the position embeddings for a text's first token. */
  positionOffset: number;
  usesMeanPooling: boolean;
  /** If false, pooling skips the start token and the prompt of a text that has one. */
  poolsPrompt: boolean;
}

export function findMissingEncoderFile(directory: string): string | undefined {
  return ENCODER_FILES.find((file) => !existsSync(join(directory, file)));
}

export function createUnsupportedEncoderError(name: string, problem: string): Refusal {
  return new Refusal(
    t(
      'The encoder “{0}” cannot be used: it has {1}. Choose a BERT or XLM-RoBERTa sentence encoder with safetensors weights.',
      name,
      problem,
    ),
  );
}

export function createDamagedEncoderError(name: string, file: string): Refusal {
  return new Refusal(
    t(
      '{0} of the encoder “{1}” is damaged. Replace that file or, if Topic Lens downloaded it, remove the downloaded encoders.',
      file,
      name,
    ),
  );
}

/**
 * Selects prompts as sentence-transformers documents it for `encode_document` and `encode_query`: by their conventional
 * names, or else by `default_prompt_name`.
 */
export async function readPrompts(directory: string, name: string): Promise<Prompts> {
  const path = join(directory, PROMPTS_FILE);
  const config = promptsSchema.safeParse(existsSync(path) ? await readJson(path) : {}).data;
  if (!config) throw createDamagedEncoderError(name, PROMPTS_FILE);
  const findPrompt = (...promptNames: string[]): string =>
    [...promptNames, config.default_prompt_name ?? '']
      .map((promptName) => config.prompts?.[promptName])
      .find(Boolean) ?? '';
  return { document: findPrompt('document', 'passage', 'corpus'), query: findPrompt('query') };
}

export async function readEncoderConfig(directory: string, name: string): Promise<EncoderConfig> {
  const [config, modules, pooling] = await Promise.all(
    ENCODER_CONFIG_FILES.map(async (file) => {
      const content = await readJson<Record<string, unknown>>(join(directory, file));
      if (!content) throw createDamagedEncoderError(name, file);
      return content;
    }),
  );
  const {
    model_type: modelType,
    hidden_act: activation = 'gelu',
    position_embedding_type: positionEmbeddingType = 'absolute',
  } = config;
  if (modelType !== 'bert' && modelType !== 'xlm-roberta')
    throw createUnsupportedEncoderError(name, `model_type ${JSON.stringify(modelType)}`);
  if (activation !== 'gelu') throw createUnsupportedEncoderError(name, `hidden_act ${JSON.stringify(activation)}`);
  if (positionEmbeddingType !== 'absolute')
    throw createUnsupportedEncoderError(name, `position_embedding_type ${JSON.stringify(positionEmbeddingType)}`);
  const pipelineModules = z.array(z.object({ type: z.string() })).safeParse(modules).data ?? [];
  const unsupportedModule = pipelineModules.find(({ type }) => !/\.(?:Transformer|Pooling|Normalize)$/.test(type));
  if (unsupportedModule) throw createUnsupportedEncoderError(name, unsupportedModule.type);
  // sentence-transformers writes the pooling mode as one flag per mode or, since version 5, as a name.
  const poolingFlags = Object.keys(pooling).filter((key) => key.startsWith('pooling_mode_') && pooling[key] === true);
  const poolingMode = String(poolingFlags.length > 0 ? poolingFlags : [pooling.pooling_mode]).replaceAll(
    'pooling_mode_',
    '',
  );
  if (!/^(?:cls|mean)(?:_tokens?)?$/.test(poolingMode))
    throw createUnsupportedEncoderError(name, `pooling_mode ${JSON.stringify(poolingMode)}`);
  const describeKey = (key: string): string => `${key} ${JSON.stringify(config[key])}`;
  const { data: sizes, error } = configSchema.safeParse(config);
  if (!sizes) throw createUnsupportedEncoderError(name, describeKey(String(error.issues[0].path[0])));
  if ((sizes.hidden_size / sizes.num_attention_heads) % 4 !== 0)
    throw createUnsupportedEncoderError(name, ['hidden_size', 'num_attention_heads'].map(describeKey).join(', '));
  return {
    hiddenSize: sizes.hidden_size,
    intermediateSize: sizes.intermediate_size,
    headCount: sizes.num_attention_heads,
    layerCount: sizes.num_hidden_layers,
    layerNormEpsilon: sizes.layer_norm_eps,
    positionOffset: modelType === 'bert' ? 0 : sizes.pad_token_id + 1,
    usesMeanPooling: poolingMode.startsWith('mean'),
    poolsPrompt: pooling.include_prompt !== false,
  };
}

/** The keys and their order are part of the encoder's id, which model files store, so they must never change. */
export function serializeEncoderConfig(config: EncoderConfig): Record<string, number | boolean> {
  return Object.fromEntries([
    ['width', config.hiddenSize],
    ['hidden', config.intermediateSize],
    ['heads', config.headCount],
    ['layers', config.layerCount],
    ['epsilon', config.layerNormEpsilon],
    ['firstPosition', config.positionOffset],
    ['averages', config.usesMeanPooling],
  ]);
}
