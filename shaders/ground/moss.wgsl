// Moss, in cushions that merge into a carpet where it is thick.
#include ground/point

const MOSS_COLOR = vec3f(0.04, 0.066, 0.016);
// What tints its driest cushions.
const DRY_MOSS = vec3f(1.6, 1.15, 0.9);
// In metres: the spacing of cushions, and the span over which their shoots repeat.
const CUSHION_SPACING = 0.27;
const SHOOT_SPAN = 0.6;

// How well a forest's floor suits it, about 0 to 1.
fn mossiness(fine: vec4f) -> f32 {
    return 0.55 + 3.0 * (fine.b + fine.a - 1.0);
}

// The way from the middle of the nearest cushion, in its radii (xy), and its own luck (z).
fn cushion_at(at: vec2f) -> vec3f {
    var nearest = vec3f(9.0);
    for (var index = 0; index < 4; index++) {
        let corner = floor(at) + vec2f(vec2i(index % 2, index / 2));
        let cell = bitcast<vec2u>(vec2i(corner));
        let random = random4(cell.x + scramble(cell.y));
        let off = (at - corner - 0.7 * (random.xy - 0.5)) / (0.45 + 0.55 * random.z);
        if dot(off, off) < dot(nearest.xy, nearest.xy) {
            nearest = vec3f(off, random.w);
        }
    }
    return nearest;
}

// `thickness` is about 0 where the last cushions give out, and 1 where nothing else shows.
fn with_moss(under: Material, point: ShadingPoint, thickness: f32, shown: f32) -> Material {
    let resolved = saturate(1.5 - 5.0 * point.pixel_metres / CUSHION_SPACING);
    var moss = Material(MOSS_COLOR * frame.land.grass * (0.3 + point.fine.g), 1.0, vec2f(0.0));
    var cover = smoothstep(0.1, 0.7, thickness);
    if CLOSE_DETAIL > 1u && resolved > 0.0 && thickness > 0.0 {
        let shoots = mottling(point.plane, SHOOT_SPAN) - 0.5;
        let cushion = cushion_at(point.plane.at / CUSHION_SPACING + 0.7 * shoots.ra + 0.3 * shoots.bg);
        let dome = saturate(1.0 - dot(cushion.xy, cushion.xy));
        let tint = mix(vec3f(1.0), DRY_MOSS, cushion.z * dome) * (0.4 + 0.85 * dome);
        moss.albedo *= mix(vec3f(1.0), tint * max(1.0 + 3.2 * shoots.g, 0.15), resolved);
        moss.slope = (2.0 * shoots.gb - 0.8 * cushion.xy) * resolved;
        cover = mix(cover, smoothstep(1.0, 1.15, 0.55 * dome + 0.4 * cushion.z + thickness), resolved);
    }
    return mix_materials(under, moss, cover * shown);
}
