// Bedrock and loose stones.
#include ground/moss

// The metres over which beds repeat, on a small mountain.
const BEDS_SPAN = 110.0;
// The metres over which stains repeat, likewise.
const STAIN_SPAN = 230.0;
// The metres over which seeps repeat, and what they tint it.
const SEEP_SPAN = 31.0;
const SEEP_TINT = vec3f(0.42, 0.43, 0.45);
// The metres between which the fine pattern hands over to the coarse, which up close is only blur.
const CLOSE_ROCK = vec2f(4.0, 30.0);
// The metres between which scree's larger stones take over from the real ones near the eye.
const RUBBLE = vec2f(12.0, 60.0);
// How bright the ground is between the real stones.
const AMONG_STONES = 0.42;
// The height of the patterns of bedrock and of scree, as a share of their span.
const ROCK_DEPTH = vec2f(0.04, 0.035);
// The layers of chips in rock's relief, and about how many metres of each show.
const CHIPS = 7.0;
const CHIP_WIDTH = 0.06;
// The metres over which chips and crystals repeat.
const CHIP_SPAN = 1.9;
const CRYSTAL_SPAN = 0.13;
// How much paler and warmer scree is where it has lately fallen.
const FRESH_FALLS = vec3f(1.15, 0.95, 0.7);
// Metres over which lichen repeats, and to which it shows; and what its pale and dark crusts tint rock by.
const LICHEN_SPAN = 2.3;
const LICHEN_REACH = 60.0;
const PALE_LICHEN = vec3f(1.3, 1.33, 1.2);
const DARK_LICHEN = vec3f(0.62, 0.6, 0.56);
// What tints stone under trees.
const FOREST_GRIME = vec3f(0.6, 0.6, 0.46);

