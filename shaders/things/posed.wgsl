// A tree, a rock or a tuft as it stands in this frame. The chooser packs it once, for every vertex and pixel to read.
#include common/frame

// The most that a tint may brighten by.
const BRIGHTEST_TINT = 16.0;

struct Thing {
    // Relative to the eye.
    foot: vec3f,
    shape: u32,
    // That of any stone in it, as a row of `surfaces` counted from FIRST_SURFACE.
    surface: u32,
    rotation: vec4f,
    // Metres across and up for each unit of its corners' positions, or for an impostor of its model's metres.
    scale: vec2f,
    tint: vec3f,
    // The metres that the wind moves a point east and south, over its height squared: now, and in the last frame.
    bend: vec4f,
    // The metres that it is sheared upward for each one east and south, to follow the ground.
    slope: vec2f,
    // The part of the range of chance in which it shows, while it dissolves from one level into another.
    shown: vec2f,
    // For a mesh, the height of the water above its foot. For an impostor, its mip level.
    extra: f32,
}

fn pack_thing(it: Thing) -> Posed {
    let shown = pack4x8unorm(vec4f(0.0, 0.0, it.shown));
    return Posed(
        it.foot,
        it.shape | (it.surface << 16u),
        vec2u(pack2x16snorm(it.rotation.xy), pack2x16snorm(it.rotation.zw)),
        pack2x16float(it.scale),
        pack4x8unorm(vec4f(sqrt(it.tint / BRIGHTEST_TINT), 0.0)),
        vec2u(pack2x16float(it.bend.xy), pack2x16float(it.bend.zw)),
        pack2x16float(it.slope),
        pack2x16float(vec2f(it.extra, 0.0)) | shown,
    );
}

fn unpack_thing(it: Posed) -> Thing {
    let tint = unpack4x8unorm(it.tint).rgb;
    return Thing(
        it.foot,
        it.look & 0xffffu,
        it.look >> 16u,
        vec4f(unpack2x16snorm(it.rotation.x), unpack2x16snorm(it.rotation.y)),
        unpack2x16float(it.scale),
        tint * tint * BRIGHTEST_TINT,
        vec4f(unpack2x16float(it.bend.x), unpack2x16float(it.bend.y)),
        unpack2x16float(it.slope),
        unpack4x8unorm(it.rest).zw,
        unpack2x16float(it.rest).x,
    );
}

fn is_shown(shown: vec2f, chance: f32) -> bool {
    return chance >= shown.x && chance < shown.y;
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// A vector of its model, in the world's axes and metres, with no wind.
fn at_rest(it: Thing, own: vec3f) -> vec3f {
    let turned = rotate(it.rotation, own * it.scale.xyx);
    return turned + UP * dot(turned.xz, it.slope);
}

fn world_normal(it: Thing, own: vec3f) -> vec3f {
    let turned = rotate(it.rotation, own / it.scale.xyx);
    return normalize(turned - vec3f(it.slope.x, 0.0, it.slope.y) * turned.y);
}
