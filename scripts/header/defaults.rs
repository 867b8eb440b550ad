//! The default arguments that C++ callers expect.

use crate::Result;

/// The values of the last parameters, and the functions that have them.
const DEFAULTS: &[(&[&str], &str)] = &[
    (
        &["0"],
        "hipEventRecord hipMallocMipmappedArray hipMemPrefetchAsync hipMemPrefetchAsync_v2 hipMemcpy2DAsync \
         hipMemcpy2DFromArrayAsync hipMemcpy2DToArrayAsync hipMemcpy3DAsync hipMemcpy3DBatchAsync \
         hipMemcpy3DPeerAsync hipMemcpyAsync hipMemcpyBatchAsync hipMemcpyFromSymbolAsync hipMemcpyParam2DAsync \
         hipMemcpyPeerAsync hipMemcpyToSymbolAsync hipMemset2DAsync hipMemset3DAsync hipMemsetAsync \
         hipMemsetD16Async hipMemsetD2D16Async hipMemsetD2D32Async hipMemsetD2D8Async hipMemsetD32Async \
         hipMemsetD8Async hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags \
         hipStreamUpdateCaptureDependencies hipStreamWaitEvent hipLaunchCooperativeKernel \
         hipLaunchCooperativeKernelMultiDevice hipExtLaunchMultiKernelMultiDevice hipGraphicsMapResources \
         hipGraphicsUnmapResources",
    ),
    (
        &["0", "0"],
        "__hipPushCallConfiguration hipConfigureCall hipEventRecordWithFlags hipHccModuleLaunchKernel \
         hipLaunchKernel hipMallocArray",
    ),
    (&["0", "0", "0"], "hipExtModuleLaunchKernel"),
    (&["0", "0", "0", "0"], "hipStreamGetCaptureInfo_v2"),
    (&["1"], "hipGraphReleaseUserObject hipUserObjectRelease hipUserObjectRetain"),
    (&["1", "0"], "hipGraphRetainUserObject"),
    (&["UINT32_MAX"], "hipBindTexture hipStreamWaitValue32"),
    (&["UINT64_MAX"], "hipStreamWaitValue64"),
    (&["hipMemAttachGlobal"], "hipMallocManaged"),
    (&["0", "hipMemAttachSingle"], "hipStreamAttachMemAsync"),
    (&["0", "hipMemcpyHostToDevice"], "hipMemcpyToSymbol"),
    (&["0", "hipMemcpyDeviceToHost"], "hipMemcpyFromSymbol"),
];

pub fn add(functions: &mut String) -> Result<()> {
    for (values, names) in DEFAULTS {
        for name in names.split_whitespace() {
            let Some(start) = functions.find(&format!("\nhipError_t {name}(")) else { continue };
            let end = start + functions[start..].find(");").ok_or("a prototype does not end")?;
            // From the last parameter backwards, so that an insertion moves no place that is still to come.
            let commas = functions[start..end].rmatch_indices(',').map(|(at, _)| start + at);
            let places: Vec<_> = [end].into_iter().chain(commas).collect();
            for (place, value) in places.into_iter().zip(values.iter().rev()) {
                functions.insert_str(place, &format!(" HIPVK_DEFAULT({value})"));
            }
        }
    }
    Ok(())
}
