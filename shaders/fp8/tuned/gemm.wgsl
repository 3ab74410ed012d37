// FP8 matrix times many tokens, in f32. Weights are decoded once into workgroup memory, and an
// invocation keeps the sums of 4 lines by OWN_TOKENS tokens in registers. Each block of a
// step has its own slice of the invocations, so that a small tile still has many.
// Layout:   as in blocks.wgsl. 4 divides LINES, and OWN_TOKENS divides TOKENS at most 32 times.
// Launch:   as in tiles.wgsl.
// Numerics: f32 weights and sums.
#define LINE_LANES (LINES / 4)
#define TOKEN_LANES (TOKENS / OWN_TOKENS)
#define SLICE (LINE_LANES * TOKEN_LANES)
#define GROUP (SLICE * DEPTH)
#include "tiles.wgsl"

// Four values along k to an element. An odd pitch spreads neighbouring lines over the banks.
const PITCH = 8u * DEPTH + 1u;
var<workgroup> weights: array<vec4f, LINES * PITCH>;
var<workgroup> inputs: array<vec4f, TOKENS * PITCH>;

var<private> sums: array<vec4f, OWN_TOKENS>;

fn own_line(l: u32) -> u32 { return local % LINE_LANES + l * LINE_LANES; }
fn own_token(t: u32) -> u32 { return local / LINE_LANES % TOKEN_LANES + t * TOKEN_LANES; }

fn share_block(line: u32, block: u32, codes: array<vec4u, 2>, scale: f32) {
  for (var j = 0u; j < 4u; j++) {
    let at = line * PITCH + j * DEPTH + block;
    weights[at] = decode(codes[0][j]) * (scale * CODE_UNIT);
    weights[at + 4u * DEPTH] = decode(codes[1][j]) * (scale * CODE_UNIT);
  }
}

fn share_octet(token: u32, octet: u32, values: mat2x4f) {
  let at = token * PITCH + octet % 4u * 2u * DEPTH + octet / 4u;
  inputs[at] = values[0];
  inputs[at + DEPTH] = values[1];
}

fn multiply_token(t: u32, along: u32, lines: array<vec4f, 4>) {
  let input = inputs[own_token(t) * PITCH + along];
  for (var l = 0u; l < 4u; l++) { sums[t][l] = add_dot(sums[t][l], lines[l], input); }
}

fn multiply_quad(along: u32) {
  var lines: array<vec4f, 4>;
  for (var l = 0u; l < 4u; l++) { lines[l] = weights[own_line(l) * PITCH + along]; }
  #define COUNT OWN_TOKENS
  #define EACH multiply_token(I, along, lines)
  #include "../../include/unrolled.wgsl"
}

// The sums go through workgroup memory, where those of the slices meet.
fn store_token(t: u32) {
  weights[local] = sums[t];
  workgroupBarrier();
  if (local < SLICE) {
    var total = vec4f();
    for (var slice = 0u; slice < DEPTH; slice++) { total += weights[slice * SLICE + local]; }
    for (var l = 0u; l < 4u / MATRICES; l++) {
      var dots: array<f32, MATRICES>;
      for (var matrix = 0u; matrix < MATRICES; matrix++) { dots[matrix] = total[l + 2u * matrix]; }
      store(tile.x * TOKENS + own_token(t), tile.y * TILE_ROWS + own_line(l), dots);
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
  start(group.xy, invocation);
  for (var step = 0u; step < row_blocks(); step += DEPTH) {
    advance(step);
    #define COUNT 8
    #define EACH multiply_quad(I * DEPTH + local / SLICE)
    #include "../../include/unrolled.wgsl"
    workgroupBarrier();
  }
  #define COUNT OWN_TOKENS
  #define EACH store_token(I)
  #include "../../include/unrolled.wgsl"
}
