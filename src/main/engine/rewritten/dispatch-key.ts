import { contentKey } from '../../../core/case/graph';
import type { Dispatch } from '../../../core/wgsl/rewrite/kernel';
import type { Shader } from '../../../core/wgsl/shader';

const shaderKeys = new WeakMap<Shader, string>();

/** Equal keys mean the same rewritten text, and findings on the same lines of the same files. */
export function dispatchKey({ shader, ...rest }: Dispatch): string {
  const files = (): string[][] =>
    [...new Set(shader.spans.map(({ source }) => source))].map(({ path, text }) => [path, text]);
  const key = shaderKeys.get(shader) ?? contentKey([shader.text, files()]);
  shaderKeys.set(shader, key);
  return JSON.stringify([key, rest]);
}
