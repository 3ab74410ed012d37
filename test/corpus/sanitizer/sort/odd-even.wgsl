// Sorts each row in place by odd-even transposition, one workgroup to a row.
const WIDTH = 32u;

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;

fn order(left: u32) {
  let low = min(keys[left], keys[left + 1u]);
  let high = max(keys[left], keys[left + 1u]);
  keys[left] = low;
  keys[left + 1u] = high;
}

@compute @workgroup_size(WIDTH / 2u)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var turn = 0u; turn < WIDTH; turn++) {
    let left = 2u * id.x + turn % 2u;
    if (left % WIDTH < WIDTH - 1u) { order(left); }
    storageBarrier();
  }
}
