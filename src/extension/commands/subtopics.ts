import { t } from '@vscode/l10n';
import { MAX_SUBTOPIC_COUNT, type TopicId } from '../../common/topics';
import type { ModelClient } from '../model-client';
import { pickItem, promptText } from '../quick-input';
import type { WorkspaceSession } from '../workspace-session';

export async function promptFitSubtopics(session: WorkspaceSession, model: ModelClient, topic: TopicId): Promise<void> {
  const countItems = Array.from({ length: MAX_SUBTOPIC_COUNT - 1 }, (_, i) => ({ count: i + 2, label: String(i + 2) }));
  const picked = await pickItem([{ count: undefined, label: t('Automatic') }, ...countItems], {
    title: t('How many subtopics?'),
  });
  if (!picked) return;
  const subtopics = await session.jobRunner.runJob(t('Topic Lens'), (call) =>
    call('fitSubtopics', model.handle, topic, picked.count),
  );
  await model.updateAnnotations({ kind: 'subtopics', topic, subtopics });
}

export async function renameSubtopic(model: ModelClient, topic: TopicId, subtopic: number): Promise<void> {
  const name = await promptText({
    title: t('Rename the subtopic'),
    prompt: t('Leave it empty to go back to the automatic name.'),
    value: model.findTopic(topic)?.subtopics?.[subtopic].name,
  });
  if (name !== undefined) await model.updateAnnotations({ kind: 'rename', topic, part: subtopic, name });
}
