// As much of WGSL as one compute kernel can use. It computes nothing of meaning.
enable f16;
enable subgroups;
requires packed_4x8_integer_dot_product, pointer_composite_access, unrestricted_pointer_parameters;
diagnostic(off, subgroup_uniformity);

alias Half = f16;
alias Rows = array<vec3<Half>, 2>;
struct Ids { @builtin(local_invocation_index) local: u32, @builtin(workgroup_id) group: vec3u }
struct Node { @align(16) weight: Half, basis: mat3x3f, rows: Rows, hits: atomic<i32> }
struct Table { count: u32, nodes: array<Node> }
struct Pair { low: f32, high: vec2f }

@id(7) override SIZE: u32 = 4;
override GAIN = 1.5;
override ON = true;
const TAPS = array(vec2(1, 2), vec2(3, 4));
const ORIGIN = Pair(0, vec2(0.5));

@group(0) @binding(0) var<storage, read_write> table: Table;
@group(1) @binding(3) var<uniform> knobs: array<vec4f, 2>;
var<workgroup> pairs: array<Pair, SIZE * 2>;
var<workgroup> ready: bool;
var<private> seed = vec2u(1, 2);
var<private> spin: mat2x2<f16>;

@must_use
fn next(state: ptr<private, vec2u>) -> u32 {
  state.x ^= state.y << 3u;
  (*state)[1] >>= 1u;
  return state.x;
}

fn weigh(node: ptr<storage, Node, read_write>, row: i32) -> vec3h { return node.rows[row] * node.weight; }
fn size_of(nodes: ptr<storage, array<Node>, read_write>) -> u32 { return arrayLength(nodes); }
fn widen(pair: ptr<function, Pair>) { pair.high *= pair.low; bump(&pair.low); }
fn bump(value: ptr<function, f32>) { *value += 1; }
fn made(v: f32) -> Pair { return Pair(v, vec2(v, 1)); }

fn arithmetic(a: f32, v: vec3f, m: mat3x3f, n: i32) -> f32 {
  let w = m * v + v * m + (m * m)[n] + (2 * m)[0] + (m - transpose(m))[1] + cross(v, v.zyx) % 2;
  let bent = refract(normalize(w), reflect(v, w), 0.5) + faceForward(v, w, v) + mix(v, w, 0.5);
  let waves = sin(a) + cos(a) + tan(a) + asin(a) + acos(a) + atan(a) + atan2(a, 2) + sinh(a) + cosh(a) + tanh(a) + asinh(a) + acosh(a) + atanh(a);
  let powers = exp(a) + exp2(a) + log(a) + log2(a) + pow(2, a) + sqrt(a) + inverseSqrt(a) + ldexp(a, n) + ldexp(1.0, n) + ldexp(a, 2) + fma(a, 2, 1);
  let steps = floor(a) + ceil(a) + round(a) + trunc(a) + fract(a) + sign(a) + abs(-a) + step(0, a) + saturate(a) + smoothstep(0, 1, a) + clamp(a, 0, 1);
  let parts = frexp(v).fract.x * f32(frexp(a).exp) + modf(v).whole[n] + degrees(a) + radians(a) + quantizeToF16(a);
  if (a < waves * powers + steps && parts - a * 2 >= 1) { return determinant(m) + distance(v, w) + length(bent) + dot(v, vec3(1, 2, 3)); }
  return 1 / a - -a;
}

fn bits(u: u32, a: f32) -> u32 {
  let packed = pack4x8snorm(vec4(a)) + pack4x8unorm(vec4(a)) + pack2x16snorm(vec2(a)) + pack2x16unorm(vec2(a)) + pack2x16float(vec2(a, 1));
  let opened = unpack4x8snorm(u).xy + unpack4x8unorm(u).zw + unpack2x16snorm(u) + unpack2x16unorm(u) + unpack2x16float(u) * 2;
  let bytes = pack4xI8(unpack4xI8(u) + 1) + pack4xU8(unpack4xU8(u) * 2) + pack4xI8Clamp(vec4i(i32(u))) + pack4xU8Clamp(vec4(u));
  let counted = countOneBits(u) + countLeadingZeros(u) + countTrailingZeros(u) + firstLeadingBit(u) + firstTrailingBit(u) + reverseBits(u);
  let dots = dot4U8Packed(u, u) + u32(dot4I8Packed(u, u) + 1) + insertBits(u, extractBits(u, 1, 2), 3, 4);
  return packed + bytes + counted + dots + bitcast<u32>(vec2h(opened)) + u32(bitcast<vec2<f16>>(u).x * 2) + (~u & (1u << u));
}

fn across(a: f32, u: u32) -> f32 {
  let sums = subgroupAdd(a) + subgroupMul(a) + subgroupInclusiveAdd(a) + subgroupExclusiveMul(a) + subgroupMax(a) + subgroupMin(a) + subgroupAdd(1.0);
  let moved = subgroupBroadcast(a, 1) + subgroupBroadcastFirst(a) + subgroupShuffle(a, u) + subgroupShuffleXor(a, 1) + subgroupShuffleUp(a, 1) + subgroupShuffleDown(a, 1) + quadSwapX(a) + quadBroadcast(a, 2);
  let voted = subgroupBallot(a > 0).x + subgroupAnd(u) + subgroupOr(u) + subgroupXor(u) + u32(subgroupAll(a > 0) | subgroupAny(a > 1) | subgroupElect());
  return sums * moved + f32(voted);
}

@compute @workgroup_size(SIZE, 2)
fn main(ids: Ids, @builtin(subgroup_invocation_id) lane: u32) {
  let node = &table.nodes[ids.group.x % size_of(&table.nodes)];
  var own = made(knobs[ids.local % 2][lane % 4] * GAIN);
  widen(&own);
  pairs[ids.local] = own;
  if (ids.local == 0) { ready = ON; }
  if (workgroupUniformLoad(&ready)) { workgroupBarrier(); }
  let other = pairs[(ids.local + 1) % (SIZE * 2)];
  var sum = arithmetic(other.low, vec3(ORIGIN.high, made(own.low).high[lane % 2]), node.basis, TAPS[lane % 2].x % 3);
  sum *= across(sum, bits(next(&seed), sum)) + select(vec2f(), 1 / other.high, other.high > vec2f()).y;
  spin *= mat2x2h(vec2h(Half(sum)), vec2(1h, 2));
  let halves = weigh(node, i32(lane % 2)) / 2 + vec3<f16>(array(sum, 2)[lane % 2] * vec3(1.0));
  for (var i = 0; i < 2; atomicAdd(&node.hits, i)) { i++; }
  for (; ; ) { break; }
  @diagnostic(off, derivative_uniformity) if (any(halves > vec3(spin[0].x))) { atomicMax(&node.hits, 1); }
  else if (atomicCompareExchangeWeak(&node.hits, 0, 1).exchanged) { table.count = atomicSubTotal(); }
  else { node.rows[1].z /= halves.x; }
}

fn atomicSubTotal() -> u32 { return u32(atomicSub(&table.nodes[0].hits, 1)); }

@compute @workgroup_size(1)
fn unused() { table.count = 0; }
