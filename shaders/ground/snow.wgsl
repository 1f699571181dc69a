// Snow and ice.
#include ground/swatches

// Light comes out of a hollow in snow bluer than it went in.
const HOLLOW_TINT = vec3f(0.7, 0.8, 0.92);
// What tints old snow where dust has settled on it.
const DUST_TINT = vec3f(0.74, 0.71, 0.65);
// The share of the light that spreads under the surface into snow's own small shadows.
const SPREAD_LIGHT = 0.3;
// The share of crystals that mirror the sun toward the eye, their least size, and how far off they show.
const GLINTS = 0.0012;
const CRYSTAL = 0.004;
const GLINT_REACH = 25.0;
const GLINT_ROUGHNESS = 0.2;

// Turns a few crystals, each about a pixel across, to face between the sun and the eye.
fn glinting(snow: Material, point: ShadingPoint) -> Material {
    let half_way = normalize(point.to_eye + frame.light_direction);
    let size = max(2.0 * exp2(floor(log2(point.pixel_metres))), CRYSTAL);
    let cell = bitcast<vec2u>(vec2i(floor(point.plane.at / size)));
    let luck = fract(f32(scramble(cell.x + scramble(cell.y)) >> 8u) / 16777216.0 + half_way.x * 0.05);
    var out = snow;
    if luck < GLINTS * (1.0 - point.distance / GLINT_REACH) {
        let gradient = point.normal - half_way / max(dot(half_way, point.normal), 0.3);
        out.slope = gradient * mat2x3f(point.plane.u, point.plane.v);
        out.roughness = GLINT_ROUGHNESS;
    }
    return out;
}

// `thinness` is 1 at its edge, where the dirt of all that has melted is left.
fn snow_material(point: ShadingPoint, color: vec3f, id: u32, thinness: f32) -> Material {
    let dusty = saturate(thinness + 2.0 * (point.fine.a + point.broad.g - 1.1)) * f32(id != FRESH_SNOW);
    let bare = smooth_material(0.96 * color * mix(vec3f(1.0), DUST_TINT, dusty), surfaces[id].roughness);
    var snow = with_swatches(bare, point, tilings_of(point, id));
    snow.albedo *= mix(HOLLOW_TINT, vec3f(1.0), snow.open_sky);
    snow.open_sky = mix(snow.open_sky, 1.0, SPREAD_LIGHT);
    snow.sunlit = mix(snow.sunlit, 1.0, SPREAD_LIGHT);
    if CLOSE_DETAIL > 1u && point.distance < GLINT_REACH {
        snow = glinting(snow, point);
    }
    return snow;
}