// The height over a place of one bed, to which the others are parallel.
fn bed_height(xz: vec2f) -> f32 {
    if !HAS_FOLDED_BEDS {
        return -dot(xz, frame.land.bedding_dip);
    }
    // Filtered here, since a sampler's weights are too coarse for texels this wide.
    let size = vec2f(textureDimensions(bedding_texture));
    let at = (xz / frame.world_size + 0.5) * size - 0.5;
    let corners = textureGather(0, bedding_texture, clamped, (floor(at) + 1.0) / size);
    let rows = mix(corners.wx, corners.zy, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}

// On a face, patterns are shifted to run with the beds.
fn along_beds(point: ShadingPoint) -> ShadingPoint {
    var bedded = point;
    let height = bed_height(point.world.xz);
    bedded.plane.at.y -= height * point.plane.v.y;
    bedded.bed = point.world.y - height;
    return bedded;
}

// How much of the coarse pattern shows. Scree is sorted into tongues of blocks and of gravel.
fn coarseness(point: ShadingPoint, id: u32) -> f32 {
    let tongues = 0.2 + smoothstep(0.42, 0.6, 0.6 * point.broad.b + 0.4 * point.fine.r);
    let sorted = select(0.7, tongues, CLOSE_DETAIL > 0u);
    return mix(1.0, sorted * smoothstep(RUBBLE.x, RUBBLE.y, point.distance), surfaces[id].loose);
}

// Follows the eye's ray into rock's relief, from the coarse pattern to the fine.
fn into_rock(point: ShadingPoint, normal: vec3f, id: u32) -> ShadingPoint {
    let depth = mix(ROCK_DEPTH.x, ROCK_DEPTH.y, surfaces[id].loose);
    let coarse = surfaces[id].coarse * vec3f(1.0, sqrt(frame.boldness), coarseness(point, id));
    let block = standing(point, normal, coarse, point.coarse_shift, depth);
    return standing(block, normal, surfaces[id].fine, point.fine_shift * 0.3, depth);
}

// The relief that shows from afar, and that snow settles in. See `pattern`.
fn crags(point: ShadingPoint, id: u32) -> vec4f {
    let tiling = surfaces[id].crags * vec3f(1.0, frame.boldness, 0.15 + 1.2 * point.broad.a);
    // Cracks that are metres wide would look painted on, so from near only the facets show.
    let cracks = saturate(point.pixel_metres * 2.0 / frame.boldness);
    let warp = point.broad.rg * vec2f(0.2, 0.05);
    var relief = pattern(point.plane, tiling, warp) * vec4f(1.0, 1.0, cracks, 1.0);

    let coarse = surfaces[id].coarse * vec3f(1.0, sqrt(frame.boldness), 1.0);
    let shown = saturate(2.0 - 16.0 * point.pixel_metres / coarse.y) * coarseness(point, id);
    if shown > 0.0 {
        relief += pattern(point.plane, coarse, point.coarse_shift) * shown;
    }
    return relief;
}

// Adds what shows at arm's length: the scars of fallen chips, and crystals.
fn chipped(point: ShadingPoint, relief: vec4f) -> vec4f {
    let shown = 1.0 - point.pixel_metres / CHIP_WIDTH;
    if CLOSE_DETAIL < 2u || shown <= 0.0 {
        return relief;
    }
    let noise = mottling(point.plane, CHIP_SPAN) - 0.5;
    let chip = terrace(CHIPS * (noise.r + 0.15 * noise.g + 0.5 * relief.w));
    let crystals = mottling(point.plane, CRYSTAL_SPAN) - 0.5;
    let grain = vec3f(0.4 * crystals.ba, 0.8 * crystals.g);
    // The nearer the eye, the more the pattern is only blur.
    let kept = relief.xyz * (1.0 - 0.55 * pow(shown, 5.0));
    return vec4f(kept + (chip * vec3f(0.7, 0.7, 0.62) + grain) * shown, relief.w);
}

fn rock_relief(point: ShadingPoint, id: u32, crags: vec4f) -> vec4f {
    if point.nearness == 0.0 {
        return crags;
    }
    let close = 1.0 - smoothstep(CLOSE_ROCK.x, CLOSE_ROCK.y, point.distance);
    let fine = fine_pattern(point, surfaces[id].fine, point.fine_shift * 0.3);
    let subdued = crags * (1.0 - vec4f(0.35, 0.35, 0.6, 0.5) * close);
    let near = fine * (1.0 + vec4f(0.0, 0.0, 0.3, 1.0) * close);
    if surfaces[id].loose == 0.0 {
        return subdued + chipped(point, near);
    }
    return subdued + near;
}

// A line through the noise gives beds of every thickness, which thicken and thin as they go.
fn strata(point: ShadingPoint, swing: vec3f) -> vec3f {
    let folded = point.bed / frame.boldness + point.broad.r * select(22.0, 2.0, HAS_FOLDED_BEDS) + point.fine.r;
    let level = point.plane.blur + log2(PATTERN_SIZE / (BEDS_SPAN * frame.boldness));
    let beds = noise_at(vec2f(0.01 * point.broad.a, folded / BEDS_SPAN), level) - 0.5;
    return 1.0 + 3.6 * beds.g * swing + 2.4 * beds.a * swing.b;
}

// Noise that repeats over some metres across a face and far more down it, and runs on round every edge.
fn streaks(point: ShadingPoint, metres: f32) -> vec4f {
    let at = (point.world.xz + point.world.y * vec2f(0.11, 0.07)) / metres;
    return noise_at(at, point.plane.blur + log2(PATTERN_SIZE / metres));
}

// 1 where water has run down a face, and 0 where rock has lately fallen from it.
fn staining(point: ShadingPoint) -> f32 {
    if CLOSE_DETAIL < 2u {
        return smoothstep(0.36, 0.68, 0.6 * point.broad.b + 0.4 * point.fine.r);
    }
    let noise = streaks(point, STAIN_SPAN * frame.boldness);
    return smoothstep(0.36, 0.68, 0.6 * noise.a + 0.4 * noise.g);
}

// 1 in the black streaks where water seeps from a face.
fn seepage(point: ShadingPoint) -> f32 {
    let noise = streaks(point, SEEP_SPAN);
    return smoothstep(0.5, 0.64, 0.5 * noise.a + 0.5 * noise.g + 0.5 * (point.broad.g - 0.5)) * point.sheer;
}

// Crusts grow in colonies, on what stands proud.
fn lichen(point: ShadingPoint, height: f32) -> vec3f {
    if point.distance > LICHEN_REACH {
        return vec3f(1.0);
    }
    let noise = mottling(point.plane, LICHEN_SPAN);
    let colony = 0.35 * (point.fine.a - 0.5) + 0.04 * height;
    let pale = smoothstep(0.6, 0.63, 0.4 * noise.b + 0.6 * noise.g + colony);
    let dark = smoothstep(0.54, 0.66, 0.5 * noise.g + 0.5 * noise.a + 0.3 * (point.fine.r - 0.5));
    let tint = mix(mix(vec3f(1.0), DARK_LICHEN, dark), PALE_LICHEN, pale) * (0.75 + 0.5 * noise.g);
    return mix(tint, vec3f(1.0), smoothstep(0.4, 1.0, point.distance / LICHEN_REACH));
}

fn rock_material(point: ShadingPoint, color: vec3f, id: u32, relief: vec4f) -> Material {
    let blotches = 0.7 + 0.35 * point.broad.g + 0.25 * point.fine.g;
    let sorted = 0.1 + 0.7 * point.fine.b + 0.9 * point.broad.r + (point.fine.a - 0.5) * FRESH_FALLS;
    let fans = mix(vec3f(1.0), sorted, surfaces[id].loose);
    let weathering = mix(surfaces[id].fresh, surfaces[id].stained.rgb, staining(point));
    var tint = strata(point, surfaces[id].strata) * weathering;
    if CLOSE_DETAIL > 1u {
        tint *= mix(vec3f(1.0), SEEP_TINT, seepage(point) * (1.0 - surfaces[id].loose));
        tint *= mix(1.0, AMONG_STONES, surfaces[id].loose * saturate(1.0 - point.distance / RUBBLE.x));
        tint *= mix(lichen(point, relief.w), vec3f(1.0), max(0.7 * surfaces[id].loose, surfaces[id].clean));
    }
    let brightness = blotches * fans * max(1.0 + relief.z, 0.15);
    return Material(color * tint * brightness, surfaces[id].roughness, relief.xy);
}

// Under trees stone is dark with damp, and has moss on its upper sides.
fn overgrown(rock: Material, point: ShadingPoint, normal: vec3f, canopy: f32) -> Material {
    let shaded = smoothstep(0.1, 0.5, canopy) * saturate(2.0 - 2.0 * point.distance / NEARFIELD_REACH.y);
    if shaded == 0.0 {
        return rock;
    }
    let noise = mottling(point.plane, 2.0 * LICHEN_SPAN);
    let upward = bumped(normal, point.plane, rock.slope).y;
    let thickness = 3.0 * (0.6 * noise.r + 0.4 * noise.g + 0.3 * upward + 0.35 * shaded) - 2.65;
    let stone = Material(rock.albedo * mix(vec3f(1.0), FOREST_GRIME, shaded), rock.roughness, rock.slope);
    return with_moss(stone, point, thickness, 1.0);
}
