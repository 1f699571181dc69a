// Builds the depth pyramid, a tile of the coarsest level in each workgroup.
#include common/pyramid

var<workgroup> finest: array<f32, 256>;
var<workgroup> middling: array<f32, 16>;

// The `index`th of a square of 4 by 4.
fn of_sixteen(index: u32) -> vec2u {
    return vec2u(index & 3u, index >> 2u);
}

@compute @workgroup_size(256)
fn build_pyramid(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let texel = (tile.xy * 4u + of_sixteen(lane >> 4u)) * 4u + of_sixteen(lane & 15u);
    var farthest = 1.0;
    for (var index = 0u; index < 16u; index++) {
        let pixel = min(texel * 4u + of_sixteen(index), vec2u(frame.size) - 1u);
        farthest = min(farthest, textureLoad(depth_texture, pixel, 0));
    }
    pyramid[pyramid_index(0u, texel)] = farthest;
    finest[lane] = farthest;
    workgroupBarrier();
    if lane < 16u {
        farthest = 1.0;
        for (var index = 0u; index < 16u; index++) {
            farthest = min(farthest, finest[16u * lane + index]);
        }
        pyramid[pyramid_index(1u, tile.xy * 4u + of_sixteen(lane))] = farthest;
        middling[lane] = farthest;
    }
    workgroupBarrier();
    if lane == 0u {
        for (var index = 1u; index < 16u; index++) {
            farthest = min(farthest, middling[index]);
        }
        pyramid[pyramid_index(2u, tile.xy)] = farthest;
    }
}
