// Integer arithmetic of every width, on the vector unit and on the scalar unit.
#include "../check.h"

template <class T> BOTH T least(T a, T b) { return a < b ? a : b; }
template <class T> BOTH T most(T a, T b) { return a < b ? b : a; }

template <class U, class Out> BOTH void arithmetic(U a, U b, U c, Out& out) {
    using S = std::make_signed_t<U>;
    using Wide = std::conditional_t<sizeof(U) < 4, u32, U>;
    PUT(U(a + b));
    PUT(U(a - b));
    PUT(U(77 - a));
    PUT(U(Wide(a) * b));
    PUT(U(Wide(a) * c + b));
    PUT(U(b + c + 0x1234567));
    PUT(U(S(a) < 0 ? -a : a));
    PUT(least(a, b));
    PUT(most(a, b));
    PUT(least(S(a), S(b)));
    PUT(most(S(a), S(b)));
    PUT(least(least(S(a), S(c)), S(b ^ 1)));
    PUT(most(most(a, c), U(b ^ 1)));
    PUT(least(most(S(c), S(-5)), S(100)));
    // Not of a and b: where a - b is wanted too, clang 19 gives that for their 16-bit distance.
    PUT(U(c < b ? b - c : c - b));
    PUT(U(U(a + c) < a ? ~U(0) : a + c));
    PUT(U(a < c ? 0 : a - c));
    PUT(i64(S(a + c)));
    PUT(u64(U(a - c)));
}

template <class U, class Out> BOTH void comparisons(U a, U b, U c, Out& out) {
    using S = std::make_signed_t<U>;
    PUT(a == b);
    PUT(a != c);
    PUT(a < b);
    PUT(a <= c);
    PUT(b > c);
    PUT(S(a) < S(b));
    PUT(S(a) >= S(c));
    PUT(S(b) > -3);
    PUT((a < c) != (S(b) < S(c)));
    PUT(U(c + (a > b)));
    PUT(U(c - (S(a) <= S(b))));
}

template <class U, class Out> BOTH void logic(U a, U b, U c, Out& out) {
    using S = std::make_signed_t<U>;
    using Wide = std::conditional_t<sizeof(U) < 4, u32, U>;
    constexpr u32 width = 8 * sizeof(U);
    u32 n = b % width;
    PUT(U(a & ~b));
    PUT(U(a | ~c));
    PUT(U(~(a ^ b)));
    PUT(U(a ^ c ^ (b + 1)));
    PUT(U((a & b) | (~a & c)));
    PUT(U((b & c) | a));
    PUT(U(Wide(a) << n));
    PUT(U(a >> n));
    PUT(S(S(a) >> n));
    PUT(U((Wide(c) << n) | (c >> (-n % width))));
    PUT(U((Wide(a) << 3) + c));
    PUT(U((Wide(a) + c) << 5));
    PUT(U((Wide(b) << 7) | c));
    PUT(U(c >> (width - 3)));
    PUT(S(S(c) >> (width / 2 + 1)));
    PUT(U((a >> n) & ((Wide(1) << (c % width)) - 1)));
    PUT(U(((Wide(1) << (c % width)) - 1) << n));
    PUT(S(S(Wide(a) << 2) >> (width - 5)));
}

template <class U, class Out> BOTH void division(U a, U b, U c, Out& out) {
    using S = std::make_signed_t<U>;
    bool overflows = S(b) == -1 && a == U(U(1) << (8 * sizeof(U) - 1));
    PUT_IF(b != 0, U(a / b));
    PUT_IF(b != 0, U(a % b));
    PUT_IF(b != 0 && !overflows, S(S(a) / S(b)));
    PUT_IF(b != 0 && !overflows, S(S(a) % S(b)));
    PUT(U(c / 7));
    PUT(S(S(c) / -10));
    PUT(S(S(c) % 8));
}

template <class Out> BOTH void bit_counts(u64 a, u64 b, Out& out) {
    u32 low = b;
    PUT(__builtin_popcount(low) + u32(a));
    PUT(__builtin_popcountll(a));
    PUT(low ? __builtin_clz(low) : 32);
    PUT(low ? __builtin_clz(low) : -1);
    PUT(low ? __builtin_ctz(low) : -1);
    PUT(a ? __builtin_clzll(a) : 64);
    PUT(a ? __builtin_ctzll(a) : 64);
    PUT(__builtin_ffsll(b));
    PUT(__builtin_clrsb(low));
    PUT(__builtin_bitreverse32(low));
    PUT(__builtin_bitreverse64(a));
    PUT(__builtin_bswap16(low));
    PUT(3u * __builtin_bswap16(a));
    PUT(__builtin_bitreverse16(a));
    PUT(__builtin_rotateleft16(a, 3));
    PUT(__builtin_bitreverse8(a));
    PUT(__builtin_bswap32(low));
    PUT(__builtin_bswap64(a));
}

template <class Out> BOTH void wide_products(u64 a, u64 b, u64 c, Out& out) {
    u32 x = a, y = b;
    PUT(u32(u64(x) * y >> 32));
    PUT(i32(i64(i32(x)) * i32(y) >> 32));
    PUT(u64(x) * u32(c) + b);
    PUT(u64(i64(i32(x)) * i32(c)) + b);
    PUT(u64((unsigned __int128)a * b >> 64));
    PUT(i64((__int128)i64(a) * i64(c) >> 64));
    PUT((x & 0xffffff) * (y & 0xffffff) + u32(c));
    PUT(u64(x >> 8) * (y >> 8));
    PUT(i64(i32(x << 8) >> 8) * (i32(y << 8) >> 8));
    PUT(u32(i32(x) >> 8) * u32(i32(y) >> 8) + u32(c));
}

