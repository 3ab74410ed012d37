// c = a × b, in tiles of 8 × 8.
#define TILE 8

struct Dims { m: u32, n: u32, k: u32 }
alias Tile = array<array<f32, TILE>, TILE>;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> dims: Dims;

var<workgroup> a_tile: Tile;
var<workgroup> b_tile: Tile;

fn a_at(row: u32, column: u32) -> f32 {
  if (row >= dims.m || column >= dims.k) { return 0; }
  return a[row * dims.k + column];
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  var sum = 0.0;
  for (var start = 0u; start < dims.k; start += TILE) {
    a_tile[local.y][local.x] = a_at(id.y, start + local.x);
    let b_row = start + local.y;
    if (b_row < dims.k && id.x < dims.n) {
      b_tile[local.y][local.x] = b[b_row * dims.n + id.x];
    } else {
      b_tile[local.y][local.x] = 0;
    }
    workgroupBarrier();
    for (var i = 0u; i < TILE; i++) {
      sum += a_tile[local.y][i] * b_tile[i][local.x];
    }
    workgroupBarrier(); // the tiles are free again
  }
  if (id.y < dims.m && id.x < dims.n) {
    c[id.y * dims.n + id.x] = sum;
  }
}
