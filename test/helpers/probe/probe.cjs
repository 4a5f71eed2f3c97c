/** A second extension, through which a test evaluates a function in the extension host that runs Topic Lens. */
const fs = require('node:fs');
const http = require('node:http');
const inspector = require('node:inspector');
const { join } = require('node:path');
const vscode = require('vscode');

const probeDirectory = process.env.TOPIC_LENS_PROBE_DIRECTORY;
Object.assign(process.env, JSON.parse(fs.readFileSync(join(probeDirectory, 'environment.json'), 'utf8')));

const probe = { require, workerReferences: [] };
process.on('worker', (worker) => probe.workerReferences.push(new WeakRef(worker)));

/** Lists the entry files of Topic Lens's running worker threads, nested ones included. */
probe.listWorkers = async () => {
  const session = new inspector.Session();
  const urls = [];
  session.connect();
  session.on('NodeWorker.attachedToWorker', ({ params }) => urls.push(params.workerInfo.url));
  // The inspector reports every running worker before it responds.
  await new Promise((resolve) => session.post('NodeWorker.enable', { waitForDebuggerOnStart: false }, resolve));
  // Disconnecting inside the response callback would destroy the session while it dispatches.
  await new Promise(setImmediate);
  session.disconnect();
  return urls.filter((url) => url.includes('topic-lens.topic-lens')).map((url) => url.split('/').at(-1));
};

/** Registers a language model that records its prompts in `probe.prompts` and responds with `reply`. */
probe.registerLanguageModel = (reply) => {
  probe.prompts = [];
  const information = {
    id: 'test',
    name: 'Test Model',
    family: 'test',
    version: '1',
    maxInputTokens: 1e5,
    maxOutputTokens: 1e5,
    capabilities: {},
  };
  vscode.lm.registerLanguageModelChatProvider('probe', {
    provideTokenCount: async () => 1,
    provideLanguageModelChatInformation: () => [information],
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      probe.prompts.push(messages.flatMap(({ content }) => content.map(({ value }) => value)).join(''));
      progress.report(new vscode.LanguageModelTextPart(reply));
    },
  });
};

exports.activate = () => {
  const server = http.createServer(async (request, response) => {
    const { source, argument } = JSON.parse(Buffer.concat(await request.toArray()));
    // tsx wraps named functions in calls to `__name`.
    const result = await Promise.resolve()
      .then(() => (0, eval)(`const __name = (f) => f; (${source})`)(vscode, probe, argument))
      .then(
        (value) => ({ value }),
        (error) => ({ error: String(error) }),
      );
    response.end(JSON.stringify(result));
  });
  // A socket file exists before it accepts connections, so it gets its final name only once it does.
  const temporaryPath = join(probeDirectory, `${process.pid}.tmp`);
  server.listen(temporaryPath, () => fs.renameSync(temporaryPath, join(probeDirectory, `${process.pid}.sock`)));
};
