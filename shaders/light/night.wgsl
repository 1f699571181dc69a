// The stars, the Milky Way and the moon.
#include common/frame

// Cells per radian, each with one star, most of them too faint to see.
const STAR_CELLS = 170.0;
// The galaxy's pole, and the way to its middle.
const GALACTIC_POLE = vec3f(0.8, 0.36, 0.48);
const GALACTIC_CORE = vec3f(-0.6, 0.48, 0.64);
// In radians. It is drawn twice its true size, as it seems.
const MOON_RADIUS = 0.0105;
const MOON_BRIGHTNESS = 14.0;
const EARTHSHINE = 0.006;

// Clouds of stars, thickest toward the core, and parted by lanes of dust.
fn milky_way(direction: vec3f) -> f32 {
    let latitude = dot(direction, GALACTIC_POLE);
    let around = vec2f(dot(direction, GALACTIC_CORE), dot(direction, cross(GALACTIC_POLE, GALACTIC_CORE)));
    let noise = noise_at(vec2f(atan2(around.y, around.x) / PI, 0.5 * latitude), 0.0) - 0.5;
    let core = pow(0.5 + 0.5 * around.x, 5.0);
    let off = (latitude + 0.1 * noise.r) / (0.1 + 0.09 * core);
    let dust = exp(-14.0 * pow(abs(off + 2.2 * noise.a), 2.0)) * saturate(0.6 + 3.0 * noise.r);
    return exp(-off * off) * (0.45 + core) * max(1.0 + 2.5 * noise.g + 1.5 * noise.b, 0.0) * (1.0 - 0.8 * dust);
}

fn stars(direction: vec3f) -> vec3f {
    let p = direction * STAR_CELLS;
    let cell = vec3u(vec3i(floor(p)) + 512);
    let star = random4(cell.x + (cell.y << 10u) + (cell.z << 20u));
    let galaxy = milky_way(direction);
    let off = length(fract(p) - 0.25 - 0.5 * star.xyz);
    let brightness = 0.045 * ((1.0 + galaxy) / (1.004 - star.w) - 1.0);
    let tint = mix(vec3f(1.2, 0.95, 0.7), vec3f(0.8, 0.95, 1.3), fract(37.0 * star.x));
    return tint * ((1.0 - smoothstep(0.0, 0.22, off)) * brightness) + vec3f(0.16, 0.145, 0.14) * galaxy;
}

// A ball of dust, which is as bright at its rim as in its middle, with darker seas.
fn moon(direction: vec3f) -> vec4f {
    let right = normalize(cross(frame.light_direction, UP));
    let disc = direction * mat2x3f(right, cross(right, frame.light_direction)) / MOON_RADIUS;
    let normal = vec3f(disc, sqrt(saturate(1.0 - dot(disc, disc))));
    let sun = vec3f(sin(frame.weather.moon_phase) * vec2f(0.87, -0.5), cos(frame.weather.moon_phase));
    let seas = 0.6 + 0.4 * smoothstep(0.42, 0.56, noise_at(0.17 * disc + 0.3, 1.0).r);
    let lit = smoothstep(0.0, 0.25, dot(normal, sun)) + EARTHSHINE;
    let inside = (1.0 - smoothstep(0.9, 1.0, length(disc))) * f32(dot(direction, frame.light_direction) > 0.0);
    return vec4f(vec3f(1.0, 0.93, 0.78) * (MOON_BRIGHTNESS * seas * lit), 1.0) * inside;
}
