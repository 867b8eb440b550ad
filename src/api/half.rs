//! Conversions of `_Float16`. Host code from older compilers imports them from the HIP runtime.
//!
//! They cannot fail and run once for each number, so they skip the boundary's guard and trace.

use super::calls;

const HALF_INFINITY: u16 = 0x7c00;
const HALF_QUIET_NAN: u16 = 0x7e00;
/// The exponent biases differ by 127 - 15.
const REBIAS: u32 = 112 << 23;
/// A denormal half counts units of 2^-24.
const DENORMAL_UNITS: f32 = 16_777_216.0;

#[unsafe(no_mangle)]
pub extern "C" fn __gnu_h2f_ieee(half: u16) -> f32 {
    calls::note("__gnu_h2f_ieee");
    let magnitude = half & 0x7fff;
    let bits = match magnitude {
        ..0x400 => (f32::from(magnitude) / DENORMAL_UNITS).to_bits(),
        0x400..HALF_INFINITY => (u32::from(magnitude) << 13) + REBIAS,
        _ => u32::from(magnitude) << 13 | f32::INFINITY.to_bits(),
    };
    f32::from_bits(bits | u32::from(half & 0x8000) << 16)
}

#[unsafe(no_mangle)]
pub extern "C" fn __gnu_f2h_ieee(value: f32) -> u16 {
    calls::note("__gnu_f2h_ieee");
    from_float(value)
}

pub fn from_float(value: f32) -> u16 {
    let bits = value.abs().to_bits();
    let magnitude = if value.is_nan() {
        HALF_QUIET_NAN | (bits >> 13) as u16 & 0x3ff
    } else if bits < REBIAS + (1 << 23) {
        (value.abs() * DENORMAL_UNITS).round_ties_even() as u16
    } else {
        let rounded = bits - REBIAS + 0xfff + (bits >> 13 & 1);
        (rounded >> 13).min(HALF_INFINITY.into()) as u16
    };
    magnitude | (value.to_bits() >> 16) as u16 & 0x8000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_convert() {
        for (half, value) in [(0x3c00, 1.0), (0xc100, -2.5), (0x7bff, 65504.0), (1, 2f32.powi(-24))] {
            assert_eq!(__gnu_h2f_ieee(half), value);
        }
        assert_eq!([65519.9, 65520.0, f32::NEG_INFINITY].map(|value| __gnu_f2h_ieee(value)), [0x7bff, 0x7c00, 0xfc00]);
        assert!(__gnu_h2f_ieee(__gnu_f2h_ieee(f32::NAN)).is_nan());
    }

    #[test]
    fn every_half_returns_and_every_tie_goes_to_even() {
        for half in 0..0x7bff {
            let (low, high) = (__gnu_h2f_ieee(half), __gnu_h2f_ieee(half + 1));
            let tie = low.midpoint(high);
            let rounded = [low, -low, tie.next_down(), tie, tie.next_up()].map(|value| __gnu_f2h_ieee(value));
            assert_eq!(rounded, [half, half | 0x8000, half, (half + 1) & !1, half + 1]);
        }
    }
}
