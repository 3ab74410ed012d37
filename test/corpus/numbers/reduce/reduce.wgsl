// Sums each row of x [rows, width], with subgroups of any size.
// Launch: one workgroup for each row.
enable subgroups;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;

const SIZE = 128u;
var<workgroup> partial: array<f32, SIZE>;

@compute @workgroup_size(SIZE)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_size) lanes: u32,
) {
  var sum = 0.0;
  for (var i = index; i < width; i += SIZE) { sum += x[group.x * width + i]; }
  sum = subgroupAdd(sum);
  if (index % lanes == 0u) { partial[index / lanes] = sum; }
  workgroupBarrier();
  if (index > 0u) { return; }
  var total = 0.0;
  for (var i = 0u; i < SIZE / lanes; i++) { total += partial[i]; }
  y[group.x] = total;
}
