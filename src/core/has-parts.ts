/** Whether plain data is an object or a list, which a walk goes into. A typed array is one value. */
export const hasParts = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
