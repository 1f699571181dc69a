// What is seen where there is no ground.
#include light/air
#include light/night

// In radians: where the sun's disc starts to fade, and where it ends.
const SUN_DISC = vec2f(0.004, 0.0065);
// It is dimmer than the real one, which half floats cannot hold.
const SUN_BRIGHTNESS = 2600.0;

// The sun, and the aureole that is too narrow for the sky's table.
fn sun_disc(direction: vec3f) -> vec3f {
    let off = length(direction - frame.light_direction);
    let aureole = 2.2 / (1.0 + 2600.0 * off * off);
    let disc = (1.0 - smoothstep(SUN_DISC.x, SUN_DISC.y, off)) * SUN_BRIGHTNESS;
    return min(sun_at(frame.eye.y) * (disc + aureole), vec3f(2e4));
}

fn heavens(direction: vec3f) -> vec3f {
    if direction.y * frame.night > 0.0 {
        let moon = moon(direction);
        return (stars(direction) * smoothstep(0.0, 0.25, direction.y) * (1.0 - moon.a) + moon.rgb) * frame.night;
    }
    return sun_disc(direction);
}

fn sky(direction: vec3f, uv: vec2f) -> vec3f {
    if water_ahead(direction) > 0.0 {
        return through_water(direction, 1e4).added;
    }
    let haze = haze_color(direction);
    let cloud = textureSampleLevel(cloud_texture, clamped, uv, 0.0);
    var color = haze;
    if direction.y > 0.0 {
        color = mix(color, backdrop(direction), smoothstep(0.0, 0.08, direction.y));
        color += heavens(direction) * (pow(saturate(1.0 - cloud.a) + 1e-6, 3.0) * (1.0 - frame.weather.overcast));
    } else if HAS_MIST_SEA {
        color = mist_sea(direction);
    } else if HAS_OPEN_SEA {
        color = open_sea(direction);
    }
    let sunlit = textureSampleLevel(cloud_span_texture, clamped, uv, 0.0).w;
    color = max(color - shadows_in_air(min(haze, color), searched_haze(direction), sunlit), 0.3 * color);
    return color * (1.0 - cloud.a) + cloud.rgb;
}
