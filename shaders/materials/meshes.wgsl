// Meshes: stone, which looks like one of the ground's surfaces, and all that wears a skin.
#include ground/rock
#include materials/pixel
#include things/clusters
#include things/wind

// The most of the atlas's width that one pixel is taken to span. Its coarsest level has no more to give.
const WIDEST_FOOTPRINT = 0.03;
// Metres above the waterline over which stone dries.
const TIDE_MARK = vec2f(0.04, 0.28);

// The metres across a thing from which the ground gathers round it.
const LEAST_BEDDED = 0.6;
// How much a leaf's own plane turns the normal of its crown.
const OWN_TILT = 0.4;

// The point of a mesh that a pixel shows.
struct Hit {
    thing: Thing,
    cluster: Cluster,
    // Blended from its triangle's. The normal is the world's.
    corner: Corner,
    color: vec3f,
    // The triangle's own normal, on the side of the eye.
    facet: vec3f,
    // The change of each texture coordinate for a metre along each axis.
    uv_gradient: mat2x3f,
}

fn corner_color(index: u32) -> vec3f {
    let root = unpack4x8unorm(corner_colors[index]).rgb;
    return root * root * BRIGHTEST_CORNER;
}

fn hit_at(pixel: vec2f, relative: vec3f, may_be_shoot: bool) -> Hit {
    let words = visible_at(pixel);
    let entry = drawn[number_of_thing(words) / CLUSTER_QUADS];
    let it = unpack_thing(posed[entry.thing]);
    let cluster = clusters[entry.cluster];
    let in_quad = unpack2x16unorm(words.y);
    let is_second = in_quad.x + in_quad.y > 1.0;
    let along = select(in_quad, 1.0 - in_quad.yx, is_second);
    let weights = vec3f(1.0 - along.x - along.y, along);
    let at = entry.cluster * CLUSTER_CORNERS + words.x % CLUSTER_QUADS * 4u + vec3u(3u * u32(is_second), 1u, 2u);
    let a = corner_at(at.x);
    let b = corner_at(at.y);
    let c = corner_at(at.z);
    var corner = Corner(
        mat3x3f(a.position, b.position, c.position) * weights,
        dot(vec3f(a.flutter, b.flutter, c.flutter), weights),
        dot(vec3f(a.open_sky, b.open_sky, c.open_sky), weights),
        cluster.least_uv + mat3x2f(a.uv, b.uv, c.uv) * weights * cluster.uv_span,
        mat3x3f(a.normal, b.normal, c.normal) * weights,
    );
    var color = mat3x3f(corner_color(at.x), corner_color(at.y), corner_color(at.z)) * weights;
    var edges = mat2x3f(b.position - a.position, c.position - a.position);
    if may_be_shoot && draw_list(cluster) == SHOOTS_LIST {
        corner = on_card(corner, entry.cards);
        color *= corner_color(entry.cards);
        edges = card_at(entry.cards).axes * edges * SHOOT_EXTENT;
    }
    corner.normal = world_normal(it, corner.normal);
    edges = mat2x3f(at_rest(it, edges[0]), at_rest(it, edges[1]));
    let area = cross(edges[0], edges[1]);
    let duals = mat2x3f(cross(edges[1], area), cross(area, edges[0])) * (1.0 / max(dot(area, area), 1e-30));
    let changes = mat2x2f((b.uv - a.uv) * cluster.uv_span, (c.uv - a.uv) * cluster.uv_span);
    let facet = faceForward(normalize(area), relative, area);
    return Hit(it, cluster, corner, color, facet, duals * transpose(changes));
}

// Soil, litter or snow is drawn up the foot of a solid that is `size` metres across, most on its upper sides.
fn bedded(surface: Surface, relative: vec3f, size: f32) -> Surface {
    let uv = nearfield_uv(relative);
    let known = within_nearfield(uv) * fading(NEARFIELD_REACH.x, NEARFIELD_REACH.y, length(relative));
    var out = surface;
    if CLOSE_DETAIL > 0u && known > 0.0 && size > LEAST_BEDDED {
        let ground = textureSampleLevel(near_ground_texture, clamped, uv, 0.0);
        let world = frame.eye + relative;
        let noise = noise_at((world.xz + world.y * vec2f(0.8, 0.55)) / 2.7, 0.0);
        let above = world.y - ground.a - frame.nearfield_level - unevenness(relative);
        let reach = min(0.12 * size, 0.3) * (0.6 + 0.6 * surface.normal.y + 3.0 * (noise.r + noise.g - 1.0));
        let covered = fading(-0.05, 0.05, above - reach) * known;
        var lying = ground.rgb * (0.25 + 0.9 * noise.g);
        if SEASONAL {
            lying = mix(lying, frame.land.snow_color.rgb, smoothstep(0.4, 0.6, fresh_snow(world, UP)));
        }
        out.albedo = mix(surface.albedo, lying, 0.85 * covered);
        out.roughness = mix(surface.roughness, 1.0, covered);
    }
    return out;
}

// Swatches are laid on each facet apart, but what colours a block runs on over its edges.
fn point_on_block(normal: vec3f, relative: vec3f, dither: f32) -> ShadingPoint {
    var point = point_at(relative, normal, dither);
    let through = point.world.xz + point.world.y * vec2f(0.8, 0.55);
    point.broad = noise_at(through / BROAD_NOISE, 0.0);
    point.fine = noise_at(through / FINE_NOISE, point.plane.blur + log2(NOISE_SIDE / FINE_NOISE));
    return point;
}

