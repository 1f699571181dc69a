// How feet and wheels wear roads and trails. See `stream/ways.rs`.
#include ground/spot

// Half the width, in metres, from which a way has wheel ruts; and their offset and half width.
const CARRIAGEWAY = 1.1;
const RUT_OFFSET = 0.78;
const RUT_WIDTH = 0.36;
// Metres that ruts and a trail's tread are sunk, and that an edge wanders.
const WEAR_DEPTH = 0.07;
const FRAYING = 0.9;
// What tints packed earth, the loose grit beside it, and the cut edge of the turf.
const PACKED_TINT = vec3f(1.0, 0.9, 0.8);
const GRIT_TINT = vec3f(0.95, 0.95, 0.93);
const CUT_TURF = vec3f(0.5, 0.4, 0.3);

struct Way {
    // Metres from its middle, which are negative on one side; and outward from its frayed edge.
    offset: f32,
    beyond: f32,
    // From 0 to 1: how much it is walked or driven on, and how bare it is.
    packed: f32,
    bare: f32,
    // The rock's cover with no road laid.
    roadless: f32,
}

fn way_at(uv: vec2f, xz: vec2f) -> Way {
    let stored = chunk_layer(uv, WAY_LAYER);
    let metres = (stored.xyz * 2.0 - 1.0) * WAY_REACH;
    let distance = max(abs(metres.x), metres.y);
    if distance > metres.z + 2.0 * VERGE {
        return Way(metres.x, WAY_REACH, 0.0, 0.0, stored.a);
    }
    let noise = noise_at(xz / 11.3, 1.0) - 0.5;
    let beyond = distance - metres.z * (0.9 + 0.6 * noise.r) + FRAYING * noise.g * min(metres.z, 1.0);
    var packed = 1.0 - smoothstep(-0.3, 0.0, beyond);
    var bare = 1.0 - smoothstep(-0.06, 0.06, beyond);
    if metres.z > CARRIAGEWAY {
        packed = 1.0 - smoothstep(0.2, 1.0, abs(distance - RUT_OFFSET + 0.4 * noise.r) / RUT_WIDTH + noise.a);
        // Grass grows between the ruts, but not where no road is laid, as under a bridge.
        let unlaid = 1.0 - smoothstep(0.9, 1.0, chunk_layer(uv, ROCK_LAYER).a);
        bare *= smoothstep(0.0, 0.12, distance - 0.1 + 1.5 * noise.a + 0.8 * noise.g + unlaid);
    }
    return Way(metres.x, beyond, packed, bare, stored.a);
}

// Gives a road's material the way's own sharp edge.
fn with_way(terrain: TerrainSample, way: Way, shown: f32) -> TerrainSample {
    if !HAS_WAYS {
        return terrain;
    }
    var worn = terrain;
    let laid = saturate(8.0 * (terrain.rock_cover - way.roadless));
    let near = shown * (1.0 - smoothstep(VERGE, 1.5 * VERGE, way.beyond));
    worn.rock_cover = mix(terrain.rock_cover, mix(way.roadless, 1.0, way.bare * laid), near);
    return worn;
}

// `uv` is where `way` was found.
fn trodden(coat: Coat, spot: Spot, way: Way, uv: vec2f, snow: f32) -> Coat {
    if way.beyond > VERGE {
        return coat;
    }
    let step = vec2f(0.5 / (frame.atlas_side * (CHUNK_CELLS + 1.0)), 0.0);
    let ahead = vec2f(chunk_layer(uv + step, WAY_LAYER).r, chunk_layer(uv + step.yx, WAY_LAYER).r);
    let across = normalize((ahead * 2.0 - 1.0) * WAY_REACH - way.offset + 1e-6);
    let outward = across * sign(way.offset);
    let bank = saturate(1.0 - abs(way.beyond + 0.02) / 0.13) * (1.0 - way.roadless);
    let side = select(1.0, sign(abs(way.offset) - RUT_OFFSET), way.beyond < -0.4);
    let dish = 4.0 * way.packed * (1.0 - way.packed) * side;
    let slope = coat.slope * (1.0 - 0.55 * way.packed) + outward * (WEAR_DEPTH * (9.0 * bank + 3.5 * dish));
    let grit = mix(vec3f(1.0), GRIT_TINT, way.bare);
    let earth = mix(grit, PACKED_TINT * (0.45 + 1.1 * spot.fine.a), way.packed);
    let albedo = coat.albedo * mix(earth * mix(vec3f(1.0), CUT_TURF, bank), vec3f(1.0), snow);
    return mix_coats(coat, Coat(albedo, coat.roughness, slope), spot.nearness);
}
