// One query to a workgroup and one lane to a channel. A query sees the keys before its own.
const HEAD = 16u;
const KEYS_PER_TILE = 4u;

struct Tile { keys: array<array<f32, HEAD>, KEYS_PER_TILE>, scores: array<f32, KEYS_PER_TILE> }

@group(0) @binding(0) var<storage, read> q: array<array<f32, HEAD>>;
@group(0) @binding(1) var<storage, read> k: array<array<f32, HEAD>>;
@group(0) @binding(2) var<storage, read> v: array<array<f32, HEAD>>;
@group(0) @binding(3) var<storage, read_write> o: array<array<f32, HEAD>>;

var<workgroup> tile: Tile;

fn score(query: u32, key: ptr<workgroup, array<f32, HEAD>>) -> f32 {
  var sum = 0.0;
  for (var d = 0u; d < HEAD; d++) { sum += q[query][d] * (*key)[d]; }
  return sum / 4;
}

@compute @workgroup_size(HEAD)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let query = group.x;
  var top = -1e30;
  var total = 0.0;
  var mixed = 0.0;
  for (var start = 0u; start < query; start += KEYS_PER_TILE) {
    let count = min(KEYS_PER_TILE, query - start);
    for (var j = 0u; j < count; j++) { tile.keys[j][lane] = k[start + j][lane]; }
    workgroupBarrier();
    if (lane < count) { tile.scores[lane] = score(query, &tile.keys[lane]); }
    workgroupBarrier();
    for (var j = 0u; j < count; j++) {
      let higher = max(top, tile.scores[j]);
      let weight = exp(tile.scores[j] - higher);
      let fade = exp(max(top - higher, -80.0));
      total = total * fade + weight;
      mixed = mixed * fade + weight * v[start + j][lane];
      top = higher;
    }
  }
  o[query][lane] = select(0.0, mixed / total, total > 0);
}
