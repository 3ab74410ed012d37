// Statistics of each branch's Q values: the mean, the largest deviation from it, the variance, and
// the entropy in nats of a softmax over the actions' batch means.
// Layout:   q is f32 [batch, width]. Branch b is counts[b] columns from offsets[b], and its four
//           results go to out[stats_at + 4b] onwards.
// Launch:   one workgroup, with an invocation for each branch.
// Numerics: f32 sums in order. The variance divides by batch * counts[b].
struct Args { batch: u32, width: u32, stats_at: u32 }

@group(0) @binding(0) var<storage, read> q: array<f32>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read> offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> out: array<f32>;
@group(0) @binding(4) var<uniform> args: Args;

fn action_mean(column: u32) -> f32 {
  var sum = 0.0;
  for (var row = 0u; row < args.batch; row++) { sum += q[row * args.width + column]; }
  return sum / f32(args.batch);
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) b: u32) {
  let first = offsets[b];
  let end = first + counts[b];
  var mean = 0.0;
  var top = -3e38;
  for (var column = first; column < end; column++) {
    mean += action_mean(column) / f32(counts[b]);
    top = max(top, action_mean(column));
  }

  var deviation = 0.0;
  var squares = 0.0;
  var odds = 0.0;
  var weighted_gaps = 0.0;
  for (var column = first; column < end; column++) {
    for (var row = 0u; row < args.batch; row++) {
      let distance = q[row * args.width + column] - mean;
      deviation = max(deviation, abs(distance));
      squares += distance * distance;
    }
    let gap = top - action_mean(column);
    odds += exp(-gap);
    weighted_gaps += exp(-gap) * gap;
  }

  let at = args.stats_at + 4u * b;
  out[at] = mean;
  out[at + 1u] = deviation;
  out[at + 2u] = squares / f32(args.batch * counts[b]);
  out[at + 3u] = log(odds) + weighted_gaps / odds;
}
