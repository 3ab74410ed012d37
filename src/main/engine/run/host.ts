import type { CaseHost, ModuleCall, StoredBytes, StoredTensor } from '../../../core/case/host';
import { InputError } from '../../../core/errors';
import { UnknownFormatError } from '../../../core/formats';
import type { Tensor } from '../../../core/tensor/tensor';
import type { EngineContext } from '../context';
import type { FileSource } from '../file-source';
import { Files, splitReference } from '../files';
import type { Deadline } from '../gpu/runner';
import { Modules } from '../modules';
import { TextSnapshot } from '../text-snapshot';

export class UntrustedModule extends InputError {}

/** `check` finds a module without running it. */
export type ModulePolicy = 'run' | 'refuse' | 'check';

export class EngineHost extends TextSnapshot implements CaseHost {
  readonly dataFiles = new Set<string>();
  readonly sources: FileSource[] = [];

  constructor(
    readonly context: EngineContext,
    unsaved: Record<string, string> | undefined,
    readonly policy: ModulePolicy,
    readonly deadline: Deadline,
  ) {
    super(unsaved);
  }

  async openTensor(reference: string): Promise<StoredTensor | StoredBytes> {
    const { path } = splitReference(reference);
    // A bare word is the name of a tensor far more often than of a file.
    if (/\.\w+$/.test(path)) this.dataFiles.add(path);
    try {
      const { sources, ...stored } = await this.context.service(Files).tensor(reference);
      this.sources.push(...sources);
      // In a folder or among shards, another file than the one that is named holds the values.
      const holder = sources.find(({ realPath }) => realPath === stored.tensor.source.region?.path);
      for (const { name } of holder ? [holder] : sources) this.dataFiles.add(name);
      return stored;
    } catch (error) {
      if (error instanceof UnknownFormatError && path === reference) return this.openBytes(path);
      throw error;
    }
  }

  async openBytes(path: string): Promise<StoredBytes> {
    this.dataFiles.add(path);
    const source = await this.context.service(Files).source(path);
    this.sources.push(source);
    return { source, identity: JSON.stringify([source.realPath, source.stamp]) };
  }

  async loadModule(file: string): Promise<string> {
    if (this.readText(file) === undefined) throw new InputError({ file, problem: 'no such file' });
    if (this.policy === 'check') return file;
    if (this.policy === 'refuse')
      throw new UntrustedModule({
        file,
        problem: 'this module is code, and its folder is not trusted',
      });
    return this.context.service(Modules).load(file, this, this.deadline);
  }

  callModule(call: ModuleCall, signal: AbortSignal): Promise<Tensor> {
    return this.context.service(Modules).call(call, this, { ...this.deadline, signal });
  }
}
