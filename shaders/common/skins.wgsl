// The user's own images. A negative layer stands for one that was not given.
#include common/frame

// A normal map's slope along u and v, where v runs down the image.
fn mapped_slope(texel: vec3f) -> vec2f {
    let normal = texel * 2.0 - 1.0;
    return vec2f(-normal.x, normal.y) / max(normal.z, 0.2);
}
