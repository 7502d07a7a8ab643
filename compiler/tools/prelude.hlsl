// The types and intrinsics of HLSL, for the packaged clangs that ship no hlsl.h.
// It all lives in namespace hlsl, which clang opens by itself, so a shader may define the same names.
#pragma clang system_header
// Left in force for the shader: clang 23 would report each float min and max, for the builtin that it aliases itself.
#pragma clang diagnostic ignored "-Wdeprecated-builtins"

namespace hlsl {

#define _BS_ROWS(T, R) \
  typedef vector<T, R> T##R; typedef matrix<T, R, 1> T##R##x1; typedef matrix<T, R, 2> T##R##x2; \
  typedef matrix<T, R, 3> T##R##x3; typedef matrix<T, R, 4> T##R##x4;
#define _BS_SHAPES(T) _BS_ROWS(T, 1) _BS_ROWS(T, 2) _BS_ROWS(T, 3) _BS_ROWS(T, 4)
#define _BS_TYPE(N, T) typedef T N; _BS_SHAPES(N)
_BS_SHAPES(bool) _BS_SHAPES(int) _BS_SHAPES(half) _BS_SHAPES(float) _BS_SHAPES(double)
_BS_TYPE(uint, unsigned int) _BS_TYPE(dword, uint) _BS_TYPE(int32_t, int) _BS_TYPE(uint32_t, uint)
_BS_TYPE(int64_t, long) _BS_TYPE(uint64_t, unsigned long) _BS_TYPE(float32_t, float) _BS_TYPE(float64_t, double)
// These promise only a least precision, so the wider type is a valid choice.
_BS_TYPE(min16float, half) _BS_TYPE(min10float, half)
_BS_TYPE(min16int, int) _BS_TYPE(min12int, int) _BS_TYPE(min16uint, uint)
#ifdef __HLSL_ENABLE_16_BIT
_BS_TYPE(int16_t, short) _BS_TYPE(uint16_t, unsigned short) _BS_TYPE(float16_t, half)
#endif

// Each calls M(type, width suffix, ...) once for every overload of a family.
#define _BS_WIDTHS(M, T, ...) \
  M(T, , __VA_ARGS__) M(T##2, 2, __VA_ARGS__) M(T##3, 3, __VA_ARGS__) M(T##4, 4, __VA_ARGS__)
#define _BS_REALS(M, ...) _BS_WIDTHS(M, half, __VA_ARGS__) _BS_WIDTHS(M, float, __VA_ARGS__)
#define _BS_INTS(M, ...) _BS_WIDTHS(M, int, __VA_ARGS__) _BS_WIDTHS(M, uint, __VA_ARGS__)
#define _BS_NUMBERS(M, ...) _BS_REALS(M, __VA_ARGS__) _BS_INTS(M, __VA_ARGS__)
#define _HLSL_BUILTIN_ALIAS(B) __attribute__((clang_builtin_alias(B)))

#if __has_include(<hlsl_alias_intrinsics_gen.inc>)
// Bindings can be explained whether or not the shader model has every intrinsic in use.
#define _HLSL_AVAILABILITY(...)
#define _HLSL_16BIT_AVAILABILITY(...)
#include <hlsl_alias_intrinsics_gen.inc>
#else
#define _BS_ALIAS(B) _HLSL_BUILTIN_ALIAS(__builtin_##B)
#define _BS_1(T, N, F, B) _BS_ALIAS(B) T F(T);
#define _BS_2(T, N, F, B) _BS_ALIAS(B) T F(T, T);
#define _BS_3(T, N, F, B) _BS_ALIAS(B) T F(T, T, T);
#define _BS_TO(T, N, R, F, B) _BS_ALIAS(B) R##N F(T);
#define _BS_FOLD(T, N, R, F, B) _BS_ALIAS(B) R F(T);
#define _BS_DOT(T, N, R) _BS_ALIAS(hlsl_dot) R dot(T, T);
#define _BS_LANE(T, N, F) _BS_ALIAS(hlsl_wave_read_lane_at) T F(T, uint);
#define _BS_C(F) _BS_REALS(_BS_1, F, elementwise_##F)
#define _BS_H(F) _BS_REALS(_BS_1, F, hlsl_elementwise_##F)
_BS_C(abs) _BS_C(acos) _BS_C(asin) _BS_C(atan) _BS_C(ceil) _BS_C(cos) _BS_C(cosh) _BS_C(exp) _BS_C(exp2) _BS_C(floor)
_BS_C(log) _BS_C(log10) _BS_C(log2) _BS_C(sin) _BS_C(sinh) _BS_C(sqrt) _BS_C(tan) _BS_C(tanh) _BS_C(trunc)
_BS_H(degrees) _BS_H(frac) _BS_H(radians) _BS_H(rcp) _BS_H(rsqrt) _BS_H(saturate)
_BS_H(ddx_coarse) _BS_H(ddx_fine) _BS_H(ddy_coarse) _BS_H(ddy_fine)
_BS_REALS(_BS_1, round, elementwise_roundeven) _BS_REALS(_BS_1, normalize, hlsl_normalize)
_BS_REALS(_BS_2, pow, elementwise_pow) _BS_REALS(_BS_2, atan2, elementwise_atan2)
_BS_REALS(_BS_2, step, hlsl_step) _BS_REALS(_BS_3, lerp, hlsl_lerp)
_BS_NUMBERS(_BS_2, min, elementwise_min) _BS_NUMBERS(_BS_2, max, elementwise_max)
_BS_WIDTHS(_BS_2, double, min, elementwise_min) _BS_WIDTHS(_BS_2, double, max, elementwise_max)
_BS_NUMBERS(_BS_3, clamp, hlsl_elementwise_clamp) _BS_NUMBERS(_BS_3, mad, hlsl_mad)
_BS_WIDTHS(_BS_1, int, abs, elementwise_abs) _BS_WIDTHS(_BS_1, uint, reversebits, elementwise_bitreverse)
_BS_WIDTHS(_BS_2, bool, and, hlsl_and) _BS_WIDTHS(_BS_2, bool, or, hlsl_or)
_BS_REALS(_BS_TO, bool, isnan, hlsl_elementwise_isnan) _BS_REALS(_BS_TO, bool, isinf, hlsl_elementwise_isinf)
_BS_NUMBERS(_BS_TO, int, sign, hlsl_elementwise_sign) _BS_INTS(_BS_TO, uint, firstbitlow, hlsl_elementwise_firstbitlow)
_BS_WIDTHS(_BS_TO, uint, float, f16tof32, hlsl_elementwise_f16tof32)
_BS_NUMBERS(_BS_FOLD, bool, any, hlsl_any) _BS_WIDTHS(_BS_FOLD, bool, bool, any, hlsl_any)
_BS_NUMBERS(_BS_FOLD, bool, all, hlsl_all) _BS_WIDTHS(_BS_FOLD, bool, bool, all, hlsl_all)
_BS_REALS(_BS_FOLD, void, clip, hlsl_elementwise_clip)
_BS_WIDTHS(_BS_DOT, half, half) _BS_WIDTHS(_BS_DOT, float, float)
_BS_WIDTHS(_BS_DOT, int, int) _BS_WIDTHS(_BS_DOT, uint, uint)
_BS_2(half3, , cross, hlsl_crossf16) _BS_2(float3, , cross, hlsl_crossf32)
_BS_1(uint, , NonUniformResourceIndex, hlsl_resource_nonuniformindex)
_BS_ALIAS(hlsl_group_memory_barrier_with_group_sync) void GroupMemoryBarrierWithGroupSync();
_BS_ALIAS(hlsl_wave_is_first_lane) bool WaveIsFirstLane();
_BS_ALIAS(hlsl_wave_get_lane_index) uint WaveGetLaneIndex();
_BS_ALIAS(hlsl_wave_get_lane_count) uint WaveGetLaneCount();
_BS_1(bool, , WaveActiveAllTrue, hlsl_wave_active_all_true) _BS_1(bool, , WaveActiveAnyTrue, hlsl_wave_active_any_true)
_BS_FOLD(bool, , uint, WaveActiveCountBits, hlsl_wave_active_count_bits)
_BS_FOLD(bool, , uint4, WaveActiveBallot, hlsl_wave_active_ballot)
_BS_NUMBERS(_BS_1, WaveActiveSum, hlsl_wave_active_sum) _BS_NUMBERS(_BS_LANE, WaveReadLaneAt)
_BS_NUMBERS(_BS_1, WaveActiveMin, hlsl_wave_active_min) _BS_NUMBERS(_BS_1, WaveActiveMax, hlsl_wave_active_max)
#endif

namespace __bs {
template <bool, class T> struct when {};
template <class T> struct when<true, T> { using type = T; };
template <bool C, class T> using only = typename when<C, T>::type;
// The primary template has no members, so a shader's structs never match the overloads below.
template <class T, bool = __is_arithmetic(T)> struct shape {};
template <class T> struct shape<T, true> { using element = T; static const int width = 1; };
template <class T, int N> struct shape<vector<T, N>, false> { using element = T; static const int width = N; };
template <class T, int N> struct sized { using type = vector<T, N>; };
template <class T> struct sized<T, 1> { using type = T; };
template <class T> using element = typename shape<T>::element;
template <class E, class T> using like = typename sized<E, shape<T>::width>::type;
// Scalars spread to the vector's width, and of two vectors the longer is cut short.
template <class A, class B, int M = shape<A>::width, int N = shape<B>::width>
using common = typename sized<__decltype(element<A>() + element<B>()), (M == 1 || (N > 1 && N < M)) ? N : M>::type;
template <class T> struct floating { using type = float; };
template <> struct floating<half> { using type = half; };
template <class T> using real = like<typename floating<element<T> >::type, T>;
template <class T> using same = T;
} // namespace __bs

// Templates wherever that is possible: an unused one costs no compile time, and a shader's own overload wins.
#define _BS_T template <class T>
#define _BS_AB(KIND) template <class A, class B, class T = __bs::KIND<__bs::common<A, B> > >
#define _BS_ABC(KIND) template <class A, class B, class C, class T = __bs::KIND<__bs::common<__bs::common<A, B>, C> > >
#define _BS_REAL template <class A, class T = __bs::real<A> >

// Clang finds max(v, 0), pow(v, 2.2) and sqrt(2) ambiguous, so these bring the arguments to one type first.
#define _BS_MIX1(F) _BS_REAL __bs::only<!__is_same(A, T), T> F(A a) { return F((T)a); }
#define _BS_MIX2(KIND, R, F) \
  _BS_AB(KIND) __bs::only<!__is_same(A, T) || !__is_same(B, T), R> F(A a, B b) { return F((T)a, (T)b); }
#define _BS_MIX3(KIND, F) _BS_ABC(KIND) __bs::only<!__is_same(A, T) || !__is_same(B, T) || !__is_same(C, T), T> \
  F(A a, B b, C c) { return F((T)a, (T)b, (T)c); }
_BS_MIX1(acos) _BS_MIX1(asin) _BS_MIX1(atan) _BS_MIX1(ceil) _BS_MIX1(cos) _BS_MIX1(cosh) _BS_MIX1(degrees)
_BS_MIX1(exp) _BS_MIX1(exp2) _BS_MIX1(floor) _BS_MIX1(frac) _BS_MIX1(log) _BS_MIX1(log10) _BS_MIX1(log2)
_BS_MIX1(normalize) _BS_MIX1(radians) _BS_MIX1(rcp) _BS_MIX1(round) _BS_MIX1(rsqrt) _BS_MIX1(saturate)
_BS_MIX1(sin) _BS_MIX1(sinh) _BS_MIX1(sqrt) _BS_MIX1(tan) _BS_MIX1(tanh) _BS_MIX1(trunc)
_BS_MIX2(same, T, min) _BS_MIX2(same, T, max) _BS_MIX2(same, __bs::element<T>, dot)
_BS_MIX2(real, T, pow) _BS_MIX2(real, T, step) _BS_MIX2(real, T, atan2)
_BS_MIX3(same, clamp) _BS_MIX3(same, mad) _BS_MIX3(real, lerp)
_BS_AB(real) __bs::only<!__is_same(A, B), __bs::like<__bs::element<T>, float3> > cross(A a, B b) {
  return cross((vector<__bs::element<T>, 3>)a, (vector<__bs::element<T>, 3>)b);
}

_BS_T __bs::only<__is_unsigned(__bs::element<T>), T> abs(T x) { return x; }
_BS_REAL __bs::element<T> length(A v) { return sqrt(dot((T)v, (T)v)); }
_BS_AB(real) __bs::element<T> distance(A a, B b) { return length((T)a - (T)b); }
_BS_AB(real) T reflect(A i, B n) { return (T)i - 2 * dot((T)i, (T)n) * (T)n; }
_BS_AB(real) T refract(A i, B n, float eta) {
  float d = dot((T)i, (T)n), k = 1 - eta * eta * (1 - d * d);
  return k < 0 ? (T)0 : (T)(eta * (T)i - (eta * d + sqrt(k)) * (T)n);
}
_BS_ABC(real) T faceforward(A n, B i, C ng) { return dot((T)i, (T)ng) < 0 ? (T)n : -(T)n; }
_BS_ABC(real) T smoothstep(A low, B high, C x) {
  T t = saturate(((T)x - (T)low) / ((T)high - (T)low));
  return t * t * (3 - 2 * t);
}
_BS_AB(real) T fmod(A a, B b) { return (T)a - (T)b * trunc((T)a / (T)b); }
_BS_AB(real) T ldexp(A x, B e) { return (T)x * exp2((T)e); }
_BS_REAL T modf(A x, out __bs::real<A> whole) { whole = trunc((T)x); return (T)x - whole; }
_BS_REAL void sincos(A x, out __bs::real<A> s, out __bs::real<A> c) { s = sin((T)x); c = cos((T)x); }
_BS_REAL T ddx(A x) { return ddx_coarse((T)x); }
_BS_REAL T ddy(A x) { return ddy_coarse((T)x); }
_BS_REAL T fwidth(A x) { return abs(ddx(x)) + abs(ddy(x)); }
template <class C, class A, class B, class T = __bs::common<__bs::common<A, B>, __bs::like<bool, C> > >
T select(C test, A a, B b) { return __builtin_hlsl_select((__bs::like<bool, T>)test, (T)a, (T)b); }
_BS_T __bs::only<__is_class(T), T> select(bool test, T a, T b) { if (test) return a; return b; }

#define _BS_BITS(E) _BS_T __bs::only<sizeof(__bs::element<T>) == 4, __bs::like<E, T> > as##E(T x) { \
  return __builtin_bit_cast(__bs::like<E, T>, x); }
_BS_BITS(float) _BS_BITS(int) _BS_BITS(uint)
inline void asuint(double x, out uint low, out uint high) { __builtin_hlsl_elementwise_splitdouble(x, low, high); }
// Shaders are compiled with fast math, under which a comparison with infinity would fold away.
_BS_T __bs::like<bool, T> isfinite(T x) { return (asuint((__bs::like<float, T>)x) & 0x7f800000u) != 0x7f800000u; }
_BS_T __bs::like<uint, T> countbits(T x) { return (__bs::like<uint, T>)__builtin_elementwise_popcount(x); }
_BS_T __bs::like<uint, T> firstbithigh(T x) {
  __bs::like<uint, T> found = __builtin_hlsl_elementwise_firstbithigh(x);
#ifdef __spirv__
  return found;
#else
  // DXIL counts from the top bit, and HLSL from the bottom.
  return select(found == ~0u, found, (uint)(sizeof(__bs::element<T>) * 8 - 1) - found);
#endif
}
inline bool CheckAccessFullyMapped(uint status) { return status != 0; }

// Loops, since clang 22 has no matrix builtins. Operands of unequal size are cut to fit, as DXC does.
#define _BS_FOR(i, n) [unroll] for (int i = 0; i < (n); ++i)
#define _BS_PRODUCT class A, class B, class T = __decltype(A() * B())
template <int K, int R, int C, _BS_PRODUCT> vector<T, C> mul(vector<A, K> v, matrix<B, R, C> m) {
  vector<T, C> r = 0;
  _BS_FOR(c, C) _BS_FOR(k, K < R ? K : R) r[c] += v[k] * m[k][c];
  return r;
}
template <int R, int C, int K, _BS_PRODUCT> vector<T, R> mul(matrix<A, R, C> m, vector<B, K> v) {
  vector<T, R> r = 0;
  _BS_FOR(i, R) _BS_FOR(k, K < C ? K : C) r[i] += m[i][k] * v[k];
  return r;
}
template <int R, int K, int L, int C, _BS_PRODUCT> matrix<T, R, C> mul(matrix<A, R, K> a, matrix<B, L, C> b) {
  matrix<T, R, C> r = (matrix<T, R, C>)0;
  _BS_FOR(i, R) _BS_FOR(c, C) _BS_FOR(k, K < L ? K : L) r[i][c] = r[i][c] + a[i][k] * b[k][c];
  return r;
}
template <int M, int N, _BS_PRODUCT> T mul(vector<A, M> a, vector<B, N> b) { return dot(a, b); }
template <class A, class B, class = __bs::only<__is_arithmetic(A) || __is_arithmetic(B), A> >
__decltype(A() * B()) mul(A a, B b) { return a * b; }
template <class T, int R, int C> matrix<T, C, R> transpose(matrix<T, R, C> m) {
  matrix<T, C, R> r = (matrix<T, C, R>)0;
  _BS_FOR(i, R) _BS_FOR(c, C) r[c][i] = m[i][c];
  return r;
}
_BS_T T determinant(matrix<T, 2, 2> m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
_BS_T T determinant(matrix<T, 3, 3> m) {
  T sum = 0;
  _BS_FOR(c, 3) sum += m[0][c] * (m[1][(c + 1) % 3] * m[2][(c + 2) % 3] - m[1][(c + 2) % 3] * m[2][(c + 1) % 3]);
  return sum;
}
_BS_T T determinant(matrix<T, 4, 4> m) {
  T sum = 0;
  _BS_FOR(c, 4) {
    matrix<T, 3, 3> minor = (matrix<T, 3, 3>)0;
    _BS_FOR(i, 3) _BS_FOR(k, 3) minor[i][k] = m[i + 1][k < c ? k : k + 1];
    sum += (c % 2 ? -m[0][c] : m[0][c]) * determinant(minor);
  }
  return sum;
}
// Without these, clang would cut the matrix down to its first element and call the scalar overload.
template <class T, int R, int C> matrix<T, R, C> abs(matrix<T, R, C> m) {
  _BS_FOR(i, R) _BS_FOR(c, C) m[i][c] = abs(m[i][c]);
  return m;
}
template <class T, int R, int C, class S> matrix<T, R, C> lerp(matrix<T, R, C> a, matrix<T, R, C> b, S t) {
  return a + (b - a) * t;
}

_BS_T T WaveReadLaneFirst(T x) { return WaveReadLaneAt(x, WaveActiveMin(WaveGetLaneIndex())); }

// HLSL cannot spell a reference, and inout would work on a copy, so the reference types come from expressions.
namespace __bs {
extern groupshared int shared_int;
extern groupshared uint shared_uint;
_BS_T RWStructuredBuffer<T> buffer();
} // namespace __bs
#define _BS_PLACES(M, ...) \
  M(int, __decltype((__bs::shared_int)), __MEMORY_SCOPE_WRKGRP, __VA_ARGS__) \
  M(uint, __decltype((__bs::shared_uint)), __MEMORY_SCOPE_WRKGRP, __VA_ARGS__) \
  M(int, __decltype(__bs::buffer<int>()[0]), __MEMORY_SCOPE_DEVICE, __VA_ARGS__) \
  M(uint, __decltype(__bs::buffer<uint>()[0]), __MEMORY_SCOPE_DEVICE, __VA_ARGS__)
#define _BS_ATOMIC(T, PLACE, SCOPE, F, OP) \
  template <class = void> void F(PLACE at, T x, out T old) { \
    old = __scoped_atomic_##OP(__builtin_addressof(at), x, __ATOMIC_RELAXED, SCOPE); } \
  template <class = void> void F(PLACE at, T x) { T old; F(at, x, old); }
_BS_PLACES(_BS_ATOMIC, InterlockedAnd, fetch_and) _BS_PLACES(_BS_ATOMIC, InterlockedXor, fetch_xor)
_BS_PLACES(_BS_ATOMIC, InterlockedMin, fetch_min) _BS_PLACES(_BS_ATOMIC, InterlockedMax, fetch_max)
_BS_PLACES(_BS_ATOMIC, InterlockedExchange, exchange_n)
#if !__has_builtin(__builtin_hlsl_interlocked_add)
_BS_PLACES(_BS_ATOMIC, InterlockedAdd, fetch_add) _BS_PLACES(_BS_ATOMIC, InterlockedOr, fetch_or)
#endif

} // namespace hlsl

// Clang has no such keyword yet, and clipping a negative number is the same thing.
#define discard ::hlsl::clip(-1.0f)
