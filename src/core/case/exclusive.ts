import { overlap, type TensorTable } from './tensor-table';

/** Refuses any tensor that shares bytes with an `exclusive` one, other than those that it lies in. */
export function checkExclusive(table: TensorTable): void {
  const viewed = (name: string): string[] => {
    const spec = table.specs.get(name)?.value;
    const parent = typeof spec === 'object' ? spec.view : undefined;
    return parent === undefined ? [] : [parent, ...viewed(parent)];
  };
  for (const [name, { value: spec, place }] of table.specs) {
    if (typeof spec === 'string' || !spec.exclusive) continue;
    const allowed = [name, ...viewed(name)];
    for (const [other, declared] of table.specs) {
      if (allowed.includes(other) || !overlap(table.slot(name, place), table.slot(other, place)))
        continue;
      throw declared.place.error({ problem: `it overlaps "${name}", which is exclusive` });
    }
  }
}
