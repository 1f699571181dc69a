// A bilateral grid of the picture's brightness, after Chen, Paris and Durand. Each zone of the picture has a
// texel for each level of brightness, which sums the stops (r) and the weight (g) of its light near that
// level. The levels lie side by side.
#include common/frame

const ZONES = vec2f(ZONE_COLUMNS, ZONE_ROWS);
// In stops: the darkest level, and the step between levels.
const DARKEST_LEVEL = -9.0;
const LEVEL_STOPS = 1.4;

fn stops_of(light: vec3f) -> f32 {
    let brightest = DARKEST_LEVEL + LEVEL_STOPS * (ZONE_LEVELS - 1.0);
    return clamp(log2(luminance(light) + 1e-6), DARKEST_LEVEL, brightest);
}
