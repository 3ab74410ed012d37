// The inclusive prefix sum of each row, in chunks of one workgroup with a carry.
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;

override WIDTH: u32;
const GROUP = 32u;

var<workgroup> sums: array<u32, GROUP>;

fn scan_chunk(value: u32, lane: u32) -> u32 {
  sums[lane] = value;
  for (var offset = 1u; offset < GROUP; offset *= 2u) {
    workgroupBarrier();
    var left = 0u;
    if (lane >= offset) { left = sums[lane - offset]; }
    workgroupBarrier(); // all have read
    sums[lane] += left;
  }
  return sums[lane];
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  var carry = 0u;
  for (var start = 0u; start < WIDTH; start += GROUP) {
    let inside = start + lane < WIDTH;
    let at = row.x * WIDTH + start + lane;
    let sum = scan_chunk(select(0u, x[at], inside), lane);
    if (inside) { y[at] = carry + sum; }
    workgroupBarrier();
    carry += sums[GROUP - 1u];
    workgroupBarrier(); // the next chunk overwrites the total
  }
}
