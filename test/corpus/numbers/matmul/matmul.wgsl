// c = alpha * a b + beta * c, with a [m, k], b [k, n] and c [m, n], row-major.
// Launch: ceil(n / 8) x ceil(m / 8) workgroups.
struct Dims { m: u32, n: u32, k: u32, alpha: f32, beta: f32 }
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> dims: Dims;

const TILE = 8u;
var<workgroup> a_tile: array<array<f32, TILE>, TILE>;
var<workgroup> b_tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let row = id.y;
  let column = id.x;
  var sum = 0.0;
  for (var start = 0u; start < dims.k; start += TILE) {
    a_tile[local.y][local.x] = 0.0;
    b_tile[local.y][local.x] = 0.0;
    if (row < dims.m && start + local.x < dims.k) {
      a_tile[local.y][local.x] = a[row * dims.k + start + local.x];
    }
    if (column < dims.n && start + local.y < dims.k) {
      b_tile[local.y][local.x] = b[(start + local.y) * dims.n + column];
    }
    workgroupBarrier();
    for (var i = 0u; i < TILE; i++) { sum += a_tile[local.y][i] * b_tile[i][local.x]; }
    workgroupBarrier();
  }
  if (row >= dims.m || column >= dims.n) { return; }
  let at = row * dims.n + column;
  var result = dims.alpha * sum;
  if (dims.beta != 0.0) { result += dims.beta * c[at]; }
  c[at] = result;
}
