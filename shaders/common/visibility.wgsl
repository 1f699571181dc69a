// The visibility buffer: two words for each pixel, which say what it shows. They are 0 for the sky.
//
// A mesh has its place in `drawn` times CLUSTER_QUADS plus its quad, and its place in that quad. An impostor has its
// place in `posed`, and its place in its picture. Both have their class too. The ground has a `GroundAddress`.

// The bit of the first word that is set for a thing. Its class is above that.
const THING_BIT = 27u;
// The steps in each of an address's coordinates.
const ADDRESS_STEPS = 16777216.0;

// Where a pixel of ground finds its material ids and colours.
struct GroundAddress {
    // In the chunk cache.
    uv: vec2f,
    // One more than the side of the world's wall that it is on, or 0.
    wall: u32,
    // The square root of an overlay's colour there, in four bits each. 0 for none.
    ink: u32,
}

fn pack_address(address: GroundAddress) -> vec2u {
    let rest = vec2u(address.wall | (address.ink >> 8u << 4u), address.ink);
    return vec2u(address.uv * ADDRESS_STEPS) | (rest << vec2u(24u));
}

fn unpack_address(words: vec2u) -> GroundAddress {
    let uv = vec2f(words & vec2u(0xffffffu)) / ADDRESS_STEPS;
    return GroundAddress(uv, (words.x >> 24u) & 7u, (words.x >> 28u << 8u) | (words.y >> 24u));
}

fn pack_ink(color: vec3f) -> u32 {
    return dot(vec3u(sqrt(color) * 15.0 + 0.5), vec3u(256u, 16u, 1u));
}

fn unpack_ink(ink: u32) -> vec3f {
    let root = vec3f((vec3u(ink) >> vec3u(8u, 4u, 0u)) & vec3u(15u)) / 15.0;
    return root * root;
}

fn thing_words(class_number: u32, number: u32, place: vec2f) -> vec2u {
    return vec2u(number | ((2u * class_number + 1u) << THING_BIT), pack2x16unorm(place));
}

fn number_of_thing(words: vec2u) -> u32 {
    return words.x % (1u << THING_BIT);
}

fn class_of_thing(words: vec2u) -> u32 {
    return words.x >> (THING_BIT + 1u);
}

fn is_ground(words: vec2u) -> bool {
    return words.x != 0u && (words.x >> THING_BIT) % 2u == 0u;
}
