// The sweep of ../sweep.wgsl at the speed of memory, for slot-major banks. An invocation keeps one
// slot of the token in registers, and takes it through LINES rows.
// Layout:   as in ../sweep.wgsl, with bank in the v2 layout.
// Launch:   ceil(out_f / LINES) x selected workgroups.
// Numerics: a slot is exact up to its step. Slots add up in another order than in ../sweep.wgsl.
#include "../../include/line-sums.wgsl"

struct Shape { in_f: u32, out_f: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read> q: array<vec4u>;
@group(0) @binding(2) var<storage, read> d: array<f32>;
@group(0) @binding(3) var<storage, read> sel: array<u32>;
// A row starts on a multiple of 8 bytes wherever in_f is a multiple of 128.
@group(0) @binding(4) var<storage, read> bank: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> y: array<f32>;

const BYTES = 0x01010101u;
const BIAS = 15u;

// Four weights as bytes, each with BIAS added, so that no borrow passes from one to the next.
fn biased(magnitudes: u32, signs: u32) -> u32 {
  let lift = BIAS * (~signs & BYTES);
  return (~(magnitudes ^ lift) & (BIAS * BYTES)) + lift;
}

// Eight codes, all decoded at once, against the activations of their low and their high nibbles.
fn word_dot(codes: u32, low: u32, high: u32) -> i32 {
  // A magnitude is its code up to 4. Then 5, 6 and 7 stand for 6, 8 and 12, which still fit a nibble.
  let large = (codes >> 2u) & 0x11111111u;
  let magnitudes = (codes & 0x77777777u) + (codes & (3u * large)) + (codes & (2u * (large & codes)));
  return dot4I8Packed(biased(magnitudes, codes >> 3u), low) + dot4I8Packed(biased(magnitudes >> 4u, codes >> 7u), high);
}

// 16 activations, and what the bias adds to their product.
struct Part { q: vec4u, bias: i32 }

fn part_of(u: u32) -> Part {
  var part = Part(q[u], 0);
  for (var word = 0u; word < 4u; word++) { part.bias += dot4I8Packed(BIAS * BYTES, part.q[word]); }
  return part;
}

fn sub_block_dot(codes: vec2u, part: Part, scale_byte: u32) -> f32 {
  // Moved into an f16, the byte is 2^-7 of the scale that it stands for.
  let scale = select(unpack2x16float((scale_byte & 0x7fu) << 7u).x, 0.0, scale_byte == 0x7fu);
  return scale * f32(word_dot(codes.x, part.q.x, part.q.z) + word_dot(codes.y, part.q.y, part.q.w) - part.bias);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) local: u32) {
  let slots = shape.in_f / 32u;
  let first_row = at.x * LINES;
  let expert_row = sel[at.y] * shape.out_f;
  var sums: array<f32, LINES>;
  for (var start = 0u; start < slots; start += GROUP) {
    let slot = min(start + local, slots - 1u);
    let step = select(0.0, 128.0 * d[slot], slot == start + local);
    let token = array(part_of(2u * slot), part_of(2u * slot + 1u));
    var loaded: array<array<vec2u, 3>, LINES>;
    for (var line = 0u; line < LINES; line++) {
      let row = (expert_row + min(first_row + line, shape.out_f - 1u)) * (slots / 4u * 9u);
      loaded[line] = array(bank[row + 2u * slot], bank[row + 2u * slot + 1u], bank[row + 2u * slots + slot / 4u]);
    }
    for (var line = 0u; line < LINES; line++) {
      let words = loaded[line];
      let scales = select(words[2].x, words[2].y, slot % 4u >= 2u) >> (slot % 2u * 16u);
      sums[line] += step * (sub_block_dot(words[0], token[0], scales & 0xffu) + sub_block_dot(words[1], token[1], (scales >> 8u) & 0xffu));
    }
  }
  for (var line = 0u; line < LINES; line++) { columns[column_of(line, local)] = sums[line]; }
  fold_lines(local);
  if (local < LINES && first_row + local < shape.out_f) { y[at.y * shape.out_f + first_row + local] = line_sum(local); }
}
