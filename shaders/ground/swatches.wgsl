// Lays the catalogue's swatches one over another, from the broadest to the finest. See `catalogue/bake/maps.rs`.
#include ground/point

// The sine of the least angle that a ray is taken to meet a swatch at: from the eye, and from the sun.
const LEAST_DESCENT = vec2f(0.16, 0.08);
// The noise that parts the ground among shifted copies of a swatch repeats over this many of its sides.
const PATCHWORK = 13.0;
// The share of the ground on which the higher of two copies shows.
const CONTESTED = 0.4;
// The pixels of a relief's depth that one step of a ray may pass.
const STEP_PIXELS = 2.5;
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

// A swatch at one scale, as a pixel sees it.
struct Laying {
    swatch: SwatchLook,
    metres: f32,
    // Across it, in the picture.
    pixels: f32,
    shown: f32,
}

// See `SurfaceLook` for what a tiling is.
fn laying_of(point: ShadingPoint, tiling: vec4f) -> Laying {
    let swatch = swatches[u32(tiling.x)];
    let metres = swatch.metres * tiling.y;
    let pixels = metres / point.pixel_metres;
    let whole = max(0.5 * COVER_REACH, 1.2 * metres);
    let beyond = select(1.0, smoothstep(0.2, 1.0, point.distance / whole), tiling.w > 0.0);
    let blurred = smoothstep(BLURRED.x, BLURRED.y, pixels / 1024.0) * f32(metres > 4.0);
    return Laying(swatch, metres, pixels, tiling.z * beyond * (1.0 - blurred) * saturate(0.12 * pixels - 0.5));
}

// One copy of a swatch.
struct Copy {
    // From metres in the plane to its texture coordinates.
    turn: mat2x2f,
    // The point's.
    uv: vec2f,
    layer: i32,
    // The mip level at which a texel is about a pixel.
    level: f32,
}

// One mip level is half the work of two.
fn height_in(copy: Copy, uv: vec2f) -> f32 {
    return textureSampleLevel(swatch_colors, plainly_repeating, uv, copy.layer, round(copy.level)).a;
}

fn copy_of(it: Laying, at: vec2f, number: f32, level: f32) -> Copy {
    let luck = fract(number * vec3f(0.7549, 0.5698, 0.618) + 0.31 * it.swatch.layer);
    let is_grained = it.swatch.is_grained != 0u;
    let way = select(wave(luck.z + vec4f(0.25, 0.0, 0.0, 0.0)).xy, vec2f(1.0, 0.0), is_grained) / it.metres;
    let turn = mat2x2f(way, vec2f(-way.y, way.x));
    let shift = luck.xy * vec2f(1.0, f32(!is_grained || it.metres < 4.0));
    return Copy(turn, turn * at + shift, i32(it.swatch.layer), level);
}

// Each patch of ground has a copy that is shifted and turned its own way. Where two meet, the higher shows.
fn copy_at(point: ShadingPoint, it: Laying) -> Copy {
    let at = point.plane.at;
    let level = it.swatch.levels - log2(it.pixels);
    if RELIEF_STEPS == 0u {
        return copy_of(it, at, floor(8.0 * select(point.fine.r, point.broad.r, it.metres > 4.0)), level);
    }
    var among = 10.0 * noise_at(at / (PATCHWORK * it.metres), 4.0).r;
    if abs(fract(among) - 0.5) < 0.5 * CONTESTED {
        let first = copy_of(it, at, floor(among), level + 1.0);
        let second = copy_of(it, at, floor(among) + 1.0, level + 1.0);
        among += CONTESTED * clamp(height_in(second, second.uv) - height_in(first, first.uv), -0.5, 0.5);
    }
    return copy_of(it, at, round(among), level);
}

// The metres that a ray moves in the plane for each one that it rises from the surface.
fn run_of(point: ShadingPoint, way: vec3f, least: f32) -> vec2f {
    let rise = dot(way, point.normal);
    return (way - point.normal * rise) * mat2x3f(point.plane.u, point.plane.v) / max(rise, least);
}

