// Scales that lie over each other, as on bark. Their edges are sharp however near the eye comes.
#include common/frame

// The radius of a scale, and the width of the shadow beside it, in spacings.
const SCALE_RADIUS = 0.78;
const SCALE_SHADOW = 0.3;

// The uppermost one's slope (xy) and change of brightness (z). They repeat after `round` of them along x.
fn scales(at: vec2f, round: i32) -> vec3f {
    var top = vec4f(0.0, 0.0, -0.5, 0.0);
    // The same for the uppermost whose shadow falls here: how high it lies, and how dark that is.
    var over = vec2f(0.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(at)) + vec2i(index % 3, index / 3) - 1;
        let random = random4(u32((cell.x + round) % round) + scramble(bitcast<u32>(cell.y)));
        let off = at - vec2f(cell) - 0.15 - 0.7 * random.xy;
        let beyond = length(off) - SCALE_RADIUS * (0.7 + 0.5 * random.w);
        if beyond < 0.0 && random.z > top.w {
            // Its rim curls up and has worn pale.
            let rim = smoothstep(-0.25, 0.0, beyond);
            top = vec4f(random.xy - 0.5 + 0.5 * rim * off, 0.5 * random.z - 0.2 + 0.2 * rim, random.z);
        } else if beyond > 0.0 && beyond < SCALE_SHADOW && random.z > over.x {
            over = vec2f(random.z, 1.0 - beyond / SCALE_SHADOW);
        }
    }
    return vec3f(top.xy, top.z - over.y * over.y * saturate(1.6 * (over.x - top.w)) * 0.7);
}
