import type { TopicId } from '../../common/topics';
import type { TaskKind } from '../../common/validation-tasks';
import type { Estimate } from '../../stats/intervals';

export interface ProportionEstimate extends Estimate {
  hits: number;
  size: number;
}

export interface ValidationMeasures extends Partial<Record<TaskKind | 'recall', ProportionEstimate>> {
  /** Krippendorff's α between the coders, in the coding tasks. */
  agreement?: Estimate;
}

export interface ValidationResults {
  coders: { name: string; answered: number }[];
  /** The number of tasks of each kind that have at least one answer. */
  tasks: Record<TaskKind, number>;
  /** `id` is absent once the topic has been regrouped. */
  topics: (ValidationMeasures & { id?: TopicId; name: string })[];
  overall: ValidationMeasures;
}

/** The public form of `ValidationResults`. `number` is from 1, or null once the topic has been regrouped. */
export interface Validated extends Omit<ValidationResults, 'topics'> {
  topics: (ValidationMeasures & { number: number | null; name: string })[];
}
