// Lays the catalogue's swatches one over another, from the broadest to the finest. See `catalogue/bake/maps.rs`.
#include ground/point

// The sine of the least angle that a ray is taken to meet a swatch at: from the eye, and from the sun.
const LEAST_DESCENT = vec2f(0.16, 0.08);
// The noise that parts the ground among shifted copies of a swatch repeats over this many of its sides.
const PATCHWORK = 13.0;
// The pixels across a texel of the finest art between which a broad swatch is too blurred to show.
const BLURRED = vec2f(1.6, 7.0);

// Ground, as far as it has been built up.
struct Material {
    albedo: vec3f,
    roughness: f32,
    slope: vec2f,
    // The shares of the sky and of the sun that its own relief leaves it.
    open_sky: f32,
    sunlit: f32,
    leafy: f32,
    // Above its mean, in the depths of its swatches.
    height: f32,
}

fn smooth_material(albedo: vec3f, roughness: f32) -> Material {
    return Material(albedo, roughness, vec2f(0.0), 1.0, 1.0, 0.0, 0.0);
}

// One copy of a swatch.
struct Copy {
    // From metres in the plane to its texture coordinates.
    turn: mat2x2f,
    shift: vec2f,
    layer: i32,
    // The mip level at which a texel is about a pixel.
    level: f32,
}

fn height_in(copy: Copy, uv: vec2f) -> f32 {
    return textureSampleLevel(swatch_colors, plainly_repeating, uv, copy.layer, copy.level).a;
}

fn copy_of(swatch: SwatchLook, metres: f32, number: f32, level: f32) -> Copy {
    let luck = fract(number * vec3f(0.7549, 0.5698, 0.618) + 0.31 * swatch.layer);
    let is_grained = swatch.is_grained != 0u;
    let way = select(wave(luck.z + vec4f(0.25, 0.0, 0.0, 0.0)).xy, vec2f(1.0, 0.0), is_grained) / metres;
    let turn = mat2x2f(way, vec2f(-way.y, way.x));
    return Copy(turn, luck.xy * vec2f(1.0, f32(!is_grained || metres < 4.0)), i32(swatch.layer), level);
}

// Each patch of ground has a copy that is shifted and turned its own way. Where two meet, the higher shows.
fn copy_at(point: ShadingPoint, swatch: SwatchLook, metres: f32) -> Copy {
    let at = point.plane.at;
    let level = log2(point.pixel_metres * f32(textureDimensions(swatch_colors).x) / metres);
    if RELIEF_STEPS == 0u {
        return copy_of(swatch, metres, floor(8.0 * select(point.fine.r, point.broad.r, metres > 4.0)), level);
    }
    let among = 10.0 * noise_at(at / (PATCHWORK * metres), 3.5).r;
    let first = copy_of(swatch, metres, floor(among), level + 1.0);
    let second = copy_of(swatch, metres, floor(among) + 1.0, level + 1.0);
    let lead = height_in(second, second.turn * at + second.shift) - height_in(first, first.turn * at + first.shift);
    return copy_of(swatch, metres, floor(among + 0.5 + clamp(lead, -0.49, 0.49)), level);
}

// The metres that a ray moves in the plane for each one that it rises from the surface.
fn run_of(point: ShadingPoint, way: vec3f, least: f32) -> vec2f {
    let rise = dot(way, point.normal);
    return (way - point.normal * rise) * mat2x3f(point.plane.u, point.plane.v) / max(rise, least);
}

// The height at which a ray meets the relief. It is at `uv` at height 0, and moves by `run` up to height 1. Flat, a
// swatch is squeezed into streaks when seen aslant; this way its near sides show, and hide what is behind them.
fn met_at(copy: Copy, uv: vec2f, run: vec2f, dither: f32) -> f32 {
    let stride = 1.0 / f32(max(RELIEF_STEPS, 1u));
    var height = 1.0 - stride * dither;
    var clearance = stride;
    for (; height > 0.0; height -= stride) {
        let sunk = height_in(copy, uv + run * height) - height;
        if sunk > 0.0 {
            return height + stride * sunk / (sunk + clearance);
        }
        clearance = -sunk;
    }
    return max(height + stride - clearance, 0.0);
}

