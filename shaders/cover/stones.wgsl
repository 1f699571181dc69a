// Angular stones of every size, lying on each other where they are thick.
#include cover/root
#include ground/rock

const STONE_VERTICES = 15u;
// The least normal's y on which stones lie.
const STEEPEST_REST = 0.48;
// The greatest share of them that has rolled out onto old snow.
const ON_OLD_SNOW = 0.05;
// In metres: the least radius, the most that is added, and the span over which their grain repeats.
const STONE_RADIUS = vec2f(0.025, 0.3);
const GRAIN_SPAN = 1.7;
// The metres over which their fractures repeat.
const FRACTURE_SPAN = 0.55;
// The least and the most, in metres.
const CHIP_RADIUS = vec2f(0.011, 0.048);

// The share of the places for a stone that have one.
fn stoniness(root: Root, fine: vec4f) -> f32 {
    let terrain = root.terrain;
    let on_soil = surfaces[root.materials.soil].stones;
    let stony = mix(on_soil, surfaces[root.materials.rock].stones, smoothstep(0.1, 0.45, terrain.rock_cover));
    let has_rolled = !terrain.is_fresh && root.random.x < ON_OLD_SNOW * smoothstep(0.45, 0.7, fine.a);
    let rests = (terrain.snow_cover < 0.3 || has_rolled) && terrain.normal.y > STEEPEST_REST;
    return f32(rests) * stony * (1.0 - root.way.packed);
}

// 0 where none lies. The earliest of a lawn's stones are seen from farthest, so they are the largest.
fn stone_radius(root: Root, number: u32, fine: vec4f) -> f32 {
    let sorted = 0.4 + 1.2 * smoothstep(0.3, 0.7, fine.r);
    let large = sorted * root.chance.y * inverseSqrt(2.0 + f32(number) * 0.2);
    let radius = STONE_RADIUS.x + STONE_RADIUS.y * large;
    return radius * root.presence * f32(root.chance.x < stoniness(root, fine));
}

// `top` of the way up a stone. It has no normal, since each facet has its own.
fn stone_vertex(root: Root, relative: vec3f, top: f32) -> Vertex {
    let wet = mix(WET_ALBEDO, 1.0, smoothstep(0.0, WET_MARGIN, root.terrain.shore));
    let hue = 1.0 + (root.random.w - 0.5) * vec3f(0.22, 0.0, -0.26);
    let grimy = mix(vec3f(1.0), FOREST_GRIME, saturate(3.0 * root.materials.canopy));
    let tint = hue * grimy * (0.5 + 1.0 * root.chance.z) * (0.3 + 0.7 * sqrt(top));
    let color = vec4f(root.terrain.rock_color * tint * wet, root.open_sky * (0.6 + 0.4 * top));
    return Vertex(frame.clip_from_relative * vec4f(relative, 1.0), color, vec3f(0.0), relative);
}

fn has_chip(root: Root, fine: vec4f) -> bool {
    let is_bare = CLOSE_DETAIL > 1u && root.terrain.snow_cover < 0.3;
    return is_bare && root.chance.x < 1.5 * stoniness(root, fine) - 0.45;
}

// A blade's vertices, as a flake between the stones: three facets round a peak, open toward the hill.
fn chip(root: Root, vertex: u32) -> Vertex {
    let own = random4(bitcast<u32>(root.random.y) + vertex * 613u);
    let turn = array(-0.37, -0.13, 0.5, 0.13, 0.37)[vertex] + 0.14 * own.x + 0.3 * root.random.y - 0.22;
    let angle = atan2(root.terrain.normal.z, root.terrain.normal.x + 1e-6) + 2.0 * PI * turn;
    let top = select(0.45 * own.z * own.z, 1.0, vertex == 2u);
    let out = vec3f(cos(angle), 0.0, sin(angle)) * (0.55 + 0.6 * own.y) * (1.0 - 1.3 * own.w * floor(top));
    let rise = 0.06 + 0.42 * top - dot(out, root.terrain.normal) / root.terrain.normal.y * (1.0 - 0.5 * top);
    let radius = mix(CHIP_RADIUS.x, CHIP_RADIUS.y, pow(root.chance.y, 2.5)) * pow(root.share, -0.2);
    let relative = root.relative + (out + UP * rise) * (radius * root.presence);
    return stone_vertex(root, relative, 0.2 + 0.8 * top);
}

// Three rings of five corners: an undercut foot, a shoulder, and the edge of a tilted top.
@vertex
fn stone(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let number = index / STONE_VERTICES;
    let root = root(lawns[instance], number, GRASS_DENSITY * STONES_PER_BLADE, 0x51ed270bu);
    let fine = noise_at((frame.eye.xz + root.relative.xz) / FINE_NOISE, 2.0);
    let side = random4((number * 5u + index % 5u) * 31u + lawns[instance].seed);
    let ring = index % STONE_VERTICES / 5u;
    let top = array(0.0, 0.25 + 0.55 * side.w, 1.0)[ring];
    let angle = (f32(index % 5u) + 0.8 * side.x + 0.25 * f32(ring)) * (0.4 * PI);
    let reach = (0.7 + 0.5 * side.y) * array(0.8, 1.0, 0.8 - 0.45 * side.z)[ring];
    let own = vec2f(cos(angle), sin(angle) * (0.5 + 0.5 * root.random.x)) * reach;
    let turn = wave(root.random.y + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    let out = vec3f(own.x * turn.x - own.y * turn.y, 0.0, own.x * turn.y + own.y * turn.x);
    // Its foot follows the slope, and its top is nearer to level.
    let fall = dot(out, root.terrain.normal) / root.terrain.normal.y;
    let tilt = dot(own, root.random.zw - 0.5) * 0.9 - fall * (1.0 - 0.6 * top);
    let rise = top * (0.45 + 0.55 * root.chance.w) - 0.1 + tilt;
    let relative = root.relative + (out + UP * rise) * stone_radius(root, number, fine);
    return stone_vertex(root, relative, top);
}

// `facet` is along the normal of a triangle of a stone or a chip.
fn stone_sample(in: Vertex, facet: vec3f) -> GBufferSample {
    let normal = normalize(facet);
    let plane = project(in.place, normal, 0.5);
    var grain = pattern(plane, vec3f(surfaces[WALL_MATERIAL].fine.x, GRAIN_SPAN, 0.7), vec2f(0.0)).xyz;
    if CLOSE_DETAIL > 1u {
        let noise = tap(plane, NOISE_LAYER, FRACTURE_SPAN, vec2f(0.0)) - 0.5;
        let near = saturate(1.0 - length(in.place) / GRAIN_REACH);
        grain += terrace(CHIPS * (noise.r + 0.2 * noise.g)) * vec3f(0.6, 0.6, 0.35) * near;
        grain += vec3f(0.8 * noise.ba, 1.1 * noise.g);
    }
    let grained = bumped(normalize(normal + UP * 0.15), plane, grain.xy);
    return GBufferSample(in.color.rgb * max(1.0 + grain.z, 0.2), in.color.a, grained, SOLID, 0.95);
}

#early_depth
@fragment
fn facet(in: Vertex) -> GBuffer {
    return pack_sample(stone_sample(in, cross(dpdy(in.place), dpdx(in.place))));
}
