// Prints the adapter that Dawn finds with the given flags, or exits 1. A driver may crash, so this
// is a process of its own.
import { create } from 'webgpu';

// Dawn crashes if this object is collected.
globalThis.gpu = create(process.argv.slice(2));
const adapter = await globalThis.gpu.requestAdapter();
if (adapter) console.log(adapter.info.device);
process.exit(adapter ? 0 : 1);
