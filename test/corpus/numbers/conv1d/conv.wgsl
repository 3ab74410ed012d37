// Causal depthwise convolution of x [tokens, channels] with taps [channels, 4].
// Launch: one invocation for each element.
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> taps: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

const PADDING = 3;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let channels = i32(arrayLength(&taps));
  var sum = 0.0;
  for (var tap = 0; tap < 4; tap++) {
    let at = i32(id.x) + (tap - PADDING) * channels;
    if (at >= 0 && at < i32(arrayLength(&x))) { sum += x[at] * taps[i32(id.x) % channels][tap]; }
  }
  y[id.x] = sum;
}
