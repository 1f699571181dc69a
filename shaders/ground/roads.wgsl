// Where the ruts and the edges of roads and trails are. See `placement/roads.rs`.
#include ground/point

// Half the width, in metres, from which a road has wheel ruts; and their offset and half width.
const CARRIAGEWAY = 1.1;
const RUT_OFFSET = 0.78;
const RUT_WIDTH = 0.36;
// Metres that an edge wanders.
const FRAYING = 0.9;

struct Road {
    // Metres from its middle, which are negative on one side; and outward from its frayed edge.
    offset: f32,
    beyond: f32,
    // From 0 to 1: how much it is walked or driven on, and how bare it is.
    packed: f32,
    bare: f32,
    // The rock's cover with no road laid.
    roadless: f32,
}

fn road_at(uv: vec2f, xz: vec2f) -> Road {
    let stored = chunk_layer(uv, ROAD_LAYER);
    let metres = (stored.xyz * 2.0 - 1.0) * ROAD_REACH;
    let distance = max(abs(metres.x), metres.y);
    if distance > metres.z + 2.0 * VERGE {
        return Road(metres.x, ROAD_REACH, 0.0, 0.0, stored.a);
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
    return Road(metres.x, beyond, packed, bare, stored.a);
}

// Gives a road's material the road's own sharp edge.
fn with_road(terrain: TerrainSample, road: Road, shown: f32) -> TerrainSample {
    if !HAS_ROADS {
        return terrain;
    }
    var worn = terrain;
    let laid = saturate(8.0 * (terrain.rock_cover - road.roadless));
    let near = shown * (1.0 - smoothstep(VERGE, 1.5 * VERGE, road.beyond));
    worn.rock_cover = mix(terrain.rock_cover, mix(road.roadless, 1.0, road.bare * laid), near);
    // The samples are too far apart to have the level tread of a trail across a slope.
    worn.normal = normalize(terrain.normal + UP * (0.8 * near * fading(0.3, 1.0, road.beyond)));
    return worn;
}
