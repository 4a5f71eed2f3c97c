import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TermRow } from '../../src/analyses/vocabulary/schema';
import { formatInteger } from '../../src/common/formatting';
import { getTopicSummary } from '../../src/rendering/format';
import { TopicName } from '../components/topic-name';
import { VirtualTable, type TableColumn } from '../components/virtual-table';
import { TextField } from '../controls';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function VocabularyView(): JSX.Element {
  const { overview } = usePanel();
  const { showWord } = useNavigation();
  const [search, setSearch] = useState('');
  const columns: TableColumn<TermRow>[] = [
    { title: t('Word'), width: 'minmax(0, 1fr)', renderCell: ({ word }) => word },
    { title: t('Uses'), width: '6em', isNumeric: true, renderCell: (row) => formatInteger(row.frequency) },
    {
      title: t('Documents'),
      width: '7em',
      isNumeric: true,
      renderCell: ({ documentFrequency }) => formatInteger(documentFrequency),
    },
    {
      title: t('Main topic'),
      width: 'minmax(0, 1.5fr)',
      renderCell: ({ topic }) => topic !== undefined && <TopicName topic={getTopicSummary(overview, topic)} />,
    },
  ];
  return (
    <>
      <div class="controls">
        <TextField label={t('Search by word')} value={search} onInput={setSearch} />
      </div>
      <VirtualTable
        label={t('Vocabulary')}
        columns={columns}
        listKey={search}
        usePage={(offset, limit) => useQuery('getVocabularyPage', search, offset, limit)}
        onOpen={({ word }) => showWord(word)}
      />
    </>
  );
}
