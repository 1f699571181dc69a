// What rain and snow leave on a surface. Water in its pores darkens it, and a film over it shines
// (Lekner and Dorf 1988).
#include common/gbuffer
#include common/nearfield
#include light/rain

// The share of its albedo that a porous surface keeps when it is soaked, and that a leaf or snow does.
const WET_ALBEDOS = vec2f(0.5, 0.88);
const WET_ROUGHNESS = 0.36;
// The share of the ground that thick crowns keep dry.
const KEPT_DRY = 0.45;
// The metres below the smooth ground to which a downpour fills hollows, and over which the pattern of puddles repeats.
const PUDDLE_LEVEL = 0.012;
const PUDDLE_SPAN = 23.0;

// How much of the ground at a place is under a puddle. `facet` is the true normal there.
fn puddle(in: Surface, relative: vec3f, facet: vec3f, noise: f32) -> f32 {
    let height = unevenness(relative) + 0.3 * (noise - 0.5) + 0.02 * in.open_sky + 0.06 * (1.0 - frame.weather.soak);
    let is_ground = in.kind == SOLID && in.lift == 0.0 && in.inner_light < 0.1;
    return fading(-0.006, 0.0, height + PUDDLE_LEVEL) * smoothstep(0.975, 0.99, abs(facet.y)) * f32(is_ground);
}

fn soaked(dry: Surface, relative: vec3f, facet: vec3f) -> Surface {
    var it = dry;
    let world = frame.eye + relative;
    let noise = noise_at(world.xz / PUDDLE_SPAN, 0.0);
    let reached = frame.weather.soak * (1.0 - KEPT_DRY * land_at(world.xz).a * fading(2.0, 8.0, it.lift));
    let snowy = snowiness(world.y);
    let wet = reached * (1.0 - snowy);
    it.albedo *= mix(1.0, WET_ALBEDOS[u32(it.kind == LEAF || it.inner_light > 0.1 || it.metal > 0.5)], wet);
    it.roughness = mix(it.roughness, min(it.roughness, WET_ROUGHNESS), wet * wet);
    if CLOSE_DETAIL > 0u && length(relative) < NEARFIELD_REACH.y {
        let near = fading(NEARFIELD_REACH.x, NEARFIELD_REACH.y, length(relative));
        let under = puddle(it, relative, facet, noise.g) * (1.0 - snowy) * near;
        let rings = rain_rings(relative) * saturate(20.0 * frame.weather.falling);
        it.normal = normalize(mix(it.normal, vec3f(rings.x, 1.0, rings.y), under));
        it.roughness = mix(it.roughness, 0.06, under);
        it.open_sky = mix(it.open_sky, 1.0, under);
        it.albedo *= 1.0 - 0.4 * under;
    }
    // Snow settles first on what is level and open.
    let settled = smoothstep(0.0, 0.25, it.normal.y * sqrt(it.open_sky) + 0.6 * (noise.a - 0.5) - 1.2 + 0.85 * reached);
    it.albedo = mix(it.albedo, frame.land.snow_color.rgb, settled * snowy * select(1.0, 0.7, it.kind == LEAF));
    return it;
}
