// Advances the convolution's history by one token: drops the oldest row and appends normalized.
// Layout:   hist is f32 [channels, ROWS], oldest row first, updated in place; normalized is f32 [channels].
// Launch:   ceil(channels / 64) workgroups. One invocation owns a channel, so nothing races.
// Numerics: copies only.
@group(0) @binding(0) var<storage, read> normalized: array<f32>;
@group(0) @binding(1) var<storage, read_write> hist: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let channel = id.x;
  if (channel >= arrayLength(&normalized)) { return; }
  let oldest = channel * ROWS;
  for (var row = 1u; row < ROWS; row++) { hist[oldest + row - 1u] = hist[oldest + row]; }
  hist[oldest + ROWS - 1u] = normalized[channel];
}
