// FP8 matrix times one token, at the speed of memory. An invocation keeps one block's worth of x in
// registers and takes it through the workgroup's lines, with the loads of AHEAD lines in flight.
// Rows that are 8 apart have the same skew, so x is rotated once, and no block has to be.
// Layout:   as in blocks.wgsl, with a batch of 1. TILE_ROWS is a multiple of AHEAD.
// Launch:   8 * ceil(rows / (8 * TILE_ROWS)) workgroups.
// Numerics: f32 sums, with a block's scale applied to its sum.
#include "blocks.wgsl"
#include "../../include/line-sums.wgsl"

@group(0) @binding(1) var<storage, read> x: array<vec2f>;

// What an invocation holds while it goes down one column of blocks.
struct Walk { matrix: u32, first_row: u32, column: u32, skew: u32, unit: f32, is_first: bool }
var<private> inputs: array<vec4f, 8>;
var<private> windows: array<Window, AHEAD>;

fn block_dot(window: Window, skew: u32) -> f32 {
  let codes = array(wrapped_head(window, skew), window.middle);
  var sum = 0.0;
  #define COUNT 8
  #define EACH sum = add_dot(sum, decode(codes[I / 4u][I % 4u]), inputs[I])
  #include "../../include/unrolled.wgsl"
  return sum * scale_of(window, skew);
}

fn load_row(walk: Walk, row: u32) -> Window {
  return window_of(first_block(walk.matrix, walk.first_row + 8u * row) + walk.column);
}

fn add_row(walk: Walk, row: u32, slot: u32, local: u32) {
  let sum = block_dot(windows[slot], walk.skew) * walk.unit;
  if (row + AHEAD < TILE_ROWS) { windows[slot] = load_row(walk, row + AHEAD); }
  let at = column_of(walk.matrix * TILE_ROWS + row, local);
  if (walk.is_first) { columns[at] = sum; } else { columns[at] += sum; }
}

// An invocation past the last column repeats it, and adds 0.
fn add_column(matrix: u32, first_row: u32, start: u32, local: u32) {
  let column = min(start + local, row_blocks() - 1u);
  let skew = (first_block(matrix, first_row) + column) % 8u;
  let walk = Walk(matrix, first_row, column, skew, select(0.0, CODE_UNIT, column == start + local), start == 0u);
  #define COUNT AHEAD
  #define EACH windows[I] = load_row(walk, I)
  #include "../../include/unrolled.wgsl"
  for (var j = 0u; j < 8u; j++) {
    let pairs = 16u * column + (vec2u(2u * j, 2u * j + 1u) - skew) % 16u;
    inputs[j] = vec4f(x[pairs.x], x[pairs.y]);
  }
  for (var row = 0u; row < TILE_ROWS; row += AHEAD) {
    #define COUNT AHEAD
    #define EACH add_row(walk, row + I, I, local)
    #include "../../include/unrolled.wgsl"
  }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let first_row = group.x / 8u * 8u * TILE_ROWS + group.x % 8u;
  for (var matrix = 0u; matrix < MATRICES; matrix++) {
    for (var start = 0u; start < row_blocks(); start += GROUP) { add_column(matrix, first_row, start, local); }
  }
  fold_lines(local);
  if (local >= TILE_ROWS) { return; }
  var dots: array<f32, MATRICES>;
  for (var matrix = 0u; matrix < MATRICES; matrix++) { dots[matrix] = line_sum(matrix * TILE_ROWS + local); }
  store(0u, first_row + 8u * local, dots);
}
