// Poses the trees, objects and decor of one run in each workgroup.
#include choose/levels
#include common/chunks

// In heights of a tree: the span over which a forest's colour drifts.
const STAND_SPAN = 60.0;
const PLANT_DRIFT = vec3f(0.22, 0.12, 0.02);
const SOLID_DRIFT = vec3f(0.08);
// As fractions of a tree's height: how far gusts move its top, and how far it rocks between them.
const GUST_SWAY = 0.022;
const ROCKING = 0.011;
// The most that a thinned forest's trees broaden, to hide as much ground as they all did.
const MOST_BROADENING = 1.7;
// Specks are too small to show the shade that they cast on each other, so they are simply this much as
// bright, between these sizes in pixels.
const SPECK_SHADE = 0.55;
const SPECK_PIXELS = vec2f(3.0, 22.0);
// Their trunks cannot be seen either, so they sink by this share of their height, or they would float.
const SPECK_SINK = 0.3;

// The metres of height from which a rock reaches too far for the water at its foot to tell where it is wet.
const HIGHEST_WASHED = 4.0;

// See `placement/prop.rs`.
struct Prop {
    position: vec3f,
    look: u32,
    rotation: vec2u,
    size: u32,
    reach_and_shape: u32,
}

fn reach_of(prop: Prop) -> f32 {
    return unpack2x16float(prop.reach_and_shape).x;
}

// Its own colour over its shape's, drifting from one part of a forest to the next.
fn tint_of(prop: Prop, shape: Shape) -> vec3f {
    let p = prop.position.xz / (frame.tree_height * STAND_SPAN);
    let waves = wave(p.x * vec4f(1.0, 0.37, -0.61, 1.9) + p.y * vec4f(0.23, 1.13, 0.71, -1.3));
    let drift = dot(waves, vec4f(0.35)) * select(SOLID_DRIFT, PLANT_DRIFT, shape.is_plant != 0u);
    return linear_from_srgb(unpack4x8unorm(prop.look).rgb) * (1.0 + drift) / max(shape.color, vec3f(1e-3));
}

// See `Thing`.
fn bend_of(prop: Prop, height: f32) -> vec4f {
    let front = dot(prop.position.xz, vec2f(0.005, 0.0027));
    let own = 9.0 * unpack2x16snorm(prop.rotation.x).y;
    let times = vec2f(frame.time, frame.last_time);
    let waves = wave(vec4f(times * 0.15 - front, times * 0.33 + own));
    return DOWNWIND.xzxz * (GUST_SWAY * waves.xxyy + ROCKING * waves.zzww) * (frame.wind / height);
}

// The height of the nearest water above its foot.
fn waterline(run: Run, position: vec3f) -> f32 {
    let cell = fract((position.xz + 0.5 * frame.world_size) / (run.spacing * CHUNK_CELLS)) * CHUNK_CELLS;
    let shore = shore_of(chunk_layer(chunk_uv(run.slot, cell), SOIL_LAYER));
    return select(-1e3, chunk_height(run.slot, GROUND_PLANE, cell) - shore - position.y, shore < 1.0);
}

fn add_as_impostor(thing: Thing, shape: Shape, distance: f32) {
    var it = thing;
    let size = 2.0 * shape.half * it.scale.xyx;
    let mean_width = sqrt(size.y * max(size.x, size.z));
    let pixels = mean_width / select(batch.error.x, distance * frame.footprint, is_for_eye());
    let texels = shape.impostor.z * f32(textureDimensions(color_atlas).x) / IMPOSTOR_VIEWS;
    // No view is read at fewer than four texels across.
    it.extra = log2(texels / max(pixels / SHARPNESS, 4.0));
    let speck = (1.0 - smoothstep(SPECK_PIXELS.x, SPECK_PIXELS.y, pixels)) * f32(shape.is_plant) * f32(is_for_eye());
    it.tint *= mix(1.0, SPECK_SHADE, speck);
    it.foot.y -= SPECK_SINK * size.y * speck * speck;
    add_impostor(it);
}

fn add_prop(prop: Prop, run: Run, shape: Shape, thing: Thing) {
    var it = thing;
    let height = shape.size.y * it.scale.y;
    let nearest = it.foot + UP * clamp(-it.foot.y, 0.0, height);
    let distance = max(length(nearest) - shape.size.x * it.scale.x, 0.0);
    let choice = choose_level(shape, error_at(distance) / max(it.scale.x, it.scale.y));
    it.tint = tint_of(prop, shape);
    for (var step = 0u; step <= u32(choice.dissolved > 0.0); step++) {
        let level = levels[choice.level + step];
        it.shown = select(vec2f(0.0, 1.0 - choice.dissolved), vec2f(1.0 - choice.dissolved, 1.0), step > 0u);
        if level.count == 0u {
            add_as_impostor(it, shape, length(it.foot));
        } else {
            it.extra = -1e3;
            if HAS_WATER && shape.is_stone != 0u && height < HIGHEST_WASHED {
                it.extra = waterline(run, prop.position);
            }
            atomicAdd(&tally.props, 1u - step);
            add_mesh(it, shape, level);
        }
    }
}

fn pose(prop: Prop, run: Run) {
    var it: Thing;
    it.shape = prop.reach_and_shape >> 16u;
    let shape = shapes[it.shape];
    it.foot = prop.position - frame.eye;
    // The metres that a pixel covers there. A prop shrinks to nothing as that nears its reach.
    let pixel = length(it.foot) * frame.prop_footprint;
    let thinning = 1.0 + COUNTRY_THINNING * max(outside(prop.position.xz), 0.0);
    let presence = saturate(4.0 * (reach_of(prop) / (pixel * thinning) - 1.0));
    var size = unpack2x16float(prop.size);
    size.x *= clamp(0.75 * pixel * CROWD_PIXELS / size.x * f32(shape.is_plant), 1.0, MOST_BROADENING);
    if presence < 0.02 || shape.levels.y == 0u || max(size.x, size.y) < batch.error.x {
        return;
    }
    it.scale = size * presence / shape.size;
    it.rotation = vec4f(unpack2x16snorm(prop.rotation.x), unpack2x16snorm(prop.rotation.y));
    it.surface = prop.look >> 24u;
    it.bend = bend_of(prop, max(size.x, size.y)) * f32(shape.is_plant);
    // Coarser levels have larger leaves, and specks sink.
    let grown = shape.half * select(1.0, 1.25, shape.is_plant != 0u);
    if is_part_seen(it, shape.middle, grown) {
        add_prop(prop, run, shape, it);
    }
}

@compute @workgroup_size(64)
fn pose_props(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let run = runs[batch.first_run + group.x];
    if !is_seen(run.middle, mat3x3f(), run.half) {
        return;
    }
    // Those that are seen from farthest come first.
    let least_reach = run.distance * frame.prop_footprint;
    for (var index = lane; index < run.count && reach_of(props[run.first + index]) > least_reach; index += 64u) {
        pose(props[run.first + index], run);
    }
}
