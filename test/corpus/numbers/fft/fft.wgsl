// The inverse FFT of each row of x [rows, 512] of complex values, by decimation in frequency.
// `roots` holds the first 256 powers of exp(2 pi i / 512).
// Launch: one workgroup for each row.
@group(0) @binding(0) var<storage, read> x: array<vec2f>;
@group(0) @binding(1) var<storage, read> roots: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec2f>;

const N = 512u;
var<workgroup> work: array<vec2f, N>;

@compute @workgroup_size(N / 2u)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var i = lane; i < N; i += N / 2u) { work[i] = x[group.x * N + i]; }
  for (var span = N / 2u; span > 0u; span /= 2u) {
    workgroupBarrier();
    let low = lane / span * 2u * span + lane % span;
    let root = roots[lane % span * (N / 2u / span)];
    let gap = work[low] - work[low + span];
    work[low] += work[low + span];
    work[low + span] = vec2(gap.x * root.x - gap.y * root.y, gap.x * root.y + gap.y * root.x);
  }
  workgroupBarrier();
  for (var i = lane; i < N; i += N / 2u) {
    y[group.x * N + i] = work[reverseBits(i) >> 23u] / f32(N);
  }
}
