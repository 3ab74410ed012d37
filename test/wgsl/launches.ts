import { writeCase } from '../run/cases';

/** SwiftShader compiles rewritten kernels several times as fast as lavapipe. */
export const QUICK = { adapter: { name: 'swiftshader' }, trusted: true };

const BINDINGS = `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;`;

/** Two workgroups of 8 over 12 elements, with `i` the global index and `l` the local one. */
export const kernel = (body, declarations = '') => `${BINDINGS}
${declarations}
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {
  let i = id.x;
  if (i < 12) { y[i] = x[i]; }
${body}
}`;

/** A case that holds `k.wgsl` to y = x = 1, 2, … 12. */
export const copyCase = (text, { stage = {}, tensors = {}, files = {}, ...rest } = {}) =>
  writeCase(
    {
      tensors: { x: { shape: [12], formula: 'i + 1' }, y: { shape: [12] }, ...tensors },
      stages: [
        {
          name: 'copy',
          shader: 'k.wgsl',
          workgroups: [2],
          expect: { y: { ref: { formula: 'i + 1' } } },
          ...stage,
        },
      ],
      ...rest,
    },
    { 'k.wgsl': text, ...files },
  );

/** An include that runs the statement EACH with two values of I. */
export const TWICE = { 'twice.wgsl': '{ const I = 0u; EACH; }\n{ const I = 5u; EACH; }' };

export const lineWith = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;
