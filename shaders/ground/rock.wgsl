// Bedrock and loose stones. Their swatches repeat, so this adds what runs on through a whole mountain.
#include ground/moss

// The metres over which beds repeat, on a small mountain.
const BEDS_SPAN = 110.0;
// The metres over which stains repeat, likewise.
const STAIN_SPAN = 230.0;
// The metres over which seeps repeat, and what they tint it.
const SEEP_SPAN = 31.0;
const SEEP_TINT = vec3f(0.5, 0.5, 0.52);
// How much paler and warmer scree is where it has lately fallen.
const FRESH_FALLS = vec3f(1.15, 0.95, 0.7);
// The metres above water up to which loose stones have been rolled.
const WASHED = 0.8;
// What tints stone under trees.
const FOREST_GRIME = vec3f(0.6, 0.6, 0.46);

// The height over a place of one bed, to which the others are parallel.
fn bed_height(xz: vec2f) -> f32 {
    if !HAS_FOLDED_BEDS {
        return -dot(xz, frame.land.bedding_dip);
    }
    // Filtered here, since a sampler's weights are too coarse for texels this wide.
    let size = vec2f(textureDimensions(bedding_texture));
    let at = (xz * frame.per_world_size + 0.5) * size - 0.5;
    let corners = textureGather(0, bedding_texture, clamped, (floor(at) + 1.0) / size);
    let rows = mix(corners.wx, corners.zy, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}

// A line through the noise gives beds of every thickness, which thicken and thin as they go.
fn strata(point: ShadingPoint, bed: f32, swing: vec3f) -> vec3f {
    let folded = bed / frame.boldness + point.broad.r * select(22.0, 2.0, HAS_FOLDED_BEDS) + point.fine.r;
    let level = point.plane.blur + log2(NOISE_SIDE / (BEDS_SPAN * frame.boldness));
    let beds = noise_at(vec2f(0.01 * point.broad.a, folded / BEDS_SPAN), level) - 0.5;
    return 1.0 + 3.6 * beds.g * swing + 2.4 * beds.a * swing.b;
}

// Noise that repeats over some metres across a face and far more down it, and runs on round every edge.
fn streaks(point: ShadingPoint, metres: f32) -> vec4f {
    let at = (point.world.xz + point.world.y * vec2f(0.11, 0.07)) / metres;
    return noise_at(at, point.plane.blur + log2(NOISE_SIDE / metres));
}

// 1 where water has run down a face, and 0 where rock has lately fallen from it.
fn staining(point: ShadingPoint) -> f32 {
    if CLOSE_DETAIL == 0u {
        return smoothstep(0.36, 0.68, 0.6 * point.broad.b + 0.4 * point.fine.r);
    }
    let noise = streaks(point, STAIN_SPAN * frame.boldness);
    return smoothstep(0.36, 0.68, 0.6 * noise.a + 0.4 * noise.g);
}

// 1 in the black streaks where water seeps from a face.
fn seepage(point: ShadingPoint) -> f32 {
    let noise = streaks(point, SEEP_SPAN);
    let sheer = fading(0.3, 0.7, point.normal.y);
    return smoothstep(0.5, 0.66, 0.5 * noise.a + 0.5 * noise.g + 0.5 * (point.broad.g - 0.5)) * sheer;
}

// Scree is sorted into tongues of blocks and of gravel, and its largest blocks roll to where the slope eases.
fn rock_tilings(point: ShadingPoint, id: u32, shore: f32) -> mat3x4f {
    var tilings = tilings_of(point, id);
    if surfaces[id].loose == 0.0 {
        tilings[0].y *= frame.boldness;
        return tilings;
    }
    let blocky = 0.6 * point.broad.b + 0.4 * point.fine.r + 0.9 * (min(point.normal.y, 0.92) - 0.83);
    tilings[1].z *= 0.3 + 0.7 * smoothstep(0.4, 0.56, blocky);
    if HAS_WATER && shore < WASHED * 2.0 * point.fine.g {
        tilings[1].z *= 0.5;
        tilings[2] = vec4f(frame.land.shingle, 1.0, 1.0, 0.0);
    }
    return tilings;
}

// On a face, the swatches run with the beds. `datum` is the `bed_height`.
fn along_beds(point: ShadingPoint, id: u32, datum: f32) -> ShadingPoint {
    var moved = point;
    moved.plane.at.y -= datum * point.plane.v.y * (1.0 - surfaces[id].loose);
    return moved;
}

fn rock_material(point: ShadingPoint, color: vec3f, id: u32, tilings: mat3x4f) -> Material {
    let datum = bed_height(point.world.xz);
    let blotches = 0.7 + 0.35 * point.broad.g + 0.25 * point.fine.g;
    let sorted = 0.1 + 0.7 * point.fine.b + 0.9 * point.broad.r + (point.fine.a - 0.5) * FRESH_FALLS;
    var tint = strata(point, point.world.y - datum, surfaces[id].strata) * mix(vec3f(1.0), sorted, surfaces[id].loose);
    tint *= mix(surfaces[id].fresh, surfaces[id].stained, staining(point));
    if CLOSE_DETAIL > 1u {
        tint *= mix(vec3f(1.0), SEEP_TINT, seepage(point) * (1.0 - surfaces[id].loose));
    }
    // Dust and crusts dull it in patches.
    let dulled = mix(color, vec3f(luminance(color)), smoothstep(0.2, 1.3, point.fine.a + 0.5 * point.broad.b - 0.25));
    let smooth_rock = smooth_material(dulled * tint * blotches, surfaces[id].roughness);
    return with_swatches(smooth_rock, along_beds(point, id, datum), tilings);
}

// Under trees stone is dark with damp, and has moss on its upper sides.
fn overgrown(rock: Material, point: ShadingPoint, canopy: f32) -> Material {
    let shaded = smoothstep(0.1, 0.5, canopy) * saturate(2.0 - 2.0 * point.distance / NEARFIELD_REACH.y);
    if CLOSE_DETAIL == 0u || shaded == 0.0 {
        return rock;
    }
    var stone = rock;
    stone.albedo *= mix(vec3f(1.0), FOREST_GRIME, shaded);
    return with_moss(stone, point, shaded * (1.6 * point.fine.g + 0.7 * point.normal.y - 0.75 + fraying(point)));
}
