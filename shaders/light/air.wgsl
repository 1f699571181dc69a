// Clear air, haze and mist.
#include light/clouds

// Air scatters blue most.
const HAZE_SCATTERING = vec3f(0.62, 0.92, 1.5);
// The share of the sky's mean radiance that thick air in shadow has.
const SHADED_AIR = 0.55;
// In halves of the world's relief: how deep mist lies, and the span over which its patches repeat.
const MIST_DEPTH = 0.1;
const MIST_PATCHES = 22.0;
// The share of the absorption over a metre of depth, down and back, that a metre of sight has.
const MURK = 0.35;
// The mean slope of the waves that are seen at a grazing angle.
const FAR_WAVES = 0.16;

// The part of the haze's colour that air in shadow lacks, since only the sky lights it.
fn sun_in_haze(haze: vec3f) -> vec3f {
    return max(haze * 0.85 - frame.sky_light * SHADED_AIR, vec3f(0.0)) * (1.0 - frame.weather.overcast);
}

fn mist_color(direction: vec3f, sunlit: f32) -> vec3f {
    let glow = 0.25 + 0.12 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.5), 5.0);
    return frame.sky_light * 0.9 + sun_at(frame.relief_middle) * (glow * sunlit);
}

// The mean of exp(-h) as h runs from `a` to `b`.
fn mean_density(a: f32, b: f32) -> f32 {
    let low = max(min(a, b), 0.0);
    let span = max(max(a, b) - low, 1e-3);
    return exp(-low) * (1.0 - exp(-span)) / span;
}

// The sea of mist that a world with no country around it stands in.
fn mist_sea(direction: vec3f) -> vec3f {
    let distance = (frame.eye.y - frame.wall_foot) / max(-direction.y, 1e-3);
    let extent = max(frame.world_size.x, frame.world_size.y);
    let uv = (frame.eye.xz + direction.xz * distance) / (extent * 5.0) + frame.weather.drift / frame.weather.span;
    let billows = noise_at(uv, 1.0 + log2(max(distance / extent, 1.0)));
    let crests = smoothstep(0.25, 0.8, 0.6 * billows.b + 0.4 * billows.r);
    let color = mix(frame.sky_light * 1.6, mist_color(direction, 1.0 - frame.weather.overcast) * 1.3, crests);
    return mix(haze_color(direction), color, exp(-distance / (extent * 7.0)));
}

// What the air does to a surface's light on its way to the eye.
struct Air {
    passed: vec3f,
    added: vec3f,
}

fn veiled(air: Air, color: vec3f, passed: vec3f) -> Air {
    return Air(air.passed * passed, mix(color, air.added, passed));
}

// Mist lies in patches on the valleys' floors.
fn mist_passed(world: vec3f, distance: f32, valley_floor: f32) -> f32 {
    let span = max(frame.relief_half * MIST_PATCHES, 0.3 * frame.weather.span);
    let uv = world.xz / span - frame.weather.drift / frame.weather.span;
    let phases = uv.xyxy * vec4f(2.3, 3.1, 5.9, -6.7) + uv.yxyx * vec4f(1.1, -1.7, 4.3, 3.7);
    let patches = dot(wave(phases), vec4f(0.25));
    let extinction = frame.weather.mist * smoothstep(-0.6, 0.6, patches) / (frame.relief_half * 1.3);
    let heights = abs(vec2f(frame.eye.y, world.y) - valley_floor) / (frame.relief_half * MIST_DEPTH);
    return exp(-distance * extinction * mean_density(heights.x, heights.y));
}

// Haze thins with height.
fn haze_passed(world: vec3f, distance: f32) -> vec3f {
    let heights = (vec2f(frame.eye.y, world.y) - frame.relief_middle + frame.relief_half) / frame.weather.haze_height;
    let depth = distance * frame.weather.haze * mean_density(heights.x, heights.y);
    // A low sun has little blue left for the air to scatter.
    return exp(-depth * mix(HAZE_SCATTERING, vec3f(0.95), saturate(3.5 * (1.0 - frame.key))));
}

// What white would show, lying in the open at sea level.
fn level_daylight() -> vec3f {
    return frame.low_light * (saturate(frame.light_direction.y) * (1.0 - frame.weather.share)) + frame.sky_light;
}

