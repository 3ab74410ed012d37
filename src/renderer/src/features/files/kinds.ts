import { useRunStore } from '../../stores/run';

export const isCase = (path: string): boolean => /\.case\.ya?ml$/i.test(path);

export const isText = (path: string): boolean => /\.(wgsl|wesl|tmpl|ya?ml|[cm]?[jt]s)$/i.test(path);

/** The case file first. */
export function textFilesOfCase(): string[] {
  const { casePath, outline } = useRunStore();
  return casePath === null ? [] : [...new Set([casePath, ...(outline?.textFiles ?? [])])];
}
