// Whether it rains or snows, and the rings that drops make on water.
#include common/frame

// The metres across the square that has one ring at a time, and the rings a second there in a downpour.
const RING_CELL = 0.22;
const RING_RATE = 1.9;

// The share of what falls at a height that is snow.
fn snowiness(height: f32) -> f32 {
    return smoothstep(frame.weather.sleet.x, frame.weather.sleet.y, height);
}

// The slope of water. Rings too small to see are left out.
fn rain_rings(relative: vec3f) -> vec2f {
    let at = (fract(frame.eye.xz / (64.0 * RING_CELL)) * 64.0 + relative.xz / RING_CELL) + 6400.0;
    let cell = vec2u(at) % 64u;
    let turns = frame.time * RING_RATE + fract(dot(vec2f(cell), vec2f(0.7549, 0.5698)));
    let luck = random4(cell.x + 64u * cell.y + 4096u * u32(turns));
    let off = fract(at) - 0.35 - 0.3 * luck.xy;
    let behind = (0.35 * fract(turns) - length(off)) * 9.0;
    let crests = wave(vec4f(behind * 1.5)).x * saturate(1.0 - abs(2.0 * behind - 1.0));
    let seen = fading(0.01, 0.05, length(relative) * frame.footprint) * (1.0 - snowiness(frame.eye.y));
    let is_struck = luck.z < frame.weather.falling + 0.1;
    return normalize(off + 1e-5) * (0.5 * crests * (1.0 - fract(turns)) * seen * f32(is_struck));
}
