import { Scanner, type Job, type KeptScales, type Outliers } from '../../core/compare/scanner';
import type { Survey } from '../../core/compare/survey';
import type { Block } from '../../core/compare/tiles';
import type { Tensor } from '../../core/tensor/tensor';

export type TileTask = { survey: Block } | { outliers: KeptScales };
export type TileResult = Survey | Outliers;

/** A tensor that another thread can open for itself. */
export type PortableTensor = Omit<Tensor, 'source'> & { path: string };

export interface TaskMessage {
  job: Omit<Job, 'pair'>;
  got: PortableTensor;
  ref: PortableTensor;
  task: TileTask;
}

/** A thread answers its tasks in order, and says `ready` once before them. */
export type ThreadMessage = { result: TileResult } | { failed: true } | { ready: true };

export function runTask(job: Job, task: TileTask, signal?: AbortSignal): Promise<TileResult> {
  const scanner = new Scanner(job, signal);
  return 'survey' in task ? scanner.survey(task.survey) : scanner.outliers(task.outliers);
}