template <class Out> BOTH void carries(u64 a, u64 b, u64 c, Out& out) {
    using u128 = unsigned __int128;
    u128 x = u128(a) << 64 | b, y = u128(c) << 64 | a;
    u32 word;
    i32 signed_word;
    i64 signed_pair;
    PUT(u64((x + y) >> 64));
    PUT(u64((x - y) >> 64));
    PUT(x < y);
    PUT(u64(x << (c & 127) >> 64));
    PUT(u32(__builtin_add_overflow(u32(a), u32(b), &word)) + word);
    PUT(u32(__builtin_sub_overflow(u32(a), u32(c), &word)) ^ word);
    PUT(__builtin_add_overflow(i32(a), i32(b), &signed_word) ? (i32(a) < 0 ? INT32_MIN : INT32_MAX) : signed_word);
    PUT(__builtin_sub_overflow(i64(a), i64(b), &signed_pair));
    // A carry that goes into an unrelated sum must not be taken for half of a 64-bit addition.
    PUT(u32(c) + u32(b >> 32) + (u32(a) + u32(c) < u32(a)));
}

#define AT_WIDTH(body, T) SAME_ON_HOST(body##_##T, T) { body(a, b, c, out); }
#define AT_WIDTH_COMPARED(T) \
    SAME_ON_HOST(arithmetic_##T, T) { arithmetic(a, b, c, out), comparisons(a, b, c, out); }

AT_WIDTH_COMPARED(u32)
AT_WIDTH_COMPARED(u64)
AT_WIDTH_COMPARED(u16)
AT_WIDTH(logic, u32)
AT_WIDTH(logic, u64)
AT_WIDTH(division, u32)
AT_WIDTH(division, u64)
SAME_ON_HOST(logic_and_division_u16, u16) { logic(a, b, c, out), division(a, b, c, out); }
SAME_ON_HOST(arithmetic_and_division_u8, u8) { arithmetic(a, b, c, out), division(a, b, c, out); }
SAME_ON_HOST(counting_bits, u64) { bit_counts(a, b, out); }
SAME_ON_HOST(products_and_carries, u64) { wide_products(a, b, c, out), carries(a, b, c, out); }

BOTH u32 byte_of(u32 x, u32 n) { return x >> (8 * n) & 0xff; }

SAME_ON_HOST(bytes_of_a_word, u32) {
    PUT(byte_of(a, 1) + byte_of(b, 3));
    PUT(i8(a >> 16) * i16(b >> 16));
    PUT(byte_of(a, 2) < (c & 0xffff));
    PUT(byte_of(a, 3) | byte_of(b, 0) << 8 | byte_of(a, 1) << 16 | byte_of(b, 2) << 24);
    PUT((a & 0xff00ff00) | (c & 0x00ff00ff));
    PUT(a >> 16 | b << 16);
    PUT(u32((u64(a) << 32 | b) >> (c & 31)));
    PUT(u32((u64(a) << 32 | b) >> (8 * (c & 3))));
    PUT(u8(a >> 16));
    PUT(u16(b >> 16));
    PUT(float(byte_of(a, 0)) + float(byte_of(b, 1)) - float(byte_of(c, 2)) * float(byte_of(a, 3)));
    // Below 2^24 the compiler divides in floating point.
    PUT_IF(b >> 10 != 0, (a >> 10) / (b >> 10));
    PUT_IF(i32(b) >> 12 != 0, (i32(a) >> 12) % (i32(b) >> 12));
}

// Operands that depend only on the block keep the whole computation on the scalar unit.
template <class Op, class T> __global__ void evaluate_uniform(const T* __restrict__ in, u64* __restrict__ out) {
    u32 i = blockIdx.x;
    DeviceResults results{out + i * max_results};
    Op::run(in[3 * i], in[3 * i + 1], in[3 * i + 2], results);
}

template <class Op, class T> SLOW void compare_uniform() {
    constexpr u32 count = Operands<T>::count;
    Buffer<T> in(3 * count, [](u32 i) { return Operands<T>::get(i / 3, i % 3); });
    Buffer<u64> out(count * max_results);
    evaluate_uniform<Op, T><<<count, 1>>>(in.dev, out.dev);
    out.download();
    for (u32 i = 0; i < count; i++) {
        T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
        HostResults results{&out[i * max_results], false, a, b, c};
        Op::run(a, b, c, results);
    }
}

#define ON_SCALAR_UNIT(name, T) CASE(scalar_##name) { compare_uniform<name##_op, T>(); }

ON_SCALAR_UNIT(arithmetic_u32, u32)
ON_SCALAR_UNIT(arithmetic_u64, u64)
ON_SCALAR_UNIT(logic_u32, u32)
ON_SCALAR_UNIT(logic_u64, u64)
ON_SCALAR_UNIT(division_u64, u64)
ON_SCALAR_UNIT(counting_bits, u64)
ON_SCALAR_UNIT(products_and_carries, u64)
ON_SCALAR_UNIT(bytes_of_a_word, u32)
