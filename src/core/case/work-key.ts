import { LRUCache } from 'lru-cache';
import { contentKey, makeLaunch, type Kernel, type Launch, type Value } from './graph';

const TOKEN = /\p{XID_Continue}+|\S/gu;

const tokenKeys = new LRUCache<string, string>({ max: 512 });
const workKeys = new WeakMap<Value | Launch, string>();

/** The preprocessor has blanked the comments, so only the spacing is left to drop. */
function tokenKey({ textKey, shader }: Kernel): string {
  const key = tokenKeys.get(textKey) ?? contentKey(shader.text.match(TOKEN));
  tokenKeys.set(textKey, key);
  return key;
}

/** Quick to tell, since it leaves out what the buffers hold. */
export function kernelsKey({ dispatches }: Launch): string {
  return dispatches.map(({ kernel }) => `${tokenKey(kernel)} ${kernel.overridesKey}`).join();
}

function partsOf(node: Value | Launch): readonly (Value | Launch)[] {
  if ('dispatches' in node) return [...node.buffers.values()];
  const { source, fromGpu } = node;
  if (source.kind === 'launch') return [source.launch];
  return source.kind === 'host' && fromGpu ? source.inputs : [];
}

/** Its parts have their keys already. */
function keyFromParts(node: Value | Launch): string {
  if ('dispatches' in node) {
    const buffers = [...node.buffers].map(
      ([name, value]) => [name, { ...value, key: workKey(value) }] as const,
    );
    const dispatches = node.dispatches.map(({ kernel, ...dispatch }) => ({
      ...dispatch,
      kernel: { ...kernel, textKey: kernelsKey(node), constants: {} },
    }));
    return makeLaunch({ ...node, buffers: new Map(buffers), dispatches }).key;
  }
  const { source, fromGpu, dtype, shape } = node;
  if (source.kind === 'launch')
    return `${workKey(source.launch)} ${[...source.launch.buffers.keys()].indexOf(source.buffer)}`;
  return source.kind === 'host' && fromGpu
    ? contentKey([source.recipe, dtype, shape, source.inputs.map(workKey)])
    : node.key;
}

/** Like its `key`, but blind to spacing and to overrides without effect, in all that led to it. */
export function workKey(root: Value | Launch): string {
  // Recursion would be as deep as the steps are many.
  const pending = [root];
  for (let node = pending.at(-1); node; node = pending.at(-1)) {
    const open = workKeys.has(node) ? [] : partsOf(node).filter((part) => !workKeys.has(part));
    if (open.length > 0) pending.push(...open);
    else {
      if (!workKeys.has(node)) workKeys.set(node, keyFromParts(node));
      pending.pop();
    }
  }
  return workKeys.get(root) ?? root.key;
}
