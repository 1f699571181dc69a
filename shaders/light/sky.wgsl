// What is seen where there is no ground.
#include light/air

// In radians: where the sun's disc starts to fade, and where it ends.
const SUN_DISC = vec2f(0.009, 0.0105);
const SUN_BRIGHTNESS = 30.0;
// Cells per radian, each with one star, most of them too faint to see.
const STAR_CELLS = 140.0;

fn stars(direction: vec3f) -> f32 {
    let p = direction * STAR_CELLS;
    let cell = vec3u(vec3i(floor(p)) + 512);
    let star = random4(cell.x + (cell.y << 10u) + (cell.z << 20u));
    let off = length(fract(p) - 0.2 - 0.6 * star.xyz);
    return (1.0 - smoothstep(0.0, 0.16, off)) * pow(star.w, 14.0) * 1.5;
}

// The sun or the moon, and its halo.
fn sun_disc(direction: vec3f) -> vec3f {
    let off = length(direction - frame.light_direction);
    let halo = 0.6 / (1.0 + 2000.0 * off * off);
    return frame.light_color * ((1.0 - smoothstep(SUN_DISC.x, SUN_DISC.y, off)) * SUN_BRIGHTNESS + halo);
}

fn sky(direction: vec3f, uv: vec2f) -> vec3f {
    if water_ahead(direction) > 0.0 {
        return through_water(direction, 1e4).added;
    }
    var color = haze_color(direction);
    if direction.y > 0.0 {
        color = mix(color, clear_sky(direction), smoothstep(0.0, 0.08, direction.y)) + sun_disc(direction);
        let darkness = frame.night * smoothstep(0.0, 0.2, direction.y);
        if darkness > 0.0 {
            color += stars(direction) * darkness;
        }
    } else if HAS_MIST_SEA {
        color = mist_sea(direction);
    } else if HAS_OPEN_SEA {
        color = open_sea(direction);
    }
    let cloud = textureSampleLevel(cloud_texture, clamped, uv, 0.0);
    return color * (1.0 - cloud.a) + cloud.rgb;
}
