//! Samplers.

use super::agent::Agent;
use super::boundary::*;
use crate::abi::*;
use crate::runtime::hsa::image::{Sampler, Settings};

fn create_sampler(agent: Handle, [coordinates, filter, x, y, z]: [u32; 5], sampler: Out<Handle>) -> Result<()> {
    const MODES: [hipTextureAddressMode; 5] =
        [hipAddressModeClamp, hipAddressModeClamp, hipAddressModeBorder, hipAddressModeWrap, hipAddressModeMirror];
    require(coordinates <= 1 && filter <= 1 && [x, y, z].iter().all(|&mode| mode < 5) && !sampler.is_null())?;
    // Only normalized coordinates repeat.
    if coordinates == 0 && x.max(y).max(z) > 2 {
        return Err(SAMPLER_DESCRIPTOR_UNSUPPORTED.into());
    }
    let settings = Settings {
        normalized: coordinates == 1,
        linear: filter == 1,
        edges: [x, y, z].map(|mode| MODES[mode as usize]),
    };
    sampler.set(Sampler::create(&*Agent::find(agent)?.context()?, settings)?)
}

/// A kernel can sample only with its one sampler argument, and only its read-only image arguments. Otherwise it traps.
pub extern "C" fn hsa_ext_sampler_create(agent: Handle, descriptor: In<[u32; 3]>, sampler: Out<Handle>) -> Status {
    hsa!(hsa_ext_sampler_create(agent, descriptor, sampler), {
        let [coordinates, filter, mode] = descriptor.get()?;
        create_sampler(agent, [coordinates, filter, mode, mode, mode], sampler)
    })
}

pub extern "C" fn hsa_ext_sampler_create_v2(agent: Handle, descriptor: In<[u32; 5]>, sampler: Out<Handle>) -> Status {
    hsa!(hsa_ext_sampler_create_v2(agent, descriptor, sampler), create_sampler(agent, descriptor.get()?, sampler))
}

pub extern "C" fn hsa_ext_sampler_destroy(agent: Handle, sampler: Handle) -> Status {
    hsa!(hsa_ext_sampler_destroy(agent, sampler), Agent::find(agent).and_then(|_| Sampler::destroy(sampler)))
}
