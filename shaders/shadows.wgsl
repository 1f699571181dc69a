// The whole world's ground, as it casts shadows: one instance for each row of the relief.
#include common/shadow_space

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32)
    -> @builtin(position) vec4f {
    let texel = vec2u(index >> 1u, row + (index & 1u));
    let xz = min(vec2f(texel) * frame.relief_spacing, frame.world_size) - frame.world_size / 2.0;
    let stored = textureLoad(relief_texture, texel, 0);
    // A missing tile casts nothing: its ground drops to the foot of the walls.
    let height = select(frame.relief_middle + stored.r * frame.relief_half, frame.wall_foot, stored.a > 0.5);
    return vec4f(world_shadow_clip(vec3f(xz.x, height, xz.y) - frame.eye), 1.0);
}
