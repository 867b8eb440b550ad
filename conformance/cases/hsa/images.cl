kernel void invert(write_only image2d_t to, read_only image2d_t from) {
    int2 at = (int2)(get_global_id(0) % get_image_width(from), get_global_id(0) / get_image_width(from));
    write_imagef(to, at, 1 - read_imagef(from, at));
}

kernel void sample(global float* to, read_only image2d_t from, sampler_t sampler) {
    to[get_global_id(0)] = read_imagef(from, sampler, (float2)(to[get_global_id(0)], 0.5f)).x;
}

kernel void sample_both(global float* to, read_only image2d_t from, sampler_t sampler) {
    const sampler_t own = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    *to = read_imagef(from, sampler, (float2)(*to)).x + read_imagef(from, own, (float2)(*to)).x;
}
