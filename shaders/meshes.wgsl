// Near trees, bushes, rocks and bridges, and their shadows.
#include common/patterns
#include common/props
#include common/shadow_space

// The `detail` of a vertex.
const SIMPLE_MESH = 1.0;
const ALWAYS_SHOWN = 2.0;
// How far the wind shakes leaves, in radii of their crown.
const FLUTTER = 0.03;
// Metres toward the sun that a leaf's shadow is read.
const LEAF_DEPTH = 0.72;
// Metres over which a solid's grain and its stains repeat.
const GRAIN_SPAN = 3.1;
const STAIN_SPAN = 4.3;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // The normal, and the open sky.
    @location(1) normal: vec4f,
    // The texture coordinates, and the brightness.
    @location(2) uv: vec3f,
    // The colour; and the card, or a solid's grain.
    @location(3) @interpolate(flat) color: vec4f,
    // The colour of the bark, or a solid's lichen.
    @location(4) @interpolate(flat) trim: vec3f,
    // The range of the dither in which this level of detail shows.
    @location(5) @interpolate(flat) shown: vec2f,
}

fn spun(prop: Prop, v: vec3f) -> vec3f {
    let turn = vec2f(cos(prop.rotation), sin(prop.rotation));
    return vec3f(v.x * turn.x + v.z * turn.y, v.y, v.z * turn.x - v.x * turn.y);
}

fn placed(prop: Prop, source: MeshVertex) -> vec3f {
    var offset = spun(prop, source.position * vec3f(prop.radius, prop.height, prop.radius));
    offset += lean(prop) * (prop.height * source.position.y * abs(source.position.y));
    let flutter = sin(frame.time * vec3f(2.9, 3.7, 2.3) + dot(offset + prop.position, vec3f(0.9, 0.6, 0.7)));
    offset += flutter * (source.sway * frame.wind * FLUTTER * prop.radius);
    let foot = prop.position - frame.eye;
    return foot + offset * presence(prop, length(foot));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let prop = props[instance];
    let source = vertices[index];
    let model = models[prop_model(prop)];
    let relative = placed(prop, source);
    let share = mesh_share(prop, length(prop.position - frame.eye));
    let always = source.detail == ALWAYS_SHOWN;
    let shown = select(vec2f(0.0, min(share.x, share.y)), share, source.detail == SIMPLE_MESH);
    let exposed = mix(0.6, 1.0, saturate(source.position.y + f32(always)));
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        relative,
        vec4f(spun(prop, source.normal), relief_at(prop.position.xz).open_sky * exposed),
        vec3f(source.uv, source.brightness),
        vec4f(prop_color(prop), select(source.card, model.grain_layer, is_solid(prop))),
        select(model.bark, select(model.lichen, vec3f(1.0), always), is_solid(prop)),
        select(shown, vec2f(0.0, 1.0), always),
    );
}

fn is_dissolved(in: Vertex, dither: f32) -> bool {
    return dither < in.shown.x || dither >= in.shown.y;
}

@fragment
fn foliage(in: Vertex) -> GBuffer {
    let texel = textureSampleBias(card_texture, repeating, in.uv.xy, i32(in.color.a), -1.0);
    let dither = pixel_noise(in.clip.xy);
    if texel.a < 0.3 + 0.35 * fract(dither * 5.0) || is_dissolved(in, dither) {
        discard;
    }
    let stored = texel.rgb / texel.a;
    let albedo = foliage_albedo(in.color.rgb, in.trim, stored.r * in.uv.z, stored.g) * 0.82;
    let normal = normalize(in.normal.xyz) + UP * ((stored.b - 0.5) * 0.9);
    if in.color.a == BARK_CARD {
        return pack_sample(GBufferSample(albedo, in.normal.w, normal, SOLID, 1.0));
    }
    return pack_sample(GBufferSample(albedo, in.normal.w, normal, FOLIAGE, LEAF_DEPTH / FOLIAGE_DEPTH));
}

@fragment
fn solid(in: Vertex) -> GBuffer {
    let facet = normalize(cross(dpdy(in.relative), dpdx(in.relative)));
    let dither = pixel_noise(in.clip.xy);
    if is_dissolved(in, dither) {
        discard;
    }
    let normal = normalize(normalize(in.normal.xyz) + facet * 0.5);
    let plane = project(in.relative, normal, dither);
    let grain = pattern(plane, vec3f(in.color.a, GRAIN_SPAN, 1.0), vec2f(0.0));
    let stain = tap(plane, NOISE_LAYER, STAIN_SPAN, vec2f(0.0));
    let lichen = mix(vec3f(1.0), in.trim, smoothstep(0.54, 0.62, stain.g + 0.12 * normal.y - grain.w * 0.2));
    let albedo = in.color.rgb * lichen * (in.uv.z * 2.0 * (0.75 + 0.5 * stain.a + 0.5 * grain.z));
    let grained = bumped(normal, plane, grain.xy * 0.45);
    return pack_sample(GBufferSample(albedo, in.normal.w, grained, SOLID, 1.0));
}

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) card: i32,
}

@vertex
fn near_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Caster {
    let source = vertices[index];
    return Caster(vec4f(near_shadow_clip(placed(props[instance], source)), 1.0), source.uv, i32(source.card));
}

@fragment
fn cut_out(in: Caster) {
    if textureSample(card_texture, repeating, in.uv, in.card).a < 0.45 {
        discard;
    }
}
