// FP8 matrix times a few tokens. An invocation decodes a block of each of its OWN_LINES lines and
// multiplies it by up to 8 TOKENS, all in registers. Invocations meet only at the end.
// Layout:   as in blocks.wgsl. OWN_LINES divides LINES, and their quotient divides GROUP.
// Launch:   ceil(batch / TOKENS) x ceil(rows / TILE_ROWS) workgroups.
// Numerics: f32 weights and sums.
#include "blocks.wgsl"

@group(0) @binding(1) var<storage, read> x: array<vec4f>;

// Neighbours take other lines at the same place along k, and so share their loads of x.
const LINE_LANES = LINES / OWN_LINES;
const K_LANES = GROUP / LINE_LANES;
// The padding spreads the lanes along k over the banks.
const PITCH = LINES * TOKENS + LINE_LANES;
var<workgroup> partial: array<f32, K_LANES * PITCH>;

var<private> sums: array<array<f32, OWN_LINES>, TOKENS>;
var<private> codes: array<array<vec4u, 2>, OWN_LINES>;
var<private> scales: array<f32, OWN_LINES>;
var<private> weights: array<vec4f, OWN_LINES>;

fn load_block(own: u32, line: u32, first_row: u32, column: u32) {
  let block = first_block(line / TILE_ROWS, first_row + line % TILE_ROWS) + column;
  let window = window_of(block);
  codes[own] = ordered_codes(window, block % 8u);
  scales[own] = scale_of(window, block % 8u) * CODE_UNIT;
}

// A token past the end repeats the last, and is never stored.
fn add_token(own: u32, first_token: u32, quad: u32) {
  let input = x[min(first_token + own, dims.batch - 1u) * 8u * row_blocks() + quad];
  #define COUNT OWN_LINES
  #define EACH sums[own][I] = add_dot(sums[own][I], weights[I], input)
  #include "../../include/unrolled.wgsl"
}

fn add_word(word: u32, first_token: u32, column: u32) {
  #define COUNT OWN_LINES
  #define EACH weights[I] = decode(codes[I][word / 4u][word % 4u]) * scales[I]
  #include "../../include/unrolled.wgsl"
  #define COUNT TOKENS
  #define EACH add_token(I, first_token, 8u * column + word)
  #include "../../include/unrolled.wgsl"
}

fn share_sums(token: u32, at: u32) {
  #define COUNT OWN_LINES
  #define EACH partial[at + token * LINES + I * LINE_LANES] = sums[token][I]
  #include "../../include/unrolled.wgsl"
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) local: u32) {
  let first_token = tile.x * TOKENS;
  let first_row = tile.y * TILE_ROWS;
  let line_lane = local % LINE_LANES;
  let k_lane = local / LINE_LANES;
  for (var column = k_lane; column < row_blocks(); column += K_LANES) {
    #define COUNT OWN_LINES
    #define EACH load_block(I, line_lane + I * LINE_LANES, first_row, column)
    #include "../../include/unrolled.wgsl"
    #define COUNT 8
    #define EACH add_word(I, first_token, column)
    #include "../../include/unrolled.wgsl"
  }
  #define COUNT TOKENS
  #define EACH share_sums(I, k_lane * PITCH + line_lane)
  #include "../../include/unrolled.wgsl"
  workgroupBarrier();
  for (var item = local; item < TILE_ROWS * TOKENS; item += GROUP) {
    let token = item / TILE_ROWS;
    let row = item % TILE_ROWS;
    var dots = array<f32, MATRICES>();
    for (var matrix = 0u; matrix < MATRICES; matrix++) {
      for (var lane = 0u; lane < K_LANES; lane++) {
        dots[matrix] += partial[lane * PITCH + token * LINES + matrix * TILE_ROWS + row];
      }
    }
    store(first_token + token, first_row + row, dots);
  }
}
