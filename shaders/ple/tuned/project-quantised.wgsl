// ../quantise.wgsl, ../project-q2.wgsl and ../project-bf16.wgsl in one launch. Each workgroup of
// the key quantises the token for itself, which costs less than a launch of its own.
// Layout:   as in those by default, with WIDTH a multiple of 64, of 8 * TEAM and of GROUP / TEAM.
// Launch:   (streams + 1) * WIDTH / (GROUP / TEAM) workgroups, the value's first.
// Numerics: as in those. The adapter must keep f16 subnormals.
#include "../../include/team-sum.wgsl"

const OCTETS = WIDTH / 8u;
const BLOCKS = WIDTH / 64u;

@group(0) @binding(0) var<storage, read> emb: array<vec4f>;
@group(0) @binding(1) var<storage, read> w_value: array<vec4u>;
@group(0) @binding(2) var<storage, read> codes: array<vec4u>;
@group(0) @binding(3) var<storage, read> scales: array<u32>;
@group(0) @binding(4) var<storage, read_write> value: array<f32>;
@group(0) @binding(5) var<storage, read_write> projected: array<f32>;

// 32 activations. Word s of a half holds its values s, 4 + s, 8 + s and 12 + s, as a shift of the codes does.
struct Part { halves: array<vec4u, 2>, step: f32, sum: i32 }

var<workgroup> parts: array<Part, 2u * BLOCKS>;

fn nearest_f16(magnitude: f32) -> f32 {
  let exponent = max(i32(bitcast<u32>(magnitude) >> 23u) - 127, -14);
  return ldexp(round(ldexp(magnitude, 10 - exponent)), exponent - 10);
}

fn nearest_bf16(values: vec4f) -> vec4f {
  let bits = bitcast<vec4u>(values);
  return bitcast<vec4f>((bits + 0x7fffu + extractBits(bits, 16u, 1u)) & vec4u(0xffff0000u));
}

fn quantised(part: u32) -> Part {
  var peaks = vec4f();
  for (var j = 0u; j < 8u; j++) { peaks = max(peaks, abs(emb[8u * part + j])); }
  let scale = max(max(peaks.x, peaks.y), max(peaks.z, peaks.w)) / 127.0;
  var result = Part();
  if (scale <= 0.0) { return result; }
  result.step = nearest_f16(scale);
  for (var j = 0u; j < 8u; j++) {
    let quad = vec4i(round(emb[8u * part + j] / scale));
    result.halves[j / 4u] = insertBits(result.halves[j / 4u], vec4u(quad), j % 4u * 8u, 8u);
    result.sum += dot(quad, vec4i(1));
  }
  return result;
}

// A weight is its code less 1, and the 1 comes off once, as the sum of the activations.
fn part_dot(words: vec2u, part: Part) -> f32 {
  var sum = -part.sum;
  for (var half = 0u; half < 2u; half++) {
    for (var s = 0u; s < 4u; s++) { sum += dot4I8Packed((words[half] >> (2u * s)) & 0x03030303u, part.halves[half][s]); }
  }
  return part.step * f32(sum);
}

fn key_dot(row: u32, local: u32) -> f32 {
  for (var part = local; part < 2u * BLOCKS; part += GROUP) { parts[part] = quantised(part); }
  workgroupBarrier();
  var sum = 0.0;
  for (var column = local % TEAM; column < BLOCKS; column += TEAM) {
    let block = row * BLOCKS + column;
    let words = codes[block];
    let scale = unpack2x16float(scales[block / 2u] >> (block % 2u * 16u)).x;
    sum += scale * (part_dot(words.xy, parts[2u * column]) + part_dot(words.zw, parts[2u * column + 1u]));
  }
  return sum;
}

fn value_dot(row: u32, lane: u32) -> f32 {
  var sum = vec4f();
  for (var i = 0u; i < OCTETS; i += TEAM) {
    let words = w_value[row * OCTETS + i + lane];
    let first = nearest_bf16(emb[2u * (i + lane)]);
    let second = nearest_bf16(emb[2u * (i + lane) + 1u]);
    sum += bitcast<vec4f>(words << vec4u(16)) * vec4f(first.xz, second.xz);
    sum += bitcast<vec4f>(words & vec4u(0xffff0000u)) * vec4f(first.yw, second.yw);
  }
  return dot(sum, vec4f(1));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let first_row = group.x * (GROUP / TEAM);
  let row = first_row + local / TEAM;
  let lane = local % TEAM;
  if (first_row < WIDTH) {
    let product = team_sum(value_dot(row, lane), local);
    if (lane == 0u) { value[row] = product; }
  } else {
    let product = team_sum(key_dot(row - WIDTH, local), local);
    if (lane == 0u) { projected[row - WIDTH] = product; }
  }
}
