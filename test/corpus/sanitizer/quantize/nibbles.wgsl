// Quantises blocks of 32 values to a scale and 4-bit codes, one invocation to a value.
struct Block { scale: f32, words: array<u32, 4> }

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> blocks: array<Block>;

var<workgroup> largest: atomic<u32>;
var<workgroup> packed: array<atomic<u32>, 4>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (lane == 0u) { atomicStore(&largest, 0u); }
  if (lane < 4u) { atomicStore(&packed[lane], 0u); }
  workgroupBarrier();
  let value = x[group.x * 32u + lane];
  atomicMax(&largest, bitcast<u32>(abs(value)));
  workgroupBarrier();
  let scale = bitcast<f32>(atomicLoad(&largest)) / 4;
  var steps = 0.0;
  if (scale != 0) { steps = value / scale; }
  atomicOr(&packed[lane / 8u], u32(round(steps) + 8) << (4u * (lane % 8u)));
  workgroupBarrier();
  let block = &blocks[group.x];
  if (lane < 4u) { block.words[lane] = atomicLoad(&packed[lane]); }
  if (lane == 31u) { block.scale = scale; }
}
