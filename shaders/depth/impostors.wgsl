// Far things, each as one quad. An instance has as many of them as a cluster has quads.
#include common/visibility
#include things/clusters
#include things/impostors

struct ImpostorVertex {
    @builtin(position) clip: vec4f,
    // In its cylinder's space.
    @location(0) place: vec3f,
    // Its place in `posed`.
    @location(1) @interpolate(flat) number: u32,
    // Its place among the views, and its thing's `shown`.
    @location(2) @interpolate(flat) view: vec4f,
    // See `Shape`.
    @location(3) @interpolate(flat) picture: vec4f,
    // Its mip level, its hull's reach, its `impostor_depth` in a shadow map's units, and a random number.
    @location(4) @interpolate(flat) facts: vec4f,
}

@vertex
fn impostors(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> ImpostorVertex {
    let draw = draws[batch.number * LISTS + IMPOSTORS_LIST];
    let within = instance * CLUSTER_QUADS + index / 4u;
    let number = draw.first + min(within, draw.count - 1u);
    let it = unpack_thing(posed[number]);
    let shape = shapes[it.shape];
    let viewer = toward_viewer(it, shape, batch.light);
    let toward = in_cylinder(it, shape, viewer);
    let axes = view_axes(toward, shape.reach);
    let corner = quad_corner(index) * 2.0 - 1.0;
    // A spire seen from the side needs no upper corners.
    let width = mix(1.0, shape.taper, saturate(-corner.y) * saturate(1.0 - 2.5 * toward.y));
    let place = axes.right * (corner.x * width) + axes.down * (corner.y * axes.tall);
    let own = shape.middle + place * shape.half;
    var relative = it.foot + at_rest(it, own) + bent(it.bend.xy, own.y * it.scale.y);
    relative -= normalize(relative) * (impostor_lead(it, shape) * f32(all(batch.light == vec3f(0.0))));
    let per_metre = (batch.clip_from_relative * vec4f(batch.light, 0.0)).z;
    return ImpostorVertex(
        batch.clip_from_relative * vec4f(relative, 1.0) * f32(within < draw.count),
        place,
        number,
        vec4f(view_grid(toward), it.shown),
        shape.impostor,
        vec4f(it.extra, shape.reach, impostor_depth(it, shape, toward) * per_metre, 97.0 * it.rotation.y),
    );
}

// Where a pixel is in its picture, in the view that `chance` picks from the four around.
fn place_in_picture(in: ImpostorVertex, chance: vec2f) -> vec2f {
    let view = clamp(floor(in.view.xy + chance), vec2f(0.0), vec2f(IMPOSTOR_VIEWS - 1.0));
    let axes = view_axes(view_direction(view), in.facts.y);
    let within = vec2f(dot(in.place, axes.right), dot(in.place, axes.down) / axes.tall);
    return (view + saturate(0.5 + 0.5 * within)) / IMPOSTOR_VIEWS;
}

@fragment
fn impostor(in: ImpostorVertex) -> @location(0) vec2u {
    let dither = pixel_noise(in.clip.xy);
    // Most directions have just their nearest view, which keeps a tree sharp.
    let within = place_in_picture(in, 0.3 + 0.4 * fract(dither * vec2f(3.0, 7.0)));
    let uv = impostor_uv(in.picture, within);
    let coverage = textureSampleLevel(color_atlas, clamped, uv, i32(in.picture.w), in.facts.x).a;
    if coverage < soft_cutoff(dither, in.facts.w) || !is_shown(in.view.zw, dither) {
        discard;
    }
    return thing_words(IMPOSTOR_CLASS, in.number, within);
}

// With its true depth, a crown shades itself as its mesh would.
@fragment
fn impostor_shadow(in: ImpostorVertex) -> @builtin(frag_depth) f32 {
    let uv = impostor_uv(in.picture, place_in_picture(in, vec2f(0.5)));
    if textureSampleLevel(color_atlas, clamped, uv, i32(in.picture.w), in.facts.x).a < 0.5 {
        discard;
    }
    let nearness = textureSampleLevel(shape_atlas, clamped, uv, i32(in.picture.w), in.facts.x).b;
    return in.clip.z + (2.0 * nearness - 1.0) * in.facts.z;
}
