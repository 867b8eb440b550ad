//! Finds the products of `VK_KHR_cooperative_matrix` that a device has, and where it keeps their elements.
//!
//! Vulkan does not tell which invocation holds which element, so a shader shows it. A product is used only if its
//! layouts are regular, and if the driver then multiplies matrices that were put together by them as the host does.

use std::sync::Arc;

use ash::vk::{self, ComponentTypeKHR as Component};

use super::device::whole_driver;
use super::pipeline_cache::driver_key;
use super::probe::run_over;
use super::shaders::matrix::{AREA_BYTES, AREAS};
use super::{Ability, Adapter, Device, Queue, Result, shaders};
use crate::util::cache;
use crate::util::matrix::{AXES, Bit, Factor, Tile, index_at, place_of};

/// The most bits in the place of an element. A workgroup marks the elements for each, and one more tests the product.
const PLACE_BITS: usize = 9;
const BRAIN: Component = Component::from_raw(1_000_141_000);

impl Adapter {
    /// Unless the disk cache holds the shader's results, the first call opens the adapter once more: the queues in use
    /// may be waiting for the caller.
    pub fn tiles(self: &Arc<Self>) -> Result<&[Tile]> {
        if let Some(tiles) = self.tiles.get() {
            return Ok(tiles);
        }
        whole_driver()?;
        let (mut tiles, mut opened) = (Vec::new(), None);
        for (factor, shape) in shapes(self)? {
            let key = driver_key(self, ("matrix probe", factor, shape));
            let kept = cache::shared().and_then(|disk| disk.get(key)).filter(|it| it.len() == area(PLACE_BITS + 1, 0));
            let bytes = match kept {
                Some(bytes) => bytes,
                None => {
                    let (device, queues) = match &opened {
                        Some(opened) => opened,
                        None => opened.insert(Device::open(self)?),
                    };
                    let bytes = run(device, &queues[0], factor, shape)?;
                    cache::shared().inspect(|disk| disk.put(key, &bytes));
                    bytes
                }
            };
            let tile = learn(factor, shape, self.limits.subgroup_size, &bytes);
            tracing::info!("cooperative matrices of {factor} in {shape:?}: {tile:?}");
            tiles.extend(tile);
        }
        Ok(self.tiles.get_or_init(|| tiles))
    }
}

/// For each kind of factor, the M, N and K that best make up a product of 16 by 16 matrices.
fn shapes(adapter: &Adapter) -> Result<Vec<(Factor, [u32; 3])>> {
    if !adapter.has(Ability::CooperativeMatrix) {
        return Ok(Vec::new());
    }
    let functions = ash::khr::cooperative_matrix::Instance::new(&adapter.instance.entry, &adapter.instance.raw);
    // SAFETY: the device has the extension.
    let offered = unsafe { functions.get_physical_device_cooperative_matrix_properties(adapter.physical) }?;
    let best = |factor: Factor| {
        let (narrow, wide) = match factor {
            Factor::F16 if adapter.has(Ability::Float16) => (Component::FLOAT16, Component::FLOAT32),
            Factor::BF16 if adapter.has(Ability::BrainMatrix) => (BRAIN, Component::FLOAT32),
            Factor::I8 => (Component::SINT8, Component::SINT32),
            Factor::U8 => (Component::UINT8, Component::UINT32),
            _ => return None,
        };
        let plain = offered.iter().filter(|it| {
            [it.a_type, it.b_type, it.c_type, it.result_type] == [narrow, narrow, wide, wide]
                && it.scope == vk::ScopeKHR::SUBGROUP
                && it.saturating_accumulation == vk::FALSE
        });
        let fits = |&[m, n, k]: &[u32; 3]| [8, 16].contains(&m) && [8, 16].contains(&n) && [8, 16, 32].contains(&k);
        let shapes = plain.map(|it| [it.m_size, it.n_size, it.k_size]).filter(fits);
        let shapes = shapes.filter(|&[m, n, k]| k * m.max(n) * factor.width(0) <= 8 * AREA_BYTES as u32);
        Some((factor, shapes.max_by_key(|&[m, n, k]| (k <= 16, m * n * k))?))
    };
    Ok(Factor::ALL.into_iter().filter_map(best).collect())
}

/// What a workgroup puts at a place of a matrix: a bit of the place, or in the last a number that all formats hold.
fn input(factor: Factor, group: usize, matrix: usize, place: usize) -> i32 {
    let mixed = ((place + 1000 * matrix) as u32).wrapping_mul(0x9e37_79b1) >> 29;
    if group < PLACE_BITS { (place >> group & 1) as i32 } else { mixed as i32 - 3 * i32::from(factor != Factor::U8) }
}

fn encode(factor: Factor, matrix: usize, number: i32) -> Vec<u8> {
    let (single, width) = ((number as f32).to_bits(), factor.width(matrix));
    let bits = match factor {
        Factor::I8 | Factor::U8 => number as u32,
        _ if width == 32 || number == 0 => single,
        Factor::BF16 => single >> 16,
        Factor::F16 => single >> 31 << 15 | ((single << 1 >> 14) - ((127 - 15) << 10)),
    };
    bits.to_le_bytes()[..width as usize / 8].to_vec()
}

fn area(group: usize, number: usize) -> usize {
    (group * AREAS + number) * AREA_BYTES
}

