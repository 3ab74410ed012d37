// The tests of --remote start an sshd of their own on loopback.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, say, succeeds } from './commands.js';

const SYSTEM_SERVER = '/usr/sbin/sshd';

const ownFolder = ({ fallbackRuntime }) => join(fallbackRuntime, 'openssh');

export const sshServer = (host) =>
  [SYSTEM_SERVER, join(ownFolder(host), 'bin', 'sshd')].find((path) => existsSync(path));

/** Not the system's package, which would start a server that the whole network can reach. */
export function installSshServer(host) {
  if (!isOnPath('micromamba')) return;
  say(`Installing OpenSSH from conda-forge into ${ownFolder(host)}…`);
  succeeds('micromamba', ['create', '-qy', '-p', ownFolder(host), '-c', 'conda-forge', 'openssh']);
}

/** As root, sshd starts only with an account and an empty folder to drop its rights into. */
export function prepareSshServer(host) {
  if (!host.isRoot) return;
  mkdirSync(sshServer(host) === SYSTEM_SERVER ? '/run/sshd' : '/var/empty', { recursive: true });
  if (succeeds('id', ['sshd'], { stdio: 'ignore' })) return;
  say('Adding the system account sshd…');
  succeeds('useradd', ['--system', '--no-create-home', '--shell', '/usr/sbin/nologin', 'sshd']);
}
