import { applyLayout, describeHeader, readLayout } from '../case/layout';
import type { ByteSource } from '../tensor/byte-source';
import { storedOrder, type Listing } from './reader';

/** Reads a home-made binary as the text of a `*.layout.yaml` file says. */
export async function listLayout(source: ByteSource, file: string, text: string): Promise<Listing> {
  const { header, tensors } = await applyLayout(readLayout(file, text), source);
  return {
    format: 'layout',
    entries: tensors,
    notes: header.size > 0 ? [`The header reads ${describeHeader(header)}.`] : [],
    runOrder: storedOrder(tensors),
  };
}