// The share of the sun that reaches a place in the relief.
fn sun_in(copy: Copy, uv: vec2f, run: vec2f, dither: f32) -> f32 {
    let start = height_in(copy, uv);
    var hidden = 0.0;
    for (var t = (0.3 + dither) / f32(RELIEF_STEPS / 2u + 1u); t < 1.0; t += 1.0 / f32(RELIEF_STEPS / 2u + 1u)) {
        let rise = t * t * 0.75 * (1.0 - start);
        hidden = max(hidden, (height_in(copy, uv + run * rise) - start - rise - 0.006) / (0.15 * rise + 0.012));
    }
    return 1.0 - saturate(hidden);
}

// How much of a tiling shows at a point. See `SurfaceLook`.
fn showing(point: ShadingPoint, tiling: vec4f, metres: f32) -> f32 {
    let whole = max(0.5 * COVER_REACH, 1.2 * metres);
    let beyond = select(1.0, smoothstep(0.2 * whole, whole, point.distance), tiling.w > 0.0);
    let blurred = smoothstep(BLURRED.x, BLURRED.y, metres / (1024.0 * point.pixel_metres)) * f32(metres > 4.0);
    return tiling.z * beyond * (1.0 - blurred) * saturate(0.12 * metres / point.pixel_metres - 0.5);
}

fn laid(under: Material, point: ShadingPoint, tiling: vec4f) -> Material {
    let swatch = swatches[u32(tiling.x)];
    let metres = swatch.metres * tiling.y;
    let shown = showing(point, tiling, metres);
    var out = under;
    if shown <= 0.0 {
        return out;
    }
    let copy = copy_at(point, swatch, metres);
    var uv = copy.turn * point.plane.at + copy.shift;
    let depth = swatch.depth * metres * shown * saturate(swatch.depth * metres / point.pixel_metres - 0.7);
    if RELIEF_STEPS > 0u && depth > 0.0 {
        let run = copy.turn * run_of(point, point.to_eye, LEAST_DESCENT.x) * depth;
        uv += run * (met_at(copy, uv - run * swatch.level, run, point.dither) - swatch.level);
        let to_sun = copy.turn * run_of(point, frame.light_direction, LEAST_DESCENT.y) * depth;
        out.sunlit *= sun_in(copy, uv, to_sun, fract(point.dither * 5.0));
    }
    let steps = copy.turn * mat2x2f(point.plane.per_pixel_x, point.plane.per_pixel_y) * SHARPNESS;
    let color = over_pixel(swatch_colors, uv, swatch.layer, steps[0], steps[1]);
    let shape = over_pixel(swatch_shapes, uv, swatch.layer, steps[0], steps[1]);
    // What is too small to see still shows only its tops from aslant, and its shadows, most against the sun.
    let unseen = smoothstep(-0.5, 3.5, copy.level);
    let tops = mix(vec4f(1.0), swatch.aslant, unseen * (fading(0.1, 0.7, dot(point.to_eye, point.normal)) - 0.6));
    let lean = shape.xy * 2.0 - 1.0;
    out.sunlit *= mix(1.0, shape.z, shown * unseen * (0.62 - 0.38 * dot(point.to_eye, frame.light_direction)));
    out.albedo *= mix(vec3f(1.0), color.rgb * tops.rgb * BRIGHTEST_TEXEL, shown);
    out.slope -= lean * copy.turn * (metres * shown * inverseSqrt(max(1.0 - dot(lean, lean), 0.1)));
    out.open_sky *= mix(1.0, min(shape.z * tops.a, 1.0), shown);
    out.leafy = max(out.leafy, shape.w * shown);
    out.height += (color.a - swatch.level) * shown;
    return out;
}

// `tilings` are the far, the coarse and the fine.
fn with_swatches(under: Material, point: ShadingPoint, tilings: mat3x4f) -> Material {
    if RELIEF_STEPS == 0u {
        // Where the far shows best, the fine is too small to see.
        let is_far = point.pixel_metres > 0.1;
        return laid(laid(under, point, tilings[1]), point, select(tilings[2], tilings[0], is_far));
    }
    var out = under;
    for (var index = 0; index < 3; index++) {
        out = laid(out, point, select(select(tilings[2], tilings[1], index == 1), tilings[0], index == 0));
    }
    return out;
}

// A surface's own.
fn tilings_of(point: ShadingPoint, id: u32) -> mat3x4f {
    let far = surfaces[id].far;
    let swatch = select(far.x, surfaces[id].sloping, point.plane.v.y > 0.0);
    return mat3x4f(vec4f(swatch, far.yzw), surfaces[id].coarse, surfaces[id].fine);
}
