import type { Challenge, Row, RowName } from '../../../core/protocol/result';
import { rowName } from '../format';

/** Finds a rival's catcher among the rows of the case's own kernels. */
export const indexOfRow = (rows: readonly Row[], name?: RowName): number =>
  rows.findIndex(
    (row) => name?.step === row.step && !row.challenge && rowName(row) === rowName(name),
  );

/** Such a rival is just another version of one file, and so can stand on side B. */
export const isOneFileEdit = ({ edits, settings, stale }: Challenge): boolean =>
  !stale && settings.length === 0 && new Set(edits.map(({ file }) => file)).size === 1;
