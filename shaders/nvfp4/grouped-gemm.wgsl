// Grouped GEMM for prefill: y[r][o] = amax[t] * dot(a[t], row o of the group's expert), for each
// row r of a CSR, whose token is t = csr_tok[r].
// Layout:   bank is as in bank.wgsl. Group g is rows ex_off[g] to ex_off[g + 1], which may be none,
//           of expert ex_ids[g]. a is f32 [tokens, in_f] and holds f16 values; y is f32 [rows, out_f].
// Launch:   ceil(out_f / 64) x groups workgroups. An invocation takes one column through its group,
//           TILE rows at a time, so that it decodes a weight once for each tile.
// Numerics: each product is exact, and the f32 sum runs in ascending k.
#include "bank.wgsl"

@group(0) @binding(1) var<storage, read> bank: array<u32>;
@group(0) @binding(2) var<storage, read> ex_ids: array<u32>;
@group(0) @binding(3) var<storage, read> ex_off: array<u32>;
@group(0) @binding(4) var<storage, read> csr_tok: array<u32>;
@group(0) @binding(5) var<storage, read> a: array<f32>;
@group(0) @binding(6) var<storage, read> amax: array<f32>;
@group(0) @binding(7) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let o = id.x;
  if (o >= shape.out_f) { return; }
  let end = ex_off[id.y + 1u];
  for (var first = ex_off[id.y]; first < end; first += TILE) {
    let rows = min(end - first, TILE);
    var sums = array<f32, TILE>();
    for (var u = 0u; u < shape.in_f / 16u; u++) {
      let packed = load(&bank, sub_block(ex_ids[id.y], o, u));
      var weights: array<f32, 16>;
      for (var j = 0u; j < 16u; j++) { weights[j] = packed.scale * f32(code_of(packed.codes, j)); }
      for (var r = 0u; r < rows; r++) {
        let start = csr_tok[first + r] * shape.in_f + 16u * u;
        for (var j = 0u; j < 16u; j++) { sums[r] += weights[j] * a[start + j]; }
      }
    }
    for (var r = 0u; r < rows; r++) {
      y[(first + r) * shape.out_f + o] = amax[csr_tok[first + r]] * sums[r];
    }
  }
}
