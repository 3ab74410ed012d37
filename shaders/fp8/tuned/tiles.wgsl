// What the tiled kernels share. A workgroup multiplies its lines by TOKENS tokens, and goes along k
// DEPTH blocks at a step. A step's loads are issued a step early, so that they overlap the arithmetic.
// The including kernel has share_block and share_octet, which put them in workgroup memory.
// Launch:   ceil(batch / TOKENS) x ceil(rows / TILE_ROWS) workgroups.
#include "blocks.wgsl"

@group(0) @binding(1) var<storage, read> x: array<vec4f>;

// An octet is eight values of x.
const STEP_OCTETS = 4u * DEPTH;
#define OWN_BLOCKS ((LINES * DEPTH + GROUP - 1) / GROUP)
#define OWN_OCTETS ((TOKENS * DEPTH * 4 + GROUP - 1) / GROUP)

var<private> tile: vec2u;
var<private> local: u32;
var<private> windows: array<Window, OWN_BLOCKS>;
var<private> skews: array<u32, OWN_BLOCKS>;
var<private> octets: array<mat2x4f, OWN_OCTETS>;

// Past the end of k the last block repeats, with a scale of 0.
fn fetch_block(own: u32, item: u32, step: u32) {
  let line = item / DEPTH;
  let first = first_block(line / TILE_ROWS, tile.y * TILE_ROWS + line % TILE_ROWS);
  let block = first + min(step + item % DEPTH, row_blocks() - 1u);
  windows[own] = window_of(block);
  skews[own] = block % 8u;
}

fn pass_block(own: u32, item: u32, step: u32) {
  let scale = select(0.0, scale_of(windows[own], skews[own]), step + item % DEPTH < row_blocks());
  share_block(item / DEPTH, item % DEPTH, ordered_codes(windows[own], skews[own]), scale);
}

// A token past the end repeats the last, and is never stored.
fn fetch_octet(item: u32, step: u32) -> mat2x4f {
  let token = min(tile.x * TOKENS + item / STEP_OCTETS, dims.batch - 1u);
  let column = min(step + item % STEP_OCTETS / 4u, row_blocks() - 1u);
  let at = 8u * (token * row_blocks() + column) + 2u * (item % 4u);
  return mat2x4f(x[at], x[at + 1u]);
}

// The work of a step is dealt out in turns, and the last turn may not reach every invocation.
#define ITEM (local + I * GROUP)
#define HAS_BLOCK ((I + 1u) * GROUP <= LINES * DEPTH || ITEM < LINES * DEPTH)
#define HAS_OCTET ((I + 1u) * GROUP <= TOKENS * STEP_OCTETS || ITEM < TOKENS * STEP_OCTETS)

fn fetch(step: u32) {
  #define COUNT OWN_BLOCKS
  #define EACH if HAS_BLOCK { fetch_block(I, ITEM, step); }
  #include "../../include/unrolled.wgsl"
  #define COUNT OWN_OCTETS
  #define EACH if HAS_OCTET { octets[I] = fetch_octet(ITEM, step); }
  #include "../../include/unrolled.wgsl"
}

fn start(group: vec2u, invocation: u32) {
  tile = group;
  local = invocation;
  fetch(0u);
}

// Puts the step in workgroup memory. A barrier must follow its use.
fn advance(step: u32) {
  #define COUNT OWN_BLOCKS
  #define EACH if HAS_BLOCK { pass_block(I, ITEM, step); }
  #include "../../include/unrolled.wgsl"
  #define COUNT OWN_OCTETS
  #define EACH if HAS_OCTET { share_octet(ITEM / STEP_OCTETS, ITEM % STEP_OCTETS, octets[I]); }
  #include "../../include/unrolled.wgsl"
  workgroupBarrier();
  fetch(step + DEPTH);
}
