// Reads the depth buffer.
#include common/frame

// Metres along the view direction to what a pixel shows.
fn depth_at(pixel: vec2f) -> f32 {
    return view_depth(textureLoad(depth_texture, vec2i(clamp(pixel, vec2f(0.0), frame.size - 1.0)), 0));
}
