//! Types that the libraries on top of HIP share.

use super::*;

pub type hipDataType = c_uint;
pub const HIP_R_32F: hipDataType = 0;
pub const HIP_R_64F: hipDataType = 1;
pub const HIP_R_16F: hipDataType = 2;
pub const HIP_R_8I: hipDataType = 3;
pub const HIP_C_32F: hipDataType = 4;
pub const HIP_C_64F: hipDataType = 5;
pub const HIP_C_16F: hipDataType = 6;
pub const HIP_C_8I: hipDataType = 7;
pub const HIP_R_8U: hipDataType = 8;
pub const HIP_C_8U: hipDataType = 9;
pub const HIP_R_32I: hipDataType = 10;
pub const HIP_C_32I: hipDataType = 11;
pub const HIP_R_32U: hipDataType = 12;
pub const HIP_C_32U: hipDataType = 13;
pub const HIP_R_16BF: hipDataType = 14;
pub const HIP_C_16BF: hipDataType = 15;
pub const HIP_R_4I: hipDataType = 16;
pub const HIP_C_4I: hipDataType = 17;
pub const HIP_R_4U: hipDataType = 18;
pub const HIP_C_4U: hipDataType = 19;
pub const HIP_R_16I: hipDataType = 20;
pub const HIP_C_16I: hipDataType = 21;
pub const HIP_R_16U: hipDataType = 22;
pub const HIP_C_16U: hipDataType = 23;
pub const HIP_R_64I: hipDataType = 24;
pub const HIP_C_64I: hipDataType = 25;
pub const HIP_R_64U: hipDataType = 26;
pub const HIP_C_64U: hipDataType = 27;
pub const HIP_R_8F_E4M3: hipDataType = 28;
pub const HIP_R_8F_E5M2: hipDataType = 29;
pub const HIP_R_8F_UE8M0: hipDataType = 30;
pub const HIP_R_6F_E2M3: hipDataType = 31;
pub const HIP_R_6F_E3M2: hipDataType = 32;
pub const HIP_R_4F_E2M1: hipDataType = 33;
pub const HIP_R_8F_E4M3_FNUZ: hipDataType = 1000;
pub const HIP_R_8F_E5M2_FNUZ: hipDataType = 1001;

pub type hipLibraryPropertyType = c_uint;
pub const HIP_LIBRARY_MAJOR_VERSION: hipLibraryPropertyType = 0;
pub const HIP_LIBRARY_MINOR_VERSION: hipLibraryPropertyType = 1;
pub const HIP_LIBRARY_PATCH_LEVEL: hipLibraryPropertyType = 2;
