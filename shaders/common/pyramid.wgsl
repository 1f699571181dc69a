// The depth pyramid: the farthest depth in each square of 4, 16 and 64 pixels, one level after another.
#include common/frame

fn pyramid_texel(level: u32) -> u32 {
    return 4u << (2u * level);
}

fn pyramid_index(level: u32, texel: vec2u) -> u32 {
    let tiles = (vec2u(frame.size) + PYRAMID_TILE - 1u) / PYRAMID_TILE;
    let finer = select(select(0u, 256u, level > 0u), 272u, level > 1u);
    return tiles.x * tiles.y * finer + texel.y * (tiles.x << (4u - 2u * level)) + texel.x;
}
