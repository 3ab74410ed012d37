// FP8 matrix times a batch of tokens. With dot(r) for row r times the token:
//   by default      y += dot(r)
//   with RESIDUAL   y = residual + dot(r)
//   with SWIGLU     y = silu(dot(r)) * dot(rows + r), on 2 * rows rows of weights, gate first
// Layout:   blocks is as in blocks.wgsl. Batches are column-major, so a token is contiguous:
//           x is f32 [batch, k]; y and residual are f32 [batch, rows].
// Launch:   ceil(rows / 8) workgroups, for any batch. k is a positive multiple of 32.
// Numerics: as in blocks.wgsl.
#include "blocks.wgsl"

// The columns that a team holds at a time.
const CHUNK = 8u;

struct Dims { rows: u32, batch: u32, k: u32 }

@group(0) @binding(3) var<uniform> dims: Dims;
#ifdef RESIDUAL
@group(0) @binding(4) var<storage, read> residual: array<f32>;
#endif

// A team past the last row reads nothing, but must still reach the barriers.
fn dots(row: u32, exists: bool, first: u32, columns: u32, local: u32) -> array<f32, CHUNK> {
  var sums: array<f32, CHUNK>;
  for (var c = 0u; c < columns; c++) {
    if (exists) { sums[c] = lane_dot(row, first + c, dims.k, local % TEAM); }
    sums[c] = team_sum(sums[c], local);
  }
  return sums;
}

#ifdef SWIGLU
// No exponent is positive, so nothing overflows at a gate of -14000.
fn silu(gate: f32) -> f32 {
  return gate * exp(min(gate, 0.0)) / (1.0 + exp(-abs(gate)));
}
#endif

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  let exists = row < dims.rows;
  for (var first = 0u; first < dims.batch; first += CHUNK) {
    let columns = min(dims.batch - first, CHUNK);
    let sums = dots(row, exists, first, columns, local);
#ifdef SWIGLU
    let ups = dots(dims.rows + row, exists, first, columns, local);
#endif
    // Lane c stores column c of the chunk.
    if (exists && lane < columns) {
      let at = (first + lane) * dims.rows + row;
#if defined(SWIGLU)
      y[at] = silu(sums[lane]) * ups[lane];
#elif defined(RESIDUAL)
      y[at] = residual[at] + sums[lane];
#else
      y[at] += sums[lane];
#endif
    }
  }
}
