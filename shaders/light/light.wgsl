// How a surface answers light. Light is linear, and is given as what a white surface facing it would show.
#include common/gbuffer
#include light/around
#include light/dome

// Of light that meets stone, soil or a leaf squarely.
const REFLECTANCE = 0.04;
// The light that a leaf lets through, over what it gives back; and the roughness of its wax.
const LEAF_TRANSMITTANCE = vec3f(0.65, 0.78, 0.42);
const LEAF_ROUGHNESS = 0.55;
// The share of a pixel of foliage that is leaves at all angles, and not the one that its normal stands for.
const LEAF_DISORDER = 0.45;
// How far round a bump red, green and blue light spread within snow.
const SNOW_SPREAD = vec3f(0.1, 0.14, 0.2);
// The share of its light that the roughest metal gives back after several bounces, which GGX leaves out (Kulla and
// Conty 2017).
const MULTIPLE_SCATTERING = 0.6;

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// GGX, with Hammon's form of Smith's visibility and Schlick's Fresnel term.
fn specular(normal: vec3f, to_eye: vec3f, roughness: f32, reflectance: vec3f) -> vec3f {
    let half_way = normalize(to_eye + frame.light_direction);
    let alpha = max(roughness * roughness, 0.01);
    let cosines = saturate(normal * mat3x3f(half_way, frame.light_direction, to_eye));
    let spread = cosines.x * cosines.x * (alpha * alpha - 1.0) + 1.0;
    let seen = max(cosines.z, 0.15);
    let visibility = 0.5 / mix(2.0 * cosines.y * seen, cosines.y + seen, alpha);
    let fresnel = mix(reflectance, vec3f(1.0), fifth_power(1.0 - saturate(dot(half_way, to_eye))));
    return fresnel * (alpha * alpha / (spread * spread) * visibility * cosines.y);
}

// A cloud of leaves gives back light as a matt sphere does, and lets it through likewise on the other side.
fn leaf_diffuse(facing: f32, phase: f32) -> vec3f {
    let halves = 0.5 + vec2f(0.5, -0.5) * phase;
    let shares = mix(saturate(vec2f(facing, -facing)), halves * (0.2 + 0.467 * halves), LEAF_DISORDER);
    return shares.x + LEAF_TRANSMITTANCE * shares.y;
}

// The pits of the roughest surfaces trap their highlights. A leaf's wax has none.
fn polish(in: Surface) -> f32 {
    return select(max(saturate(3.6 - 3.4 * in.roughness), in.metal), 1.0, in.kind == LEAF) * in.open_sky;
}

fn reflectance_of(in: Surface) -> vec3f {
    return mix(vec3f(REFLECTANCE), in.albedo, in.metal);
}

// The share of the sun's light that goes to the eye.
fn answer_to_sun(in: Surface, to_eye: vec3f) -> vec3f {
    let facing = dot(in.normal, frame.light_direction);
    let spread = SNOW_SPREAD * select(0.0, in.inner_light, in.kind == SOLID);
    let matt_share = mix(1.0, MULTIPLE_SCATTERING * in.roughness * in.roughness, in.metal);
    let solid = saturate((facing + spread) / (1.0 + spread)) * matt_share;
    let phase = dot(to_eye, frame.light_direction);
    let diffuse = select(solid, leaf_diffuse(facing, phase), in.kind == LEAF);
    let roughness = select(in.roughness, min(in.roughness, LEAF_ROUGHNESS), in.kind == LEAF);
    // Against the sun, leaves hide each other's lit faces.
    let unhidden = select(1.0, (1.0 - LEAF_DISORDER) * (0.55 + 0.45 * phase), in.kind == LEAF);
    return in.albedo * diffuse + specular(in.normal, to_eye, roughness, reflectance_of(in)) * (polish(in) * unhidden);
}

// The light from around that goes to the eye. `open` is the normal, bent away from what crowds it.
fn answer_to_around(in: Surface, to_eye: vec3f, around: Around, open: vec3f) -> vec3f {
    var diffuse = irradiance(around, open) * (1.0 - in.metal);
    if in.kind == LEAF {
        diffuse += irradiance(around, -open) * LEAF_TRANSMITTANCE;
    }
    let mirror = reflect(-to_eye, in.normal);
    var mirrored = irradiance(around, normalize(mix(mirror, open, in.roughness * in.roughness)));
    if in.roughness < 0.5 && mirror.y > 0.0 {
        let under_sky = saturate(luminance(irradiance(around, UP)) / luminance(frame.sky_light));
        mirrored = mix(mean_sky(mirror) * under_sky, mirrored, 2.0 * in.roughness);
    }
    let grazing = fifth_power(1.0 - saturate(dot(in.normal, to_eye))) * pow(1.0 - 0.99 * in.roughness, 2.0);
    return in.albedo * diffuse + mirrored * mix(reflectance_of(in), vec3f(1.0), grazing) * polish(in);
}
