import { KernelscopeError } from '../errors';
import type { Setting } from '../protocol/run';
import { planArms, variedParams } from './arms';
import type { Loaded } from './load';
import { Params } from './params';

/** Those of a request's params that every arm would have at the same value without the request. */
export function redundantParams(
  loaded: Loaded,
  requested: Record<string, Setting>,
  tensor: Params['tensor'] = () => undefined,
): string[] {
  const place = loaded.root;
  const isRedundant = (name: string): boolean => {
    const { [name]: _value, ...others } = requested;
    const varied = variedParams(loaded, [{ value: { params: others }, place }]);
    return planArms(loaded, varied)
      .flat()
      .every(({ changes }) => {
        const ofArm = changes.map(({ value }) => value.params ?? {});
        const valueWith = (params: Record<string, Setting>) => {
          const replacements = [...ofArm, params].map((value) => ({ value, place }));
          return new Params(loaded, replacements, tensor).value(name);
        };
        return Object.is(valueWith(others), valueWith(requested));
      });
  };
  return Object.keys(requested).filter((name) => {
    try {
      return isRedundant(name);
    } catch (error) {
      // The case's own value cannot be worked out, so the request's is needed.
      if (error instanceof KernelscopeError) return false;
      throw error;
    }
  });
}
