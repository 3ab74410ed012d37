import { KernelscopeError } from '../../core/errors';
import { hasParts } from '../../core/has-parts';
import type { Bridge, Desktop, DesktopEvents } from '../../core/protocol/desktop';
import type { Engine } from '../../core/protocol/engine';
import { addParcel, isParcelled } from '../../core/protocol/parcels';
import type { ParcelApi, Parcelled } from '../../core/protocol/parcels';

declare global {
  interface Window {
    kernelscope: Bridge;
  }
}

/** Reactive state is a Proxy, which cannot cross the bridge. */
function plain(value: unknown): unknown {
  if (!hasParts(value)) return value;
  if (Array.isArray(value)) return value.map(plain);
  const defined = Object.entries(value).filter(([, part]) => part !== undefined);
  return Object.fromEntries(defined.map(([key, part]) => [key, plain(part)]));
}

async function assemble({ $parcels: { id, count }, head }: Parcelled): Promise<unknown> {
  const parcels = callsOver('engine') as ParcelApi;
  for (let index = 0; index < count; index++) addParcel(head, await parcels.parcel(id, index));
  return head;
}

function callsOver(channel: 'engine' | 'desktop'): unknown {
  const method =
    (name: string) =>
    async (...args: unknown[]) => {
      const reply = await window.kernelscope[channel](name, args.map(plain));
      // An engine that ends while it is told to stop has stopped, and callers do not wait to hear.
      if ('findings' in reply && name === 'stop') return undefined;
      if ('findings' in reply) throw new KernelscopeError(...reply.findings);
      return isParcelled(reply.value) ? assemble(reply.value) : reply.value;
    };
  return new Proxy({}, { get: (_, name: string) => method(name) });
}

/** Every method of the engine. A failure is a `KernelscopeError` with its findings. */
export const engine = callsOver('engine') as Engine;
export const desktop = callsOver('desktop') as Desktop;

export function onDesktop<Name extends keyof DesktopEvents>(
  name: Name,
  listener: (payload: DesktopEvents[Name]) => void,
): void {
  window.kernelscope.listen((sent, payload) => {
    if (sent === name) listener(payload as DesktopEvents[Name]);
  });
}
