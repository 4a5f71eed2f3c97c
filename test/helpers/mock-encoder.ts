/** A small BERT that separates two topics, a reference implementation of it, and a mock Hugging Face hub. */
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { range, sum } from '../../src/common/collections';
import { createRandom, sampleNormal } from '../../src/stats/random';
import { COOKING_WORDS, TRAIN_WORDS } from './synthetic-texts';
import { startServer } from './timeouts';

const HIDDEN_SIZE = 16;
const INTERMEDIATE_SIZE = 24;
const HEAD_COUNT = 2;
const LAYER_COUNT = 2;
const MAX_POSITIONS = 40;
/** Words whose embeddings belong to a topic, and that no test corpus repeats. */
const RARE_WORDS = { cooking: ['saffron', 'paprika'], trains: ['locomotive', 'viaduct'] };
const SPECIAL_TOKENS = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];
const VOCABULARY = [
  ...SPECIAL_TOKENS,
  'the',
  'and',
  '.',
  ...COOKING_WORDS,
  ...RARE_WORDS.cooking,
  ...TRAIN_WORDS,
  ...RARE_WORDS.trains,
];

/** The weights must not change: `format-2/meaning.topics` in the fixtures stores this encoder's fingerprint. */
function generateWeights() {
  const random = createRandom(5);
  const sampleMatrix = (rowCount, columnCount, standardDeviation) =>
    range(rowCount).map(() => range(columnCount).map(() => standardDeviation * sampleNormal(random)));
  const weights: Record<string, number[][]> = {};
  const addNorm = (name) => {
    weights[`${name}.LayerNorm.weight`] = [sampleMatrix(1, HIDDEN_SIZE, 0.1)[0].map((value) => 1 + value)];
    weights[`${name}.LayerNorm.bias`] = sampleMatrix(1, HIDDEN_SIZE, 0.1);
  };
  const addDense = (name, outputSize, inputSize) => {
    weights[`${name}.weight`] = sampleMatrix(outputSize, inputSize, 0.15);
    weights[`${name}.bias`] = sampleMatrix(1, outputSize, 0.1);
  };
  const [direction] = sampleMatrix(1, HIDDEN_SIZE, 1);
  const topicWords = [
    [...COOKING_WORDS, ...RARE_WORDS.cooking],
    [...TRAIN_WORDS, ...RARE_WORDS.trains],
  ];
  const topicDirections = [direction, direction.map((value) => -value)];
  weights['embeddings.word_embeddings.weight'] = sampleMatrix(VOCABULARY.length, HIDDEN_SIZE, 0.3).map((row, id) => {
    const topic = topicWords.findIndex((words) => words.includes(VOCABULARY[id]));
    return row.map((value, i) => value + (topicDirections[topic]?.[i] ?? 0));
  });
  weights['embeddings.position_embeddings.weight'] = sampleMatrix(MAX_POSITIONS, HIDDEN_SIZE, 0.05);
  weights['embeddings.token_type_embeddings.weight'] = sampleMatrix(2, HIDDEN_SIZE, 0.05);
  addNorm('embeddings');
  for (const layer of range(LAYER_COUNT).map((layerIndex) => `encoder.layer.${layerIndex}`)) {
    for (const sliceHead of ['self.query', 'self.key', 'self.value', 'output.dense'])
      addDense(`${layer}.attention.${sliceHead}`, HIDDEN_SIZE, HIDDEN_SIZE);
    addDense(`${layer}.intermediate.dense`, INTERMEDIATE_SIZE, HIDDEN_SIZE);
    addDense(`${layer}.output.dense`, HIDDEN_SIZE, INTERMEDIATE_SIZE);
    for (const sliceHead of ['attention.output', 'output']) addNorm(`${layer}.${sliceHead}`);
  }
  return weights;
}
const WEIGHTS = generateWeights();

