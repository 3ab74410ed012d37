import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * Points this process and its children at a display of their own, so that windows have a known
 * screen and take nobody's focus. Returns the function that ends it.
 */
export default async function startVirtualDisplay() {
  if (process.platform !== 'linux') return () => undefined;
  // Xvfb picks a free display and prints its number once it accepts clients.
  const words = ['-displayfd', '1', '-screen', '0', '2560x1440x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', words, { stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => server.kill();
  process.once('exit', stop);
  const [number] = await Promise.race([
    once(server.stdout, 'data'),
    new Promise((resolve) => server.on('error', resolve).on('exit', resolve)).then(() => []),
  ]);
  if (!number) throw new Error('Xvfb did not start. "npm run setup -- --tests" installs it.');
  process.env.DISPLAY = `:${String(number).trim()}`;
  process.env.XDG_SESSION_TYPE = 'x11';
  delete process.env.WAYLAND_DISPLAY;
  return stop;
}
