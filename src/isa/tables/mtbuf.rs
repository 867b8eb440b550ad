//! Typed buffer accesses.

use super::row::*;
use crate::isa::Part::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    family([ __,  __,  __,  __,   0,   0,   0,   0,   0], "tbuffer_load_format_x", read_format(1, Whole)),
    family([ __,  __,  __,  __,   1,   1,   1,   1,   1], "tbuffer_load_format_xy", read_format(2, Whole)),
    family([ __,  __,  __,  __,   2,   2,   2,   2,   2], "tbuffer_load_format_xyz", read_format(3, Whole)),
    family([ __,  __,  __,  __,   3,   3,   3,   3,   3], "tbuffer_load_format_xyzw", read_format(4, Whole)),
    family([ __,  __,  __,  __,   4,   4,   4,   4,   4], "tbuffer_store_format_x", write_format(1, Whole)),
    family([ __,  __,  __,  __,   5,   5,   5,   5,   5], "tbuffer_store_format_xy", write_format(2, Whole)),
    family([ __,  __,  __,  __,   6,   6,   6,   6,   6], "tbuffer_store_format_xyz", write_format(3, Whole)),
    family([ __,  __,  __,  __,   7,   7,   7,   7,   7], "tbuffer_store_format_xyzw", write_format(4, Whole)),
    family([ __,  __,  __,  __,   8,   8,   8,   8,   8], "tbuffer_load_d16_format_x", read_format(1, Low))
        .was("tbuffer_load_format_d16_x"),
    family([ __,  __,  __,  __,   9,   9,   9,   9,   9], "tbuffer_load_d16_format_xy", read_format(2, Low))
        .was("tbuffer_load_format_d16_xy"),
    family([ __,  __,  __,  __,  10,  10,  10,  10,  10], "tbuffer_load_d16_format_xyz", read_format(3, Low))
        .was("tbuffer_load_format_d16_xyz"),
    family([ __,  __,  __,  __,  11,  11,  11,  11,  11], "tbuffer_load_d16_format_xyzw", read_format(4, Low))
        .was("tbuffer_load_format_d16_xyzw"),
    family([ __,  __,  __,  __,  12,  12,  12,  12,  12], "tbuffer_store_d16_format_x", write_format(1, Low))
        .was("tbuffer_store_format_d16_x"),
    family([ __,  __,  __,  __,  13,  13,  13,  13,  13], "tbuffer_store_d16_format_xy", write_format(2, Low))
        .was("tbuffer_store_format_d16_xy"),
    family([ __,  __,  __,  __,  14,  14,  14,  14,  14], "tbuffer_store_d16_format_xyz", write_format(3, Low))
        .was("tbuffer_store_format_d16_xyz"),
    family([ __,  __,  __,  __,  15,  15,  15,  15,  15], "tbuffer_store_d16_format_xyzw", write_format(4, Low))
        .was("tbuffer_store_format_d16_xyzw"),
];
