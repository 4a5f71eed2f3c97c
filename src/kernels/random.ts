/** SplitMix64's output function (Steele, Lea and Flood 2014): 64 random bits from a stream's state. */
function mixBits(state: u64): u64 {
  let x = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/** The initial state of the stream with index `stream` under `seed`. */
function getInitialState(seed: i32, stream: i32): u64 {
  return mixBits(((<u64>seed) << 32) | (<u64>(<u32>stream)));
}

/** Four 32-bit counters with random initial values. `advanceStreams` increments each by a distinct odd constant. */
export function createStreams(seed: i32, stream: i32): v128 {
  const state = getInitialState(seed, stream);
  return i64x2(state, mixBits(state));
}

export function advanceStreams(counters: v128): v128 {
  return i32x4.add(counters, i32x4(0x9e3779b9, 0x7f4a7c15, 0x85ebca6b, 0xc2b2ae35));
}

/**
 * Hashes each counter to a uniform float, by two rounds of xor-shift and multiply. The result is in [0, 1 − 2⁻²³], so
 * its product with any x > 0 rounds to less than x.
 */
export function drawUniforms(counters: v128): v128 {
  let bits = i32x4.mul(v128.xor(counters, i32x4.shr_u(counters, 16)), i32x4.splat(0x21f0aaad));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x735a2d97));
  return f32x4.sub(v128.or(i32x4.shr_u(bits, 9), f32x4.splat(1)), f32x4.splat(1));
}
