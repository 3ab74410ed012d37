/** Blanks comments a line at a time, keeping every column. WGSL's block comments nest. */
export class CommentBlanker {
  #depth = 0;

  get inComment(): boolean {
    return this.#depth > 0;
  }

  blank(line: string): string {
    let code = '';
    for (const { index, 0: mark } of line.matchAll(/\/(?=[/*])|\*(?=\/)/g)) {
      if (index < code.length) continue;
      const pair = mark + line[index + 1];
      if (this.#depth === 0) {
        if (pair === '*/') continue;
        code += line.slice(code.length, index);
        if (pair === '//') return code.padEnd(line.length);
      } else if (pair === '//') continue;
      this.#depth += pair === '/*' ? 1 : -1;
      code = code.padEnd(index + 2);
    }
    return this.#depth > 0 ? code.padEnd(line.length) : code + line.slice(code.length);
  }
}