/// The areas of all workgroups, after the shader.
fn run(device: &Arc<Device>, queue: &Queue, factor: Factor, shape: [u32; 3]) -> Result<Vec<u8>> {
    let mut bytes = vec![0; area(PLACE_BITS + 1, 0)];
    for (group, matrix) in (0..=PLACE_BITS).flat_map(|group| (0..3).map(move |matrix| (group, matrix))) {
        let elements = (0..).flat_map(|place| encode(factor, matrix, input(factor, group, matrix, place)));
        bytes[area(group, matrix)..][..AREA_BYTES].iter_mut().zip(elements).for_each(|(byte, new)| *byte = new);
    }
    let spirv = shaders::matrix::layouts(&device.adapter, factor, shape);
    // SAFETY: the device offers this product, and each workgroup is one subgroup that stays inside its areas.
    unsafe { run_over(device, queue, &spirv, &mut bytes, [0; 5], PLACE_BITS as u32 + 1) }?;
    Ok(bytes)
}

/// The shader numbers places by element and then by invocation, and a [`Tile`] the other way round.
fn learn(factor: Factor, shape: [u32; 3], lanes: u32, bytes: &[u8]) -> Option<Tile> {
    let [m, n, k] = shape.map(|extent| extent as usize);
    let holds = |group: usize, number: usize, matrix: usize, at: usize, value: i32| {
        let wanted = encode(factor, matrix, value);
        bytes[area(group, number) + at * wanted.len()..].starts_with(&wanted)
    };
    let mut places = [Vec::new(), Vec::new(), Vec::new()];
    for (matrix, [rows, columns]) in [[m, k], [k, n], [m, n]].into_iter().enumerate() {
        let [down, across] = AXES[matrix];
        let by_rows: Vec<Bit> =
            (0..columns.ilog2() as u8).map(across).chain((0..rows.ilog2() as u8).map(down)).collect();
        // The elements that a workgroup marked must be those with one bit of one index set.
        let marked = |group: usize| {
            let is_it = |&bit: &usize| {
                (0..rows * columns).all(|at| holds(group, 3 + matrix, matrix, at, (at >> bit & 1) as i32))
            };
            (0..by_rows.len()).find(is_it).map(|bit| by_rows[bit])
        };
        places[matrix] = (0..by_rows.len()).map(marked).collect::<Option<_>>()?;
        let length = ((rows * columns) as u32 / lanes).to_le_bytes();
        let is_whole = by_rows.iter().all(|bit| places[matrix].contains(bit));
        (is_whole && bytes[area(0, 7) + 4 * matrix..].starts_with(&length)).then_some(())?;
    }
    let is_right = |place: usize| {
        let [row, column] = [Bit::M, Bit::N].map(|axis| index_at(&places[2], place, axis));
        let element = |matrix: usize, k| input(factor, PLACE_BITS, matrix, place_of(&places[matrix], [row, column, k]));
        holds(PLACE_BITS, 6, 2, place, (0..k).map(|k| element(0, k) * element(1, k)).sum::<i32>() + element(2, 0))
    };
    (0..m * n).all(is_right).then_some(())?;
    places.iter_mut().for_each(|bits| bits.rotate_right(lanes.ilog2() as usize));
    Some(Tile { factor, places })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Bit::*;

    /// What the shader leaves on a driver of 8 invocations with these layouts, whose places start with the element.
    fn output(places: &[[Bit; 6]; 3]) -> Vec<u8> {
        let mut bytes = vec![0; area(PLACE_BITS + 1, 0)];
        let mut put =
            |start: usize, at: usize, new: Vec<u8>| bytes[start + at * new.len()..][..new.len()].copy_from_slice(&new);
        for (group, place) in (0..=PLACE_BITS).flat_map(|group| (0..64).map(move |place| (group, place))) {
            let element = |matrix: usize, at| input(Factor::F16, group, matrix, place_of(&places[matrix], at));
            for matrix in 0..3 {
                let [row, column] = AXES[matrix].map(|axis| index_at(&places[matrix], place, axis));
                let value = input(Factor::F16, group, matrix, place);
                put(area(group, 3 + matrix), 8 * row + column, encode(Factor::F16, matrix, value));
                put(area(group, 7), matrix, 8u32.to_le_bytes().to_vec());
            }
            let [m, n] = [M, N].map(|axis| index_at(&places[2], place, axis));
            let sum = (0..8).fold(element(2, [m, n, 0]), |sum, k| sum + element(0, [m, n, k]) * element(1, [m, n, k]));
            put(area(group, 6), place, encode(Factor::F16, 2, sum));
        }
        bytes
    }

    #[test]
    fn learns_a_regular_layout_and_refuses_any_flaw() {
        let places = [
            [K(0), M(2), K(1), M(0), K(2), M(1)],
            [N(0), N(1), N(2), K(2), K(1), K(0)],
            [M(0), N(0), M(1), N(1), M(2), N(2)],
        ];
        let good = output(&places);
        let tile = learn(Factor::F16, [8; 3], 8, &good).unwrap();
        assert_eq!(tile.places[0], [M(0), K(2), M(1), K(0), M(2), K(1)]);
        // One element of B out of place, another number of elements, and one wrong sum.
        for at in [area(2, 4) + 21, area(0, 7), area(PLACE_BITS, 6) + 4 * 63 + 3] {
            let mut bad = good.clone();
            bad[at] ^= 0x3c;
            assert_eq!(learn(Factor::F16, [8; 3], 8, &bad), None);
        }
    }
}
