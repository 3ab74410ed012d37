import { isOnPath, say, succeeds } from './commands.js';

const APT = ['satisfy', '--yes', '--no-install-recommends'];

/** Debian's and Ubuntu's packages: installed as root, and otherwise gathered into one command. */
export class SystemPackages {
  #isRoot;
  #hasApt;
  #wanted = new Set();

  constructor({ isRoot, hasApt = isOnPath('apt-get') }) {
    this.#isRoot = isRoot;
    this.#hasApt = hasApt;
  }

  /** Each package is a name or a choice of names, as in `new-name | old-name`. */
  install(...packages) {
    if (!this.#hasApt) return;
    if (!this.#isRoot) {
      for (const name of packages) this.#wanted.add(name);
      return;
    }
    say(`Installing system packages: ${packages.join(', ')}…`);
    const options = {
      stdio: ['ignore', 'ignore', 2],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    };
    succeeds('apt-get', ['update', '-qq'], options);
    succeeds('apt-get', [...APT, '-qq', packages.join(', ')], options);
  }

  /** What a user who is not root has to run, if anything. */
  get command() {
    if (this.#wanted.size === 0) return undefined;
    return `sudo apt-get update && sudo apt-get ${APT.join(' ')} '${[...this.#wanted].join(', ')}'`;
  }
}
