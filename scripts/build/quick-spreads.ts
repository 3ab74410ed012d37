import { parseSync, Visitor, type Plugin } from 'vite';

/**
 * The V8 of Node 20 clones a literal's leading spread, and then takes 15 times as long over the
 * properties after it. Naming the usual prototype first changes nothing else about the object.
 */
export const quickSpreads = (): Plugin => ({
  name: 'quick-spreads',
  transform: {
    filter: { id: /[\\/]src[\\/](core|main)[\\/].*\.ts$/, code: '...' },
    handler(code, id) {
      const cuts = [0];
      new Visitor({
        ObjectExpression({ properties }) {
          if (properties.length > 1 && properties[0].type === 'SpreadElement')
            cuts.push(properties[0].start);
        },
      }).visit(parseSync(id, code).program);
      const pieces = cuts.sort((a, b) => a - b).map((cut, at) => code.slice(cut, cuts[at + 1]));
      return { code: pieces.join('__proto__: Object.prototype, '), map: null };
    },
  },
});
