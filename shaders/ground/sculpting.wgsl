// Gives the ground near the eye the real relief of its patterns: hummocks, ledges, drifts and ruts.
// The walker feels it through `stream/sculpting.rs`.
#include ground/ways

// Metres from the eye at which it has faded out; and the same in cells, within which chunks are the finest.
const SCULPTING_REACH = 60.0;
const SCULPTING_CELLS = 200.0;

// A pattern from above, down to the finest relief: its texel, about 0.
fn smooth_pattern(at: vec2f, tiling: vec3f, shift: vec2f) -> vec4f {
    let level = log2(SCULPTED_DETAIL * PATTERN_SIZE / tiling.y);
    let texel = textureSampleLevel(pattern_texture, repeating, at / tiling.y + shift, i32(tiling.x), level);
    return (texel - 0.5) * min(tiling.z, 1.0);
}

// Metres to raise the ground at a place.
fn sculpted(relative: vec3f, uv: vec2f, terrain: TerrainSample, way: Way) -> f32 {
    let reach = min(SCULPTING_REACH, SCULPTING_CELLS * frame.spacing);
    let near = 1.0 - smoothstep(0.5 * reach, reach, length(relative));
    let shown = near * smoothstep(0.1, 0.8, terrain.shore);
    if !SCULPTED || HAS_OVERLAY || shown == 0.0 {
        return 0.0;
    }
    let xz = frame.eye.xz + relative.xz;
    let shift = shifts_at(xz).xy;
    let materials = materials_at(uv, vec4f(0.5));
    var rise = HUMMOCKS * smooth_pattern(xz, surfaces[materials.soil].coarse, shift).w;
    if terrain.rock_cover > 0.0 {
        let rock = surfaces[materials.rock];
        let ledges = smooth_pattern(xz, rock.coarse, shift).w * mix(LEDGES, HUMMOCKS, rock.loose);
        rise = mix(rise, ledges, smoothstep(0.2, 0.8, terrain.rock_cover));
    }
    if terrain.snow_cover > 0.0 {
        let id = select(materials.snow, FRESH_SNOW, terrain.is_fresh);
        let drifts = smooth_pattern(xz, surfaces[id].crags, shift).w;
        rise = mix(rise, SNOW_DEPTH + DRIFT_HEIGHT * drifts, smoothstep(0.42, 0.8, terrain.snow_cover));
    }
    return shown * (rise * smoothstep(-0.1, VERGE, way.beyond) - WEAR_DEPTH * (way.packed + way.bare));
}
