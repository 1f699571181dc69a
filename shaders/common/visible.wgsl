// Reads the visibility buffer.
#include common/frame
#include common/visibility

fn visible_at(pixel: vec2f) -> vec2u {
    return textureLoad(visibility_texture, vec2i(pixel), 0).xy;
}

fn relative_at(pixel: vec2f) -> vec3f {
    return view_ray(pixel) * view_depth(textureLoad(depth_texture, vec2i(pixel), 0));
}

// See `Class` in `passes/classify.rs`.
fn class_depth(number: u32) -> f32 {
    return f32(number) / 16.0;
}
