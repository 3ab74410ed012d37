import * as monaco from 'monaco-editor/editor';
import { conf, language } from 'monaco-editor/languages/definitions/wgsl/wgsl';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Newer than Monaco's own list. */
const NEWER_FUNCTIONS = words(`
  dot4I8Packed dot4U8Packed insertBits pack4xI8 pack4xU8 pack4xI8Clamp pack4xU8Clamp unpack4xI8
  unpack4xU8 subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast
  subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul
  subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr
  subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor
  quadBroadcast quadSwapDiagonal quadSwapX quadSwapY`);

const isForCompute = (name: string) => !/^(texture|sampler|dpd|fwidth|inverseBits)/.test(name);

export const BUILT_INS = {
  keywords: [...language.keywords, ...language.atoms],
  functions: [...language.predeclared_intrinsics, ...NEWER_FUNCTIONS].filter(isForCompute),
  types: [
    ...language.predeclared_types,
    ...language.predeclared_type_generators,
    ...language.predeclared_type_aliases,
  ].filter(isForCompute),
  values: words(`
    read read_write function private workgroup uniform storage global_invocation_id
    local_invocation_id local_invocation_index workgroup_id num_workgroups subgroup_size
    subgroup_invocation_id`),
  attributes: words(
    'align binding builtin compute diagnostic group id must_use size workgroup_size',
  ),
  directives: words('define undef ifdef ifndef if elif else endif include'),
};

/** Monaco's WGSL, with the preprocessor's directives, which it would paint as mistakes. */
export function registerWgsl(): void {
  monaco.languages.register({ id: 'wgsl' });
  monaco.languages.setLanguageConfiguration('wgsl', conf);
  monaco.languages.setMonarchTokensProvider('wgsl', {
    ...language,
    predeclared_intrinsics: [...language.predeclared_intrinsics, ...NEWER_FUNCTIONS],
    tokenizer: {
      ...language.tokenizer,
      root: [
        [/#\s*\w+/, 'keyword'],
        [/"[^"]*"/, 'string'],
        [/\\$/, 'delimiter'],
        // Monaco's own rule takes the start of a name such as `enabled` for a directive.
        [/(?:enable|requires|diagnostic)\w+/, 'identifier'],
        ...language.tokenizer.root,
      ],
    },
  });
}
