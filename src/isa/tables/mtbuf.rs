//! Typed buffer accesses.

use super::row::*;
use crate::isa::Part::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    family([  0,   0,   0,   0], "tbuffer_load_format_x", read_format(1, Whole)),
    family([  1,   1,   1,   1], "tbuffer_load_format_xy", read_format(2, Whole)),
    family([  2,   2,   2,   2], "tbuffer_load_format_xyz", read_format(3, Whole)),
    family([  3,   3,   3,   3], "tbuffer_load_format_xyzw", read_format(4, Whole)),
    family([  4,   4,   4,   4], "tbuffer_store_format_x", write_format(1, Whole)),
    family([  5,   5,   5,   5], "tbuffer_store_format_xy", write_format(2, Whole)),
    family([  6,   6,   6,   6], "tbuffer_store_format_xyz", write_format(3, Whole)),
    family([  7,   7,   7,   7], "tbuffer_store_format_xyzw", write_format(4, Whole)),
    family([  8,   8,   8,   8], "tbuffer_load_d16_format_x", read_format(1, Low)).was("tbuffer_load_format_d16_x"),
    family([  9,   9,   9,   9], "tbuffer_load_d16_format_xy", read_format(2, Low)).was("tbuffer_load_format_d16_xy"),
    family([ 10,  10,  10,  10], "tbuffer_load_d16_format_xyz", read_format(3, Low)).was("tbuffer_load_format_d16_xyz"),
    family([ 11,  11,  11,  11], "tbuffer_load_d16_format_xyzw", read_format(4, Low))
        .was("tbuffer_load_format_d16_xyzw"),
    family([ 12,  12,  12,  12], "tbuffer_store_d16_format_x", write_format(1, Low)).was("tbuffer_store_format_d16_x"),
    family([ 13,  13,  13,  13], "tbuffer_store_d16_format_xy", write_format(2, Low))
        .was("tbuffer_store_format_d16_xy"),
    family([ 14,  14,  14,  14], "tbuffer_store_d16_format_xyz", write_format(3, Low))
        .was("tbuffer_store_format_d16_xyz"),
    family([ 15,  15,  15,  15], "tbuffer_store_d16_format_xyzw", write_format(4, Low))
        .was("tbuffer_store_format_d16_xyzw"),
];