// A stone has only the swatches that are smaller than itself.
fn tilings_on_block(point: ShadingPoint, id: u32, radius: f32) -> mat3x4f {
    var tilings = rock_tilings(point, id, 9.0);
    tilings[0].z *= 0.6 * smoothstep(12.0, 25.0, radius);
    tilings[1].z *= smoothstep(1.0, 5.0, radius);
    tilings[2].z *= mix(0.6, 1.0, smoothstep(0.3, 1.5, radius));
    return tilings;
}

// Whatever lies on the land round a crag lies on its ledges too.
fn on_ledges(stone: Material, point: ShadingPoint, radius: f32) -> vec3f {
    let level = point.normal.y - 0.5 * stone.height + 0.8 * (point.fine.g - 0.5);
    let lying = smoothstep(0.9, 1.0, level) * smoothstep(4.0, 9.0, radius) * smoothstep(10.0, 60.0, point.distance);
    return mix(stone.albedo, land_at(point.world.xz).rgb * (0.55 + 0.6 * point.fine.b), 0.85 * lying);
}

#early_depth
@fragment
fn stone(@builtin(position) pixel: vec4f) -> GBuffer {
    let relative = relative_at(pixel.xy);
    let hit = hit_at(pixel.xy, relative, false);
    // A facet that its corners' normals disagree with lies between sharp edges.
    let crease = fading(0.9, 0.985, dot(hit.corner.normal, hit.facet));
    let facing = normalize(mix(hit.corner.normal, hit.facet, 0.25 + 0.6 * crease));
    let point = point_on_block(facing, relative, pixel_noise(pixel.xy));
    let id = FIRST_SURFACE + hit.thing.surface;
    let radius = hit.thing.scale.x;
    var material = rock_material(point, hit.color * hit.thing.tint, id, tilings_on_block(point, id, radius));
    if surfaces[id].is_snow == 0u {
        material = overgrown(material, point, shelter_at(relative).crowns);
        material.albedo = on_ledges(material, point, radius);
    } else {
        material.albedo = hit.color * hit.thing.tint;
    }
    let dry = smoothstep(TIDE_MARK.x, TIDE_MARK.y, relative.y - hit.thing.foot.y - hit.thing.extra);
    let albedo = material.albedo * mix(0.7 * WET_ALBEDO, 1.0, dry);
    let normal = bumped(point.normal, point.plane, material.slope);
    let roughness = mix(WET_ROUGHNESS, material.roughness, dry);
    var surface = matt(albedo, hit.corner.open_sky * pow(material.open_sky, 1.5), normal, roughness);
    surface.sunlit = material.sunlit;
    return finish_thing(bedded(surface, relative, radius), hit.thing, relative, vec3f(0.0));
}

fn bounded(footprint: vec2f) -> vec2f {
    return footprint * min(1.0, WIDEST_FOOTPRINT * inverseSqrt(dot(footprint, footprint) + 1e-20));
}

fn with_skin(plain: Surface, hit: Hit, relative: vec3f) -> Surface {
    let steps = pixel_steps(relative, hit.facet);
    let across = bounded(steps[0] * hit.uv_gradient * SHARPNESS);
    let down = bounded(steps[1] * hit.uv_gradient * SHARPNESS);
    let color = over_pixel(color_atlas, hit.corner.uv, hit.cluster.layer, across, down).rgb;
    let shape = over_pixel(shape_atlas, hit.corner.uv, hit.cluster.layer, across, down);
    let tilt = shape.xy * 2.0 - 1.0;
    let tangents = mat2x3f(normalize(hit.uv_gradient[0] + 1e-12), normalize(hit.uv_gradient[1] + 1e-12));
    var out = plain;
    out.albedo *= color * color;
    out.normal = normalize(plain.normal * sqrt(max(1.0 - dot(tilt, tilt), 0.04)) + tangents * tilt);
    out.roughness *= shape.z;
    out.metal *= shape.w;
    return out;
}

// How far the wind has moved a point since the last frame.
fn stirred(it: Thing, corner: Corner, is_leaf: bool) -> vec3f {
    let offset = at_rest(it, corner.position);
    let before = blown(it, it.bend.zw, offset, corner.flutter, is_leaf, frame.last_time);
    return blown(it, it.bend.xy, offset, corner.flutter, is_leaf, frame.time) - before;
}

#early_depth
@fragment
fn skin(@builtin(position) pixel: vec4f) -> GBuffer {
    let relative = relative_at(pixel.xy);
    let hit = hit_at(pixel.xy, relative, true);
    let finish = unpack4x8unorm(hit.cluster.finish);
    // A plant's colour is that of its leaves, whose normals are mostly its crown's on both their sides.
    let is_bark = draw_list(hit.cluster) == WOOD_LIST && shapes[hit.thing.shape].is_plant != 0u;
    let kind = kind_of(hit.cluster);
    var normal = faceForward(hit.corner.normal, -hit.facet, hit.corner.normal);
    if kind == LEAF {
        normal = normalize(hit.corner.normal + OWN_TILT * hit.facet);
    }
    let albedo = hit.color * select(hit.thing.tint, vec3f(1.0), is_bark);
    var surface = Surface(kind, albedo, hit.corner.open_sky, 1.0, normal, finish.x, finish.y, 0.0, 0.0, 0.0);
    if hit.cluster.layer >= 0.0 {
        surface = with_skin(surface, hit, relative);
    }
    if draw_list(hit.cluster) == WOOD_LIST {
        surface = bedded(surface, relative, hit.thing.scale.x);
    }
    if kind == GLOWING {
        surface.inner_light = surface.metal;
        surface.metal = 0.0;
    }
    surface.albedo = min(surface.albedo, vec3f(0.9));
    let moved = stirred(hit.thing, hit.corner, draw_list(hit.cluster) >= LEAVES_LIST);
    return finish_thing(surface, hit.thing, relative, moved);
}
