import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { sshServer } from '../../scripts/setup/ssh-server.js';
import { thisHost } from '../../src/main/runtime/locations';

const ROOT = resolve(import.meta.dirname, '../..');

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/**
 * A real sshd on loopback, known to `ssh` as `box` in the environment `env`. Its traffic passes
 * through a relay, which counts it and can cut it.
 */
export async function startBox() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'box-')));
  const at = (name) => join(folder, name);
  const script = (name, body) => writeFileSync(at(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  for (const name of ['client', 'server', 'tmp', 'data', 'own']) mkdirSync(at(name));
  for (const key of ['host-key', 'user-key'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);

  const probe = createServer();
  const port = await listening(probe);
  await new Promise((done) => probe.close(done));
  const home = `HOME=${process.env.HOME} TMPDIR=${at('tmp')} PATH=${at('server')}:/usr/bin:/bin`;
  writeFileSync(
    at('sshd_config'),
    `ListenAddress 127.0.0.1:${port}
HostKey ${at('host-key')}
AuthorizedKeysFile ${at('user-key.pub')}
PidFile none
StrictModes no
PasswordAuthentication no
ForceCommand env ${home} sh -c "$SSH_ORIGINAL_COMMAND"
`,
  );
  const sshd = spawn(sshServer(thisHost()), ['-D', '-e', '-f', at('sshd_config')]);
  let log = '';
  await new Promise((ready, failed) => {
    sshd.stderr.on('data', (text) => (log += text).includes('listening') && ready(undefined));
    sshd.on('exit', () => failed(new Error(log)));
  });

  const sockets = new Set();
  const traffic = { sent: 0, received: 0 };
  const relay = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    near.on('data', ({ length }) => (traffic.sent += length)).pipe(far);
    far.on('data', ({ length }) => (traffic.received += length)).pipe(near);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => undefined));
  });
  writeFileSync(
    at('ssh_config'),
    `Host box
HostName 127.0.0.1
Port ${await listening(relay)}
User ${userInfo().username}
IdentityFile ${at('user-key')}
UserKnownHostsFile ${at('known_hosts')}
StrictHostKeyChecking accept-new
LogLevel ERROR
Host * !box
ProxyCommand false
`,
  );
  const ssh = execFileSync('sh', ['-c', 'command -v ssh'], { encoding: 'utf8' }).trim();
  script('client/ssh', `exec ${ssh} -F ${at('ssh_config')} "$@"`);
  const install = (root = ROOT) =>
    script(
      'server/kernelscope',
      `exec unshare -rm sh -c 'mount --bind ${at('own')} ${at('data')} && exec "$@"' sh "${process.execPath}" "${root}/out/main/cli.js" "$@"`,
    );
  install();

  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    env: { PATH: at('client') + delimiter + process.env.PATH },
    traffic,
    /** Writes a file that only the far engine sees, and gives its path there. */
    put(name, contents) {
      writeFileSync(join(at('own'), name), contents);
      return join(at('data'), name);
    },
    install,
    uninstall: () => rmSync(at('server/kernelscope')),
    /** The folders of copies that the far engines hold. */
    mirrors: () => readdirSync(at('tmp')).filter((name) => name.startsWith('kernelscope-')),
    cut,
    async stop() {
      cut();
      relay.close();
      sshd.kill();
      await once(sshd, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
