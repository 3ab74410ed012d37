import { changedStages, changedTensors } from '../case/change';
import { innerScope, numberOrText, type Scope } from '../case/expression';
import { definesOf } from '../case/kernel';
import type { KernelSpec } from '../case/kernel-spec';
import type { Loaded } from '../case/load';
import { Params } from '../case/params';
import type { Key } from '../case/place';
import { CASE_KEY_ORDER } from '../case/schema';
import type { KernelFields } from '../case/schema/stage';
import { TensorTable } from '../case/tensor-table';
import { GUESS_MARK, type CaseForm, type KernelAddress } from '../protocol/authoring';
import { YamlText } from '../yaml/editing';
import type { DumpType } from './dumps';
import { attempt, Survey } from './survey';

/** One dispatch of a case that may be incomplete. `loaded` lacks what is marked as missing. */
export class Draft {
  readonly yaml: YamlText;
  readonly kernels: CaseForm['kernels'];
  readonly spec: KernelSpec;
  readonly survey: Survey;
  readonly #table: TensorTable;

  constructor(
    readonly loaded: Loaded,
    text: string,
    readonly address: KernelAddress,
  ) {
    this.yaml = new YamlText(text, CASE_KEY_ORDER);
    const stages = changedStages(loaded, []);
    this.kernels = stages.flatMap(({ index, spec, kernels }) =>
      kernels.map((_, pass) => ({
        stage: index,
        pass,
        label: spec.passes ? `${spec.name}, pass ${pass}` : spec.name,
      })),
    );
    const spec = stages.at(address.stage)?.kernels.at(address.pass);
    const shader = spec?.get('shader');
    if (!spec || !shader)
      throw loaded.root.at('stages', address.stage).error({ problem: 'it needs a shader' });
    this.spec = spec;
    const params = new Params(loaded, [], (name) => this.#table.scope.tensor(name));
    this.#table = new TensorTable(loaded, changedTensors(loaded, []), params, 0);
    const { readText, resolve } = loaded.host;
    const includePaths = spec.get('include')?.value.map((path) => loaded.path(path)) ?? [];
    const source = { readText, resolve, includePaths, file: loaded.path(shader.value) };
    const { defines, switchedOff } = definesOf(spec, this.#table.scope);
    this.survey = new Survey({ ...source, switchedOff }, defines);
  }

  /** Where a key of the kernel stands, in its pass or its stage, or else where it belongs. */
  pathOf(key: keyof KernelFields, ...rest: Key[]): Key[] {
    const paths = this.spec.layers.map(({ place }) => [...place.path, key, ...rest]);
    const owner = paths.findLast(
      (path) =>
        this.yaml.source(path.slice(0, path.length - Math.max(rest.length - 1, 0))) !== undefined,
    );
    return owner ?? paths[paths.length - 1];
  }

  /** The tensor that a variable is bound to. Undefined where the case spells out a value for it. */
  tensorOf(variable: string): string | undefined {
    const bound = this.spec.entries('bind').get(variable)?.value ?? variable;
    return typeof bound === 'string' && (bound === variable || this.#table.specs.has(bound))
      ? bound
      : undefined;
  }

  /** The row of the stage that checks a tensor, or the name for a new one. */
  rowOf(tensor: string): string {
    const rows = Object.entries(this.loaded.spec.stages[this.address.stage].expect ?? {});
    return rows.find(([name, row]) => (row.tensor ?? name) === tensor && row.ref)?.[0] ?? tensor;
  }

  isGuess(path: Key[]): boolean {
    return GUESS_MARK.test(this.yaml.comment(path) ?? '');
  }

  typeOf(tensor: string): DumpType | undefined {
    return attempt(() => this.#table.scope.tensor(tensor));
  }

  /** The value of an expression among the kernel's keys, where it has one yet. */
  evaluate(quantity: unknown): number | undefined {
    const { scope } = this.#table;
    const { shader, reflection, defines } = this.survey;
    const values = new Map<string, string | number | undefined>();
    // What the case gives hides its params, and those hide the shader's own.
    for (const [name, text] of Object.entries(shader.macros)) {
      if (name in defines || !scope.names().includes(name))
        values.set(name, this.#number(text, scope) ?? text);
    }
    for (const { name, default: value } of reflection.overrides) {
      const given = this.spec.entries('overrides').get(name)?.value;
      if (given !== undefined) values.set(name, this.#number(given, scope));
      else if (!scope.names().includes(name)) values.set(name, value);
    }
    return this.#number(quantity, innerScope(scope, values));
  }

  #number(quantity: unknown, scope: Scope): number | undefined {
    const value = attempt(() => numberOrText(String(quantity), scope));
    return typeof value === 'number' ? value : undefined;
  }
}