// What passes the haze along as much of a ray as is ever searched for shadows.
fn searched_haze(direction: vec3f) -> vec3f {
    let searched = AIR_REACH * frame.weather.span;
    return haze_passed(frame.eye + direction * searched, searched);
}

// The light that the shadows in the air take from a ray's haze. `sunlit` is the share of it that the sun reaches.
fn shadows_in_air(haze: vec3f, passed: vec3f, sunlit: f32) -> vec3f {
    return sun_in_haze(haze) * (1.0 - sunlit) * (1.0 - passed);
}

// The ocean past all that is drawn, whose waves are too small to see but tilt it toward the eye.
fn open_sea(direction: vec3f) -> vec3f {
    let distance = max(frame.eye.y - frame.land.sea_level, 1.0) / max(-direction.y, 1e-4);
    let grazing = 1.0 - saturate(FAR_WAVES - direction.y);
    let daylight = level_daylight();
    let sky = mean_sky(vec3f(direction.x, 2.0 * FAR_WAVES - direction.y, direction.z));
    let water = mix(frame.land.deep_water.rgb * daylight, sky, mix(0.05, 1.0, pow(grazing, 5.0)));
    let passed = haze_passed(frame.eye + direction * distance, min(distance, 2.0 * frame.weather.span));
    return mix(haze_color(direction), water, passed);
}

// The metres that a ray goes under water before it reaches the surface. Negative for an eye above it.
fn water_ahead(direction: vec3f) -> f32 {
    return select(-1.0, frame.eye_depth / max(direction.y, 1e-3), HAS_WATER);
}

// For an eye under water. What is above the surface is seen through only the water below it.
fn through_water(direction: vec3f, distance: f32) -> Air {
    let path = min(distance, water_ahead(direction));
    let passed = exp(-path * (frame.land.water_absorption.rgb * MURK));
    let daylight = level_daylight();
    let dimmed = exp(-frame.eye_depth * frame.land.water_absorption.rgb * MURK);
    let glow = frame.land.deep_water.rgb * daylight * dimmed * (2.0 + 1.5 * direction.y);
    return Air(passed * dimmed, glow * (1.0 - passed));
}

// `uv` is where the picture shows the point.
fn air_to(relative: vec3f, uv: vec2f, valley_floor: f32) -> Air {
    let world = frame.eye + relative;
    let distance = length(relative);
    let direction = relative / distance;
    if water_ahead(direction) > 0.0 {
        return through_water(direction, distance);
    }
    let mist = mist_passed(world, distance, valley_floor);
    let slow = textureSampleLevel(cloud_span_texture, clamped, uv, 0.0);
    var air = Air(vec3f(mist), mist_color(direction, slow.w) * (1.0 - mist));
    // The farthest of the country around the world is lost in haze, or in the sea.
    let beyond = smoothstep(0.35, COUNTRY_WIDTHS, outside(world.xz));
    let kept = 1.0 - beyond * beyond;
    let haze = haze_color(direction);
    var passed = haze_passed(world, distance);
    air = veiled(air, haze, passed * select(kept, 1.0, HAS_OPEN_SEA));
    if HAS_OPEN_SEA && kept < 1.0 {
        air = veiled(air, open_sea(direction), vec3f(kept));
    }
    if distance > AIR_REACH * frame.weather.span {
        passed = searched_haze(direction);
    }
    air.added = max(air.added - shadows_in_air(haze, passed, slow.w), vec3f(0.0));
    if HAS_MIST_SEA {
        let low = frame.relief_middle - frame.relief_half;
        let sunk = smoothstep(0.25, 0.98, (low - world.y) / (low - frame.wall_foot));
        air = veiled(air, mist_sea(direction), vec3f(1.0 - sunk));
    }
    if CLOUD_STEPS > 1u && slow.y * frame.weather.is_low > 0.0 {
        // Only the part of the clouds that is in front of the point.
        let whole = textureSampleLevel(cloud_texture, clamped, uv, 0.0);
        let span = slow.xy * (1e3 / max(whole.a, 1e-3));
        let cloud = whole * saturate((distance - span.x) / (span.y - span.x + 1.0));
        air = Air(air.passed * (1.0 - cloud.a), air.added * (1.0 - cloud.a) + cloud.rgb);
    }
    return air;
}
