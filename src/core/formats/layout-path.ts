export const withoutExtension = (path: string): string =>
  path.replace(/(?<=[^\\/])\.[^.\\/]*$/, '');

/** Where a dump's layout is saved, and where it is looked for. */
export const layoutBeside = (path: string): string => `${withoutExtension(path)}.layout.yaml`;
