// How feet and wheels wear roads and trails.
#include ground/roads
#include ground/swatches

// Metres that ruts and a trail's tread are sunk.
const WEAR_DEPTH = 0.07;
// What tints packed earth, and the cut edge of the turf.
const PACKED_TINT = vec3f(1.0, 0.9, 0.8);
const CUT_TURF = vec3f(0.5, 0.42, 0.35);

// `uv` is where `road` was found.
fn trodden(material: Material, point: ShadingPoint, road: Road, uv: vec2f, snow: f32) -> Material {
    if road.beyond > VERGE {
        return material;
    }
    let step = vec2f(0.5 / (frame.atlas_side * (CHUNK_CELLS + 1.0)), 0.0);
    let ahead = vec2f(chunk_layer(uv + step, ROAD_LAYER).r, chunk_layer(uv + step.yx, ROAD_LAYER).r);
    let across = normalize((ahead * 2.0 - 1.0) * ROAD_REACH - road.offset + 1e-6);
    let outward = across * sign(road.offset);
    let cut = (1.0 - road.roadless) * saturate(5.0 * point.fine.g - 1.7);
    let bank = saturate(1.0 - abs(road.beyond + 0.02) / 0.13) * cut;
    let side = select(1.0, sign(abs(road.offset) - RUT_OFFSET), road.beyond < -0.4);
    let dish = 4.0 * road.packed * (1.0 - road.packed) * side;
    let earth = mix(vec3f(1.0), PACKED_TINT * (0.45 + 1.1 * point.fine.a), road.packed);
    // The turf hangs over its own cut edge, which is in its shadow unless the sun is across the trail.
    let undercut = bank * (1.0 - snow) * point.nearness;
    var out = material;
    let onto = mat2x2f(point.plane.u.xz, point.plane.v.xz);
    out.slope += outward * onto * (WEAR_DEPTH * (9.0 * bank + 3.5 * dish) * point.nearness);
    out.albedo *= mix(vec3f(1.0), earth, (1.0 - snow) * point.nearness) * mix(vec3f(1.0), CUT_TURF, undercut);
    out.open_sky *= 1.0 - 0.75 * undercut;
    out.sunlit *= 1.0 - saturate(undercut * (0.9 + 1.5 * dot(outward, frame.light_direction.xz)));
    return out;
}