// The height at which a ray meets the relief. It is at `uv` at height 0, and moves by `run` up to height 1. Flat, a
// swatch is squeezed into streaks when seen aslant; this way its near sides show, and hide what is behind them.
fn met_at(copy: Copy, uv: vec2f, run: vec2f, stride: f32, dither: f32) -> f32 {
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
fn sun_in(copy: Copy, uv: vec2f, run: vec2f, stride: f32, dither: f32) -> f32 {
    let start = height_in(copy, uv);
    var hidden = 0.0;
    for (var t = (0.15 + 0.85 * dither) * stride; t < 1.0; t += stride) {
        let rise = t * t * 0.75 * (1.0 - start);
        hidden = max(hidden, (height_in(copy, uv + run * rise) - start - rise - 0.006) / (0.15 * rise + 0.012));
    }
    return 1.0 - saturate(hidden);
}

fn slope_in(shape: vec4f, copy: Copy, it: Laying) -> vec2f {
    let lean = 1.0 - shape.xy * 2.0;
    return lean * copy.turn * (it.metres * it.shown * inverseSqrt(max(1.0 - dot(lean, lean), 0.1)));
}

fn laid(under: Material, point: ShadingPoint, tiling: vec4f) -> Material {
    let it = laying_of(point, tiling);
    let swatch = it.swatch;
    let shown = it.shown;
    var out = under;
    if shown <= 0.0 {
        return out;
    }
    let copy = copy_at(point, it);
    var uv = copy.uv;
    let deep_pixels = swatch.depth * it.pixels * point.relief;
    if RELIEF_STEPS > 0u && deep_pixels > 0.7 {
        let depth = swatch.depth * it.metres * shown * saturate(deep_pixels - 0.7);
        let stride = clamp(STEP_PIXELS / (deep_pixels * shown), 1.0 / f32(max(RELIEF_STEPS, 2u)), 0.5);
        let run = copy.turn * run_of(point, point.to_eye, LEAST_DESCENT.x) * depth;
        uv += run * (met_at(copy, uv - run * swatch.level, run, stride, point.dither) - swatch.level);
        let to_sun = copy.turn * run_of(point, frame.light_direction, LEAST_DESCENT.y) * depth;
        out.sunlit *= sun_in(copy, uv, to_sun, 2.0 * stride, fract(point.dither * 5.0));
    }
    let steps = copy.turn * mat2x2f(point.plane.per_pixel_x, point.plane.per_pixel_y) * SHARPNESS;
    let color = over_pixel(swatch_colors, uv, swatch.layer, steps[0], steps[1]);
    let shape = over_pixel(swatch_shapes, uv, swatch.layer, steps[0], steps[1]);
    // What is too small to see still shows only its tops from aslant, and its shadows, most against the sun.
    let unseen = smoothstep(-0.5, 3.5, copy.level);
    let tops = mix(vec4f(1.0), swatch.aslant, unseen * (fading(0.1, 0.7, dot(point.to_eye, point.normal)) - 0.6));
    out.sunlit *= mix(1.0, shape.z, shown * unseen * (0.62 - 0.38 * dot(point.to_eye, frame.light_direction)));
    out.albedo *= mix(vec3f(1.0), color.rgb * tops.rgb * BRIGHTEST_TEXEL, shown);
    out.slope += slope_in(shape, copy, it);
    out.open_sky *= mix(1.0, min(shape.z * tops.a, 1.0), shown);
    out.leafy = max(out.leafy, shape.w * shown);
    out.height += (color.a - swatch.level) * shown;
    return out;
}

// `tilings` are the far, the coarse and the fine.
fn nth_tiling(tilings: mat3x4f, index: i32) -> vec4f {
    return select(select(tilings[2], tilings[1], index == 1), tilings[0], index == 0);
}

// A loop that starts from this is also one that no driver writes out three times.
fn broadest_shown(point: ShadingPoint, tilings: mat3x4f) -> i32 {
    return i32(swatches[u32(tilings[0].x)].metres * tilings[0].y > 1024.0 * BLURRED.y * point.pixel_metres);
}

fn with_swatches(under: Material, point: ShadingPoint, tilings: mat3x4f) -> Material {
    if RELIEF_STEPS == 0u {
        // Where the far shows best, the fine is too small to see.
        let is_far = point.pixel_metres > 0.1;
        return laid(laid(under, point, tilings[1]), point, select(tilings[2], tilings[0], is_far));
    }
    var out = under;
    for (var index = broadest_shown(point, tilings); index < 3; index++) {
        out = laid(out, point, nth_tiling(tilings, index));
    }
    return out;
}

// The slope and the height that `with_swatches` would give, roughly. The slope is left at 0 unless it is wanted.
fn relief_of(point: ShadingPoint, tilings: mat3x4f, wants_slope: bool) -> vec3f {
    var relief = vec3f(0.0);
    for (var index = broadest_shown(point, tilings); index < 3; index++) {
        let it = laying_of(point, nth_tiling(tilings, index));
        if it.shown > 0.0 {
            let copy = copy_at(point, it);
            relief.z += (height_in(copy, copy.uv) - it.swatch.level) * it.shown;
            if wants_slope {
                let level = round(copy.level);
                let shape = textureSampleLevel(swatch_shapes, plainly_repeating, copy.uv, copy.layer, level);
                relief += vec3f(slope_in(shape, copy, it), 0.0);
            }
        }
    }
    return relief;
}

// A surface's own.
fn tilings_of(point: ShadingPoint, id: u32) -> mat3x4f {
    let far = surfaces[id].far;
    let swatch = select(far.x, surfaces[id].sloping, point.plane.v.y > 0.0);
    return mat3x4f(vec4f(swatch, far.yzw), surfaces[id].coarse, surfaces[id].fine);
}
