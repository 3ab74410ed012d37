/**
 * A rank has the state in its top 4 bits, the error's exponent in the next 12, and then the error's
 * mantissa. The exponent is raised by 1, so that 0 stands for no error at all.
 */
export function rank(deltas: usize, states: usize, length: usize): void {
  const zero = i64x2.splat(0);
  const nextExponent = i64x2.splat(i64(1) << 52);
  for (let at: usize = 0; at < length; at += 2) {
    const error = f64x2.abs(v128.load(deltas + at * 8));
    const raised = i64x2.add(error, v128.and(nextExponent, f64x2.ne(error, zero)));
    const state = i64x2.extend_low_i32x4_u(i32x4.extend_low_i16x8_u(v128.load8x8_u(states + at)));
    v128.store(deltas + at * 8, v128.or(i64x2.shl(state, 60), i64x2.shr_u(raised, 4)));
  }
}
