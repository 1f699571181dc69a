// The bark of trunks, limbs and logs.
#include common/gbuffer
#include common/scales
#include ground/rock

// The times that bark repeats within its texture coordinates, round a limb and along it.
const BARK_REPEATS = vec2f(3.0, 1.7);
// The same for its fibres, which are filtered for a trunk of this many metres round.
const FIBRE_REPEATS = vec2f(5.0, 2.0);
const USUAL_GIRTH = 2.5;
// The scales of bark within the same coordinates, and the metres that a pixel covers when they have faded.
const SCALES = vec2f(64.0, 27.0);
const SCALES_FAR = 0.02;
// The metres that a pixel covers from where its card is sharp.
const CARD_TEXEL = 0.012;
// Metres up a trunk that moss climbs.
const MOSS_CLIMB = 1.6;
// Metres over which moss and lichen repeat.
const CRUST_SPAN = 4.3;
// Bark that is paler than this is a birch's: papery, and rough and dark only in patches and at the foot.
const PAPERY = 0.3;
const SCAR_TINT = vec3f(0.13, 0.12, 0.11);

struct Limb {
    relative: vec3f,
    // Metres above its tree's foot.
    height: f32,
    normal: vec3f,
    uv: vec2f,
    color: vec3f,
}

// The slope (xy) and change of brightness (z) of bark's scales, which from afar are fibres.
fn scaling(limb: Limb) -> vec3f {
    if CLOSE_DETAIL < 2u {
        return vec3f(0.0);
    }
    let pixel_metres = length(limb.relative) * frame.footprint;
    let blur = log2(pixel_metres / USUAL_GIRTH * PATTERN_SIZE * FIBRE_REPEATS.x);
    let fibres = noise_at(limb.uv * FIBRE_REPEATS, blur) - 0.5;
    let far = vec3f(fibres.aa, 2.2 * fibres.g);
    if pixel_metres > SCALES_FAR {
        return far;
    }
    let grit = noise_at(limb.uv * FIBRE_REPEATS * vec2f(4.0, 5.0), blur + 2.0) - 0.5;
    let near = 1.3 * scales(limb.uv * SCALES + 0.9 * fibres.ba + 0.3 * grit.ba, i32(SCALES.x));
    return mix(near + 0.2 * far + vec3f(grit.ab, 1.3 * grit.g), far, pixel_metres / SCALES_FAR);
}

// What tints paper by its dashes and bands (rgb), and how much of it is whole (a).
fn paper(limb: Limb) -> vec4f {
    let blur = log2(length(limb.relative) * frame.footprint * PATTERN_SIZE);
    // Round the limb and back, which leaves no seam.
    let uv = vec2f(2.0 * abs(limb.uv.x - 0.5), limb.uv.y);
    let dashes = noise_at(uv * vec2f(0.07, 0.9), blur);
    let scars = noise_at(uv * vec2f(0.14, 0.35), blur - 1.0);
    let rough = 0.55 * scars.b + 0.45 * scars.a + 0.2 * (dashes.g - 0.5) + 0.3 * exp(-1.3 * limb.height);
    let tint = (0.6 + 0.6 * scars.r) * (1.0 - 0.7 * smoothstep(0.58, 0.66, dashes.g));
    return vec4f(tint * (1.0 + (dashes.r - 0.5) * vec3f(0.2, 0.0, -0.3)), 1.0 - smoothstep(0.57, 0.6, rough));
}

// Noise through space. Laid from one side alone, it is drawn into streaks where a limb runs that way.
fn crusts_at(world: vec3f) -> vec4f {
    let noise = noise_at((world.xy + world.zz * vec2f(0.8, 0.4)) / CRUST_SPAN, 0.0);
    if CLOSE_DETAIL < 2u {
        return noise;
    }
    return 0.5 + 0.7 * (noise + noise_at((world.zy - world.xx * vec2f(0.8, 0.4)) / CRUST_SPAN, 0.0) - 1.0);
}

// Mossy at the foot and on top, and mottled with lichen. `stored` is from its card.
fn bark(limb: Limb, stored: vec3f, open_sky: f32) -> GBufferSample {
    let noise = crusts_at(frame.eye + limb.relative);
    let crust = mix(limb.color, vec3f(luminance(limb.color)), 0.8) * PALE_LICHEN * vec3f(0.8, 0.8, 0.68);
    let scaled = scaling(limb);
    // From near, the card's plates are only blur.
    let plates = mix(0.5, stored.r, saturate(0.45 + length(limb.relative) * frame.footprint / CARD_TEXEL));
    let shade = 1.7 * plates * max(1.0 + scaled.z, 0.2);
    var albedo = mix(limb.color * (0.4 + 0.9 * noise.r), crust, smoothstep(0.3, 0.7, noise.g)) * shade;
    var slope = vec2f(stored.b - 0.5 + scaled.x, scaled.y);
    if FINE_GROUND && limb.color.g > PAPERY {
        let paper = paper(limb);
        albedo = mix(albedo * SCAR_TINT, limb.color * paper.rgb, paper.a);
        slope *= 1.0 - 0.9 * paper.a;
    }
    let damp = 0.22 * saturate(1.0 - limb.height / MOSS_CLIMB) * (0.9 + limb.normal.y);
    let moss = 0.75 * smoothstep(0.64, 0.8, 0.6 * noise.a + 0.4 * noise.g + damp + 0.2 * (stored.r - 0.5));
    albedo = mix(albedo, MOSS_COLOR * (0.7 * noise.g + 0.45 * shade), moss);
    let furrowed = limb.normal + cross(limb.normal, UP) * slope.x + UP * slope.y;
    return GBufferSample(albedo, open_sky, furrowed, SOLID, 1.0);
}
