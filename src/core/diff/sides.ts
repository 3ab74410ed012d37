/** A drop has no order, so a name is the only sign of which side is trusted. */
const REFERENCE_NAME = /(?<![a-z])(ref|reference|want|expected|gold|golden|baseline)(?![a-z])/i;

/** These say what they hold, so no case's raw layout is meant for them. */
export const isSelfDescribing = (path: string): boolean =>
  /\.(np[yz]|safetensors|gguf|pth?|json|csv|tsv|txt)$/i.test(path);

/** Two paths without the folders that they share. */
export function shortNames(paths: string[]): string[] {
  const [a, b] = paths.map((path) => path.split(/[\\/]/).filter(Boolean));
  const last = Math.min(a.length, b.length) - 1;
  const start = a.findIndex((part, index) => index === last || part !== b[index]);
  return [a, b].map((parts) => parts.slice(start).join('/'));
}

/** The file's own name counts before its folders'. Where neither tells, the order stands. */
export function gotAndRef([a, b]: string[]): [got: string, ref: string] {
  const score = (name: string): number =>
    2 * Number(REFERENCE_NAME.test(name.replace(/.*\//, ''))) + Number(REFERENCE_NAME.test(name));
  const [first, second] = shortNames([a, b]).map(score);
  return first > second ? [b, a] : [a, b];
}