/** BERT's forward pass in double precision. `text` must be vocabulary words separated by spaces. */
export function computeReferenceEmbedding(text, pooling = 'mean', poolingOffset = 0) {
  const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
  const addVectors = (a, b) => a.map((value, i) => value + b[i]);
  const applyDense = (name, x) =>
    addVectors(
      WEIGHTS[`${name}.weight`].map((row) => dot(row, x)),
      WEIGHTS[`${name}.bias`][0],
    );
  const applyLayerNorm = (name, x) => {
    const centred = x.map((value) => value - sum(x) / HIDDEN_SIZE);
    const [[gains], [biases]] = ['weight', 'bias'].map((parameter) => WEIGHTS[`${name}.LayerNorm.${parameter}`]);
    return centred.map((value, i) => (gains[i] * value) / Math.sqrt(dot(centred, centred) / HIDDEN_SIZE) + biases[i]);
  };
  const gelu = (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
  const getEmbedding = (name, row) => WEIGHTS[`embeddings.${name}_embeddings.weight`][row];
  let states = ['[CLS]', ...text.split(' '), '[SEP]'].map((word, position) =>
    applyLayerNorm(
      'embeddings',
      addVectors(
        addVectors(getEmbedding('word', VOCABULARY.indexOf(word)), getEmbedding('position', position)),
        getEmbedding('token_type', 0),
      ),
    ),
  );
  for (const layer of range(LAYER_COUNT).map((layerIndex) => `encoder.layer.${layerIndex}`)) {
    const [queries, keys, values] = ['query', 'key', 'value'].map((sublayer) =>
      states.map((x) => applyDense(`${layer}.attention.self.${sublayer}`, x)),
    );
    states = states.map((x, token) => {
      const headSize = HIDDEN_SIZE / HEAD_COUNT;
      const attentionOutput = range(HEAD_COUNT).flatMap((head) => {
        const sliceHead = (row) => row.slice(head * headSize, (head + 1) * headSize);
        const weights = keys.map((key) =>
          Math.exp(dot(sliceHead(queries[token]), sliceHead(key)) / Math.sqrt(headSize)),
        );
        return range(headSize).map(
          (i) =>
            dot(
              weights,
              values.map((value) => sliceHead(value)[i]),
            ) / sum(weights),
        );
      });
      const attended = applyLayerNorm(
        `${layer}.attention.output`,
        addVectors(x, applyDense(`${layer}.attention.output.dense`, attentionOutput)),
      );
      return applyLayerNorm(
        `${layer}.output`,
        addVectors(
          attended,
          applyDense(`${layer}.output.dense`, applyDense(`${layer}.intermediate.dense`, attended).map(gelu)),
        ),
      );
    });
  }
  const pooled = pooling === 'cls' ? states[poolingOffset] : states.slice(poolingOffset).reduce(addVectors);
  return pooled.map((value) => value / Math.sqrt(dot(pooled, pooled)));
}

function encodeSafetensors() {
  let offset = 0;
  const header = Object.entries(WEIGHTS).map(([name, rows]) => {
    const shape = rows.length > 1 ? [rows.length, rows[0].length] : [rows[0].length];
    const start = offset;
    offset += Float32Array.BYTES_PER_ELEMENT * rows.flat().length;
    return [name, { dtype: 'F32', shape, data_offsets: [start, offset] }];
  });
  const json = Buffer.from(JSON.stringify(Object.fromEntries(header)));
  const values = Float32Array.from(Object.values(WEIGHTS).flat(2));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, Buffer.from(values.buffer)]);
}

export function createEncoderFiles({ config = {}, pooling = 'mean_tokens', prefix = '' } = {}) {
  const files = {
    'config.json': {
      model_type: 'bert',
      hidden_size: HIDDEN_SIZE,
      intermediate_size: INTERMEDIATE_SIZE,
      num_attention_heads: HEAD_COUNT,
      num_hidden_layers: LAYER_COUNT,
      ...config,
    },
    'modules.json': ['Transformer', 'Pooling'].map((type) => ({ type: `sentence_transformers.models.${type}` })),
    '1_Pooling/config.json': { [`pooling_mode_${pooling}`]: true },
    'tokenizer_config.json': {},
    'tokenizer.json': {
      added_tokens: SPECIAL_TOKENS.map((content, id) => ({ id, content, special: true })),
      normalizer: { type: 'BertNormalizer', lowercase: true },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
      decoder: null,
      model: {
        type: 'WordPiece',
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
        vocab: Object.fromEntries(VOCABULARY.map((word, id) => [word, id])),
      },
    },
  };
  const entries = Object.entries(files).map(([name, value]) => [prefix + name, Buffer.from(JSON.stringify(value))]);
  return Object.fromEntries([...entries, [`${prefix}model.safetensors`, encodeSafetensors()]]);
}

/**
 * Starts a mock hub on a loopback port. `faults` is a queue of failures for the next downloads of the weights:
 * `truncate`, `corrupt` or `deny`. A `truncate` closes the connection once `waitBeforeTruncation` settles.
 */
export async function startMockHub(files = createEncoderFiles()) {
  const hub = { requests: [], faults: [], waitBeforeTruncation: async () => {}, url: '', close: () => server.close() };
  const server = createServer((request, response) => {
    const name = request.url.replace(/^.*\/resolve\/\w+\//, '');
    hub.requests.push({ method: request.method, name, range: request.headers.range });
    const fault = name === 'model.safetensors' && request.method === 'GET' ? hub.faults.shift() : undefined;
    if (!files[name] || fault === 'deny') return void response.writeHead(files[name] ? 403 : 404).end();
    const rangeStart = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    const body = Buffer.from(files[name].subarray(rangeStart));
    if (fault === 'corrupt') body[body.length - 1] ^= 1;
    const etag = name.endsWith('.json')
      ? createHash('sha1').update(`blob ${files[name].length}\0`)
      : createHash('sha256');
    response.writeHead(rangeStart > 0 ? 206 : 200, {
      etag: `"${etag.update(files[name]).digest('hex')}"`,
      'content-length': body.length,
    });
    if (fault === 'truncate')
      response.write(body.subarray(0, 1000), () => hub.waitBeforeTruncation().finally(() => response.destroy()));
    else response.end(body);
  });
  hub.url = await startServer(server, 'the mock hub');
  return hub;
}
