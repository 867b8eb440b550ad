//! The shape of a launch, and which shapes a kernel accepts.

use crate::abi::{hipErrorInvalidConfiguration, hipErrorInvalidValue, hipErrorLaunchFailure};
use crate::code_object::Kernel;
use crate::runtime::properties::{MOST_LDS_BYTES, MOST_THREADS};
use crate::runtime::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    /// The grid's size in blocks, with the partial ones.
    pub blocks: [u32; 3],
    pub block: [u32; 3],
    /// Along each axis, the extent of a last block that is only partly there, or zero.
    pub remainder: [u32; 3],
    pub dynamic_lds: u32,
    /// Whether all blocks must be resident together.
    pub cooperative: bool,
}

/// A box of a grid's blocks that are all of one size.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub first: [u32; 3],
    pub blocks: [u32; 3],
    /// Their size, unless they are whole.
    pub partial: Option<[u32; 3]>,
}

impl Configuration {
    pub fn new(blocks: [u32; 3], block: [u32; 3], dynamic_lds: usize) -> Self {
        let dynamic_lds = dynamic_lds.try_into().unwrap_or(u32::MAX);
        Self { blocks, block, remainder: [0; 3], dynamic_lds, cooperative: false }
    }

    /// A grid whose size is given in work-items. As on AMD's runtime, a block shrinks to a grid that is smaller.
    pub fn of_items(items: [u32; 3], block: [u32; 3], dynamic_lds: usize, kernel: &Kernel) -> Result<Self> {
        Self::new(items.map(|count| count.min(1)), block, dynamic_lds).check(kernel)?;
        let block: [u32; 3] = std::array::from_fn(|axis| block[axis].min(items[axis]));
        let blocks = std::array::from_fn(|axis| items[axis].div_ceil(block[axis]));
        let remainder = std::array::from_fn(|axis| items[axis] % block[axis]);
        Ok(Self { remainder, ..Self::new(blocks, block, dynamic_lds) })
    }

    pub fn cooperative(self, cooperative: bool) -> Self {
        Self { cooperative, ..self }
    }

    pub(super) fn whole_blocks(&self, axis: usize) -> u32 {
        self.blocks[axis] - u32::from(self.remainder[axis] > 0)
    }

    pub(super) fn items(&self, axis: usize) -> u64 {
        u64::from(self.whole_blocks(axis)) * u64::from(self.block[axis]) + u64::from(self.remainder[axis])
    }

    /// The number of blocks, or `u32::MAX` if there are more.
    pub(super) fn groups(&self) -> u32 {
        self.blocks.iter().fold(1u32, |all, count| all.saturating_mul(*count))
    }

    pub(in crate::runtime) fn check(&self, kernel: &Kernel) -> Result<()> {
        let threads = self.block.iter().fold(1u32, |all, size| all.saturating_mul(*size));
        // The dispatch packet counts work-items in 32 bits.
        if threads > MOST_THREADS || !(0..3).all(|axis| (1..=u32::MAX.into()).contains(&self.items(axis))) {
            return Err(hipErrorInvalidConfiguration.into());
        }
        if kernel.short_workgroup_ids && self.blocks[1..].iter().any(|&count| count > 1 << 16) {
            let cause = "gfx12 code counts at most 65,536 blocks along y and z; use x for more";
            return Err(Error::with_cause(hipErrorInvalidConfiguration, cause));
        }
        // Unless it was built with -fno-offload-uniform-block, a kernel takes every block to be whole.
        if kernel.lds_size.saturating_add(self.dynamic_lds) > MOST_LDS_BYTES
            || kernel.uniform_workgroup_size && self.remainder != [0; 3]
        {
            return Err(hipErrorInvalidValue.into());
        }
        // AMD's runtime gives this code for a block past the kernel's launch bounds.
        if threads > kernel.max_flat_workgroup_size
            || kernel.required_workgroup_size.is_some_and(|size| size != self.block)
        {
            return Err(hipErrorLaunchFailure.into());
        }
        Ok(())
    }

    /// The whole blocks of a valid launch, and then each face, edge and corner that has partial ones.
    pub(super) fn regions(&self) -> impl Iterator<Item = Region> {
        let ragged = (0..3).fold(0, |axes, axis| axes | usize::from(self.remainder[axis] > 0) << axis);
        // An AQL packet's grid can be less than one block along an axis.
        let short = (0..3).fold(0, |axes, axis| axes | usize::from(self.whole_blocks(axis) == 0) << axis);
        (0..=ragged).filter(move |axes| axes & !ragged == 0 && axes & short == short).map(move |axes| {
            let choose = |at_edge: &dyn Fn(usize) -> u32, inside: &dyn Fn(usize) -> u32| {
                std::array::from_fn(|axis| if axes >> axis & 1 == 1 { at_edge(axis) } else { inside(axis) })
            };
            Region {
                first: choose(&|axis| self.whole_blocks(axis), &|_| 0),
                blocks: choose(&|_| 1, &|axis| self.whole_blocks(axis)),
                partial: (axes != 0).then(|| choose(&|axis| self.remainder[axis], &|axis| self.block[axis])),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_cover_a_grid_once() {
        let kernel = Kernel { max_flat_workgroup_size: 1024, ..Default::default() };
        let regions = |items| Configuration::of_items(items, [4; 3], 0, &kernel).unwrap().regions().collect::<Vec<_>>();
        let region = |first, blocks, partial| Region { first, blocks, partial };
        assert_eq!(regions([8, 3, 4]), [region([0; 3], [2, 1, 1], None)]);
        let ragged = [
            region([0; 3], [2, 3, 1], None),
            region([2, 0, 0], [1, 3, 1], Some([1, 4, 4])),
            region([0, 0, 1], [2, 3, 1], Some([4, 4, 3])),
            region([2, 0, 1], [1, 3, 1], Some([1, 4, 3])),
        ];
        assert_eq!(regions([9, 12, 7]), ragged);
    }

    #[test]
    fn the_most_work_items_can_end_in_a_partial_block() {
        let kernel = Kernel { max_flat_workgroup_size: 1024, ..Default::default() };
        let launch = Configuration::of_items([u32::MAX, 1, 1], [256, 1, 1], 0, &kernel).unwrap();
        assert_eq!((launch.check(&kernel), launch.items(0)), (Ok(()), u32::MAX.into()));
    }
}
