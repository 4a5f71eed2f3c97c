import type { CsvCell } from '../common/csv';
import type { Passage, TopicId } from '../common/topics';
import type { Chart } from './charts/chart';

/** A table of formatted cells. The first column labels the rows, and the others are numeric. */
export interface Table {
  title: string;
  header: string[];
  rows: string[][];
  note?: string;
  /** The topic of each row. */
  topics?: TopicId[];
  /** A comment on each row. */
  remarks?: string[];
  /** The unrounded values for CSV export. The default is `header` and `rows`. */
  data?: [header: string[], rows: CsvCell[][]];
}

export type Block =
  | { heading: string; level: 1 | 2 }
  | { text: string; style?: 'finding' | 'note' }
  | { chart: Chart }
  | { table: Table }
  | { passage: Passage; topic: TopicId };
