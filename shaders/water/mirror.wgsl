// What water reflects: the picture where that has it, and elsewhere the world's relief and the sky.
#include common/depth
#include light/air
#include light/sunlight

// Metres along a ray to where it is first tested against the relief, and the tests.
const NEAREST_RELIEF = 25.0;
const RELIEF_TESTS = f32(max(REFLECTION_STEPS * 2u / 3u, 3u));
// The `spread` of slopes between which reflections grow so blurred that the picture is no longer searched for them, and
// the relief only half as closely.
const BLURRING = vec2f(0.05, 0.1);

// What the picture shows along a reflected ray, and how sure that is.
fn in_picture(relative: vec3f, direction: vec3f, dither: f32) -> vec4f {
    var along = length(relative) * 0.02 + 0.3;
    let farthest = frame.relief_half * 16.0 + 2.0 * along;
    let growth = pow(farthest / along, 1.0 / f32(max(REFLECTION_STEPS, 1u)));
    let start = frame.clip_from_relative * vec4f(relative, 1.0);
    let per_metre = frame.clip_from_relative * vec4f(direction, 0.0);
    for (along *= pow(growth, dither); along < farthest; along *= growth) {
        let clip = start + per_metre * along;
        let uv = uv_from_clip(clip);
        if clip.w <= 0.0 || uv.y < 0.0 || uv.y >= 1.0 {
            break;
        }
        let behind = clip.w - depth_at(uv * frame.size);
        if behind > 0.0 && behind < along * (growth - 1.0) * 2.5 {
            return vec4f(textureSampleLevel(dry_texture, clamped, uv, 0.0).rgb, smoothstep(0.0, 0.05, uv.y));
        }
    }
    return vec4f(0.0);
}

// The picture's own clouds where it has that part of the sky. Elsewhere, and on rough water, they are smeared.
fn mirrored_sky(bounce: vec3f, spread: f32) -> vec3f {
    let clip = frame.clip_from_relative * vec4f(bounce, 0.0);
    let inside = saturate(4.0 * (1.0 - max(abs(clip.x), abs(clip.y)) / max(clip.w, 1e-3)));
    let uv = uv_from_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    let cloud = textureSampleLevel(cloud_texture, clamped, uv, 0.0);
    let sharp = inside * f32(depth_at(uv * frame.size) > FAR_AWAY) * fading(0.015, 0.08, spread);
    return mix(mean_sky(bounce), backdrop(bounce) * (1.0 - cloud.a) + cloud.rgb, sharp);
}

// The metres along a ray to the relief, or a negative number.
fn to_relief(world: vec3f, direction: vec3f, tests: f32, dither: f32) -> f32 {
    let farthest = min(2.0 * frame.relief_half / direction.y, frame.world_size.x);
    let growth = pow(max(farthest / NEAREST_RELIEF, 2.0), 1.0 / tests);
    var clearance = 1e3;
    for (var along = NEAREST_RELIEF * pow(growth, dither); along < farthest; along *= growth) {
        let at = world + direction * along;
        let sunk = relief_at(at.xz).height - at.y - 0.15 * frame.relief_spacing;
        if sunk > 0.0 {
            return mix(along, along / growth, sunk / (sunk + clearance));
        }
        clearance = -sunk;
    }
    return -1.0;
}

// The light of the land, as its coarse maps have it.
fn hillside(at: vec3f) -> vec3f {
    let height = relief_at(at.xz).height;
    let sunward = relief_at(at.xz + frame.light_direction.xz * frame.relief_spacing).height - height;
    let facing = saturate(0.8 * (frame.light_direction.y - sunward / frame.relief_spacing));
    let land = land_at(at.xz);
    let light = sun_at(height) * facing * mountain_shadow(vec3f(at.x, height, at.z)) * (1.0 - frame.weather.overcast);
    return mix(land.rgb, 0.4 * frame.land.canopy_color.rgb, land.a) * (0.8 * light + 0.55 * frame.sky_light);
}

// `spread` is the deviation of the slopes that are too small to see. Each frame takes one of them.
fn mirrored(relative: vec3f, normal: vec3f, spread: f32, dither: f32) -> vec3f {
    let ray = normalize(relative);
    // From aslant, only the sides that face the eye are seen.
    let facing = 1.1 * fading(0.0, 3.0 * spread + 1e-3, -ray.y) + 2.0 * (fract(dither * 3.0) - 0.5);
    var bounce = reflect(ray, normalize(normal - vec3f(ray.x, 0.0, ray.z) * (facing * spread)));
    bounce.y = max(abs(bounce.y), 0.005);
    let blurred = saturate((spread - BLURRING.x) / (BLURRING.y - BLURRING.x)) * saturate(length(relative) / 80.0 - 0.5);
    var found = vec4f(0.0);
    if REFLECTION_STEPS > 0u && blurred < 1.0 {
        found = in_picture(relative, bounce, dither) * vec4f(vec3f(1.0), 1.0 - blurred);
    }
    if found.a == 1.0 {
        return found.rgb;
    }
    let world = frame.eye + relative;
    let metres = to_relief(world, bounce, max(RELIEF_TESTS * (1.0 - 0.5 * blurred), 3.0), dither);
    // Haze has the colour of the sky that the hill hides, with no clouds to be made out.
    var distant = mirrored_sky(bounce, select(spread, 1.0, metres > 0.0));
    if metres > 0.0 {
        distant = mix(distant, hillside(world + bounce * metres), exp(-0.7 * metres * frame.weather.haze));
    }
    return mix(distant, found.rgb, found.a);
}
