// FP8 matrix times many tokens, on subgroup matrices of SIDE x SIDE. A subgroup keeps the sums of
// OWN_LINES by OWN_TOKENS such matrices. SUBGROUP is the adapter's subgroup size.
// Layout:   as in blocks.wgsl.
// Launch:   as in tiles.wgsl.
// Numerics: weights and x are rounded to f16, so each must be below 65504. Sums are in f32.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);

#define LINE_TEAMS (LINES / OWN_LINES / SIDE)
#define TOKEN_TEAMS (TOKENS / OWN_TOKENS / SIDE)
#define GROUP (LINE_TEAMS * TOKEN_TEAMS * SUBGROUP)
#include "tiles.wgsl"

alias Inputs = subgroup_matrix_left<f16, SIDE, SIDE>;
alias Weights = subgroup_matrix_right<f16, SIDE, SIDE>;
// One token side by all of a subgroup's lines.
alias Sums = array<subgroup_matrix_result<f32, SIDE, SIDE>, OWN_LINES>;

// Eight f16 along k to an element: the lines, then the tokens. An odd pitch spreads them over the banks.
const PITCH = STEP_OCTETS + 1u;
const SUM_PITCH = LINES / 4u + 1u;
const ROUND_TOKENS = TOKEN_TEAMS * SIDE;
var<workgroup> tiles: array<vec4u, max((LINES + TOKENS) * PITCH, ROUND_TOKENS * SUM_PITCH)>;

var<private> team: u32;

fn own_line(l: u32) -> u32 { return (team % LINE_TEAMS * OWN_LINES + l) * SIDE; }
fn team_token() -> u32 { return team / LINE_TEAMS * SIDE; }

fn scaled(codes: vec2u, scale: f16) -> vec4u {
  let first = bitcast<vec4h>(halves(codes.x)) * CODE_UNIT * scale;
  let second = bitcast<vec4h>(halves(codes.y)) * CODE_UNIT * scale;
  return vec4u(bitcast<vec2u>(first), bitcast<vec2u>(second));
}

fn share_block(line: u32, block: u32, codes: array<vec4u, 2>, scale: f32) {
  let at = line * PITCH + 4u * block;
  tiles[at] = scaled(codes[0].xy, f16(scale));
  tiles[at + 1u] = scaled(codes[0].zw, f16(scale));
  tiles[at + 2u] = scaled(codes[1].xy, f16(scale));
  tiles[at + 3u] = scaled(codes[1].zw, f16(scale));
}

// In the order of halves(), which saves putting the weights back in theirs.
fn share_octet(token: u32, octet: u32, values: mat2x4f) {
  tiles[(LINES + token) * PITCH + octet] = vec4u(bitcast<vec2u>(vec4h(values[0].xzyw)), bitcast<vec2u>(vec4h(values[1].xzyw)));
}

fn multiply_tokens(t: u32, along: u32, own: ptr<function, array<Weights, OWN_LINES>>, sums: ptr<function, Sums>) {
  let at = (LINES + t * ROUND_TOKENS + team_token()) * PITCH + along;
  let input = subgroupMatrixLoad<Inputs, row_major>(&tiles, at, PITCH);
  #define COUNT OWN_LINES
  #define EACH sums[I] = subgroupMatrixMultiplyAccumulate(input, own[I], sums[I])
  #include "../../include/unrolled.wgsl"
}

fn multiply_side(along: u32, sums: ptr<function, array<Sums, OWN_TOKENS>>) {
  var own: array<Weights, OWN_LINES>;
  #define COUNT OWN_LINES
  #define EACH own[I] = subgroupMatrixLoad<Weights, col_major>(&tiles, own_line(I) * PITCH + along, PITCH)
  #include "../../include/unrolled.wgsl"
  #define COUNT OWN_TOKENS
  #define EACH multiply_tokens(I, along, &own, &sums[I])
  #include "../../include/unrolled.wgsl"
}

// The sums go through workgroup memory, since a matrix can be stored only whole and unchanged.
fn store_tokens(t: u32, sums: ptr<function, Sums>) {
  #define COUNT OWN_LINES
  #define EACH subgroupMatrixStore<row_major>(&tiles, team_token() * SUM_PITCH + own_line(I) / 4u, sums[I], SUM_PITCH)
  #include "../../include/unrolled.wgsl"
  workgroupBarrier();
  for (var item = local; item < ROUND_TOKENS * TILE_ROWS; item += GROUP) {
    let token = item / TILE_ROWS;
    let row = item % TILE_ROWS;
    var dots: array<f32, MATRICES>;
    for (var matrix = 0u; matrix < MATRICES; matrix++) {
      dots[matrix] = bitcast<f32>(tiles[token * SUM_PITCH + (row + matrix * TILE_ROWS) / 4u][row % 4u]);
    }
    store(tile.x * TOKENS + t * ROUND_TOKENS + token, tile.y * TILE_ROWS + row, dots);
  }
  workgroupBarrier();
}

@compute @workgroup_size(GROUP)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) invocation: u32,
  @builtin(subgroup_id) subgroup: u32,
) {
  team = subgroup;
  var sums: array<Sums, OWN_TOKENS>;
  start(group.xy, invocation);
  for (var step = 0u; step < row_blocks(); step += DEPTH) {
    advance(step);
    #define COUNT (32 * DEPTH / SIDE)
    #define EACH multiply_side(I * SIDE / 8u, &sums)
    #include "../../include/unrolled.wgsl"
    workgroupBarrier();
  }
  #define COUNT OWN_TOKENS
  #define EACH store_tokens(I, &sums[I])
  #include "../../include/unrolled.wgsl"
}
