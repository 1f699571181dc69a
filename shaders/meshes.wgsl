// Near trees, bushes, rocks, decor and bridges, and their shadows.
#include common/bark
#include common/props
#include common/shadow_space
#include common/skins
#include ground/rock
#include ground/snow

// How far the wind shakes leaves, in radii of their crown.
const FLUTTER = 0.03;
// Metres toward the sun that a leaf's shadow is read.
const LEAF_DEPTH = 0.5;
// Between these metres from the eye, foliage parts, so that no bough fills the view.
const PARTING = vec2f(1.5, 2.6);
// Branches part at this share of that, above this share of a tree's height, where they are not its roots.
const BRANCH_PARTING = 0.45;
const LOWEST_BRANCH = 0.05;
// The share of a fallen leaf's place that twigs too fine to draw still fill.
const BARE_TWIGS = 0.06;
// Metres over which a solid's own grain repeats, and the patches on stone.
const GRAIN_SPAN = 3.1;
const PATCH_SPAN = 4.3;
// The same for timber, along and across its grain.
const TIMBER_SPAN = vec2f(19.0, 0.9);
// About the metres above the ground to which other trees shade a thing.
const UNDERSTOREY = 8.0;

struct Vertex {
    @builtin(position) clip: vec4f,
    // Relative to the eye; and the height above its foot, or for a solid above its waterline.
    @location(0) place: vec4f,
    // The normal, and the open sky.
    @location(1) normal: vec4f,
    // The texture coordinates, the brightness, and its share of the distance at which foliage parts.
    @location(2) uv: vec4f,
    // The colour; and the card, or a solid's grain.
    @location(3) @interpolate(flat) color: vec4f,
    // The colour of the bark, or a solid's lichen; and the material.
    @location(4) @interpolate(flat) trim: vec4f,
    // The part of the dither in which it shows, and its bareness.
    @location(5) @interpolate(flat) shown: vec3f,
}

fn spun(prop: Prop, v: vec2f) -> vec2f {
    let turn = vec2f(cos(prop.rotation), sin(prop.rotation));
    return vec2f(v.x * turn.x + v.y * turn.y, v.y * turn.x - v.x * turn.y);
}

// A vertex's offset from its foot. Its anchor is laid on the slope, and the rest of its block follows.
fn posed(instance: MeshInstance, source: MeshVertex) -> vec3f {
    let prop = instance.prop;
    let anchor = spun(prop, select(source.position.xz, source.uv, is_solid(prop))) * prop.radius;
    let within = spun(prop, source.position.xz) * prop.radius - anchor;
    let secant = sqrt(1.0 + dot(instance.gradient, instance.gradient));
    let laid = anchor - instance.gradient * (dot(anchor, instance.gradient) / (secant * (secant + 1.0)));
    let y = source.position.y * prop.height + dot(laid, instance.gradient) - dot(within, instance.dip);
    return vec3f(laid.x + within.x, y, laid.y + within.y);
}

fn placed(instance: MeshInstance, source: MeshVertex) -> vec3f {
    let prop = instance.prop;
    let is_lying = prop.height < prop.radius;
    var offset = posed(instance, source);
    offset += lean(prop) * (prop.height * source.position.y * abs(source.position.y) * f32(!is_lying));
    let flutter = sin(frame.time * vec3f(2.9, 3.7, 2.3) + dot(offset + prop.position, vec3f(0.9, 0.6, 0.7)));
    offset += flutter * (source.sway * frame.wind * FLUTTER * prop.radius);
    let foot = prop.position - frame.eye;
    return foot + offset * presence(prop, length(foot));
}

fn shown_vertex(instance: MeshInstance, source: MeshVertex) -> Vertex {
    let prop = instance.prop;
    let model = models[prop_model(prop)];
    let relative = placed(instance, source);
    let solid = is_solid(prop);
    let above_water = frame.eye.y + relative.y - instance.waterline;
    let height = select(source.position.y * prop.height, above_water, solid);
    let exposed = mix(select(0.6, 0.85, solid), 1.0, saturate(source.position.y));
    let level = spun(prop, source.normal.xz);
    let shelter = shelter_at(relative);
    let low = saturate(1.5 - source.position.y * prop.height / UNDERSTOREY);
    let under = shelter.crowns * shelter.known * low;
    let open_sky = relief_at(prop.position.xz).open_sky * exposed * (1.0 - CANOPY_SHADE * under);
    // Loose blocks differ from each other, and are soiled at the foot.
    let own = (0.75 + 0.45 * fract(prop.rotation * 7.0)) * mix(0.65, 1.0, saturate(3.0 * source.position.y));
    let brightness = source.brightness * select(1.0, own, solid && instance.material == OWN_GRAIN);
    let is_branch = source.sway > 0.0 && prop.height > prop.radius && source.position.y > LOWEST_BRANCH;
    let parting = select(1.0, BRANCH_PARTING * f32(is_branch), source.card == BARK_CARD);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(relative, height),
        vec4f(level.x, source.normal.y, level.y, open_sky),
        vec4f(source.uv, brightness, parting),
        vec4f(prop_color(prop), select(source.card, model.grain_layer, solid)),
        vec4f(select(bark_color(model.bark), model.lichen, solid), f32(instance.material)),
        vec3f(instance.shown, bareness(prop)),
    );
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Vertex {
    return shown_vertex(instances[number], vertices[index]);
}

fn is_dissolved(in: Vertex, dither: f32) -> bool {
    return dither < in.shown.x || dither >= in.shown.y;
}

@fragment
fn foliage(in: Vertex) -> GBuffer {
    let is_bark = in.color.a == BARK_CARD;
    let uv = in.uv.xy * select(vec2f(1.0), BARK_REPEATS, is_bark);
    let texel = textureSampleBias(card_texture, repeating, uv, i32(in.color.a), -1.0);
    let dither = pixel_noise(in.clip.xy);
    let parted = 1.0 - smoothstep(PARTING.x, PARTING.y, length(in.place.xyz) / max(in.uv.w, 1e-3));
    var stored = texel.rgb / max(texel.a, 0.01);
    var is_cut = texel.a * (1.0 - parted) < 0.3 + 0.3 * fract(dither * 5.0);
    if IS_WINTER && in.shown.z > 0.0 && !is_bark {
        is_cut = (texel.g + BARE_TWIGS * texel.a) * (1.0 - parted) <= fract(dither * 5.0);
        stored.g = 1.0;
    }
    if is_cut || is_dissolved(in, dither) {
        discard;
    }
    if is_bark {
        let limb = Limb(in.place.xyz, in.place.w, normalize(in.normal.xyz), in.uv.xy, in.trim.rgb * in.uv.z);
        return pack_sample(bark(limb, stored, in.normal.w));
    }
    let twigs = min(in.trim.rgb, vec3f(0.1));
    let albedo = foliage_albedo(in.color.rgb, twigs, stored.r * in.uv.z, stored.g) * 0.85;
    let normal = normalize(in.normal.xyz) + UP * ((stored.b - 0.5) * 0.9);
    return pack_sample(GBufferSample(albedo, in.normal.w, normal, FOLIAGE, LEAF_DEPTH / FOLIAGE_DEPTH));
}

fn own_grain(in: Vertex, spot: Spot, normal: vec3f) -> Coat {
    let grain = chipped(spot, pattern(spot.plane, vec3f(in.color.a, GRAIN_SPAN, 0.5), vec2f(0.0)));
    let stain = tap(spot.plane, NOISE_LAYER, PATCH_SPAN, vec2f(0.0));
    let grown = smoothstep(0.54, 0.62, stain.g + 0.12 * normal.y - grain.w * 0.2);
    let crusts = mix(vec3f(1.0), in.trim.rgb * lichen(spot, grain.w), grown);
    return Coat(in.color.rgb * crusts * (0.8 + 0.6 * stain.a + grain.z), 1.0, grain.xy);
}

// Weathered boards: streaks and checks along the grain, and grey where the rain reaches.
fn timber(in: Vertex, spot: Spot, normal: vec3f) -> Coat {
    let uv = in.uv.xy / TIMBER_SPAN;
    let grain = noise_at(uv, spot.plane.blur + log2(PATTERN_SIZE / TIMBER_SPAN.y) - 1.0);
    let checks = 1.0 - 0.6 * smoothstep(0.62, 0.7, grain.g);
    let bleached = mix(in.color.rgb, vec3f(1.25 * luminance(in.color.rgb)), saturate(normal.y) * grain.r);
    return Coat(bleached * (0.3 + 1.5 * grain.a) * checks, 0.85, vec2f(0.0));
}

// Patterns are laid on each facet apart, but what colours a block runs on over its edges.
fn spot_on_block(in: Vertex, facet: vec3f, dither: f32) -> Spot {
    var spot = spot_at(in.place.xyz, facet, dither);
    let through = spot.world.xz + spot.world.y * vec2f(0.8, 0.55);
    spot.broad = noise_at(through / BROAD_NOISE, 0.0);
    spot.fine = noise_at(through / FINE_NOISE, spot.plane.blur + log2(PATTERN_SIZE / FINE_NOISE));
    spot.sheer = sheerness(normalize(in.normal.xyz));
    return spot;
}

@fragment
fn solid(in: Vertex) -> GBuffer {
    let facet = normalize(cross(dpdy(in.place.xyz), dpdx(in.place.xyz)));
    let dither = pixel_noise(in.clip.xy);
    if is_dissolved(in, dither) {
        discard;
    }
    let normal = normalize(normalize(in.normal.xyz) + facet * 0.6);
    let spot = spot_on_block(in, facet, dither);
    let id = u32(in.trim.a);
    var coat: Coat;
    if id == OWN_GRAIN {
        coat = own_grain(in, spot, normal);
    } else if id >= SNOW {
        coat = snow_coat(spot, normal, in.color.rgb, id - SNOW, vec4f(0.0));
    } else if id == TIMBER {
        coat = timber(in, spot, normal);
    } else {
        let bedded = along_beds(spot);
        coat = rock_coat(bedded, in.color.rgb, id, rock_relief(bedded, id, crags(bedded, id)));
    }
    if CLOSE_DETAIL > 1u && id < TIMBER {
        coat = overgrown(coat, spot, normal, shelter_at(in.place.xyz).crowns);
    }
    let dry = smoothstep(0.04, 2.0 * WET_MARGIN, in.place.w);
    let albedo = coat.albedo * (2.0 * in.uv.z * mix(0.7 * WET_ALBEDO, 1.0, dry));
    let grained = bumped(normal, spot.plane, coat.slope);
    return pack_sample(GBufferSample(albedo, in.normal.w, grained, SOLID, mix(0.45, coat.roughness, dry)));
}

// A model from a file.
struct PaintedVertex {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // The normal, and the open sky.
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
    // The layers of its colour and its normal map, its cutoff, and whether it is solid.
    @location(4) @interpolate(flat) skin: vec4f,
    @location(5) @interpolate(flat) shown: vec2f,
}

@vertex
fn painted_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> PaintedVertex {
    let source = vertices[index];
    let at = shown_vertex(instances[number], source);
    let paint = unpack4x8unorm(source.paint);
    let skin = vec4f(source.card, source.brightness, paint.a, f32(is_solid(instances[number].prop)));
    let color = at.color.rgb * paint.rgb * paint.rgb;
    return PaintedVertex(at.clip, at.place.xyz, at.normal, source.uv, color, skin, at.shown.xy);
}

// The normal tilted by a slope along the texture's own axes, which the pixel's neighbours give away.
fn along_texture(normal: vec3f, relative: vec3f, uv: vec2f, slope: vec2f) -> vec3f {
    let across = cross(dpdy(relative), normal);
    let down = cross(normal, dpdx(relative));
    let side = sign(dot(dpdx(relative), across));
    let u = across * dpdx(uv.x) + down * dpdy(uv.x);
    let v = across * dpdx(uv.y) + down * dpdy(uv.y);
    let scale = side * inverseSqrt(max(max(dot(u, u), dot(v, v)), 1e-30));
    return normalize(normal - (u * slope.x + v * slope.y) * scale);
}

@fragment
fn painted(in: PaintedVertex) -> GBuffer {
    let sampled = textureSampleBias(skin_texture, repeating, in.uv, max(i32(in.skin.x), 0), -0.7);
    let texel = select(vec4f(1.0), sampled, in.skin.x >= 0.0);
    let bumps = textureSampleBias(skin_texture, repeating, in.uv, max(i32(in.skin.y), 0), -0.7).rgb;
    let is_leaf = in.skin.z > 0.0 && in.skin.w == 0.0;
    let facet = cross(dpdy(in.relative), dpdx(in.relative));
    let outward = normalize(in.normal.xyz) * select(1.0, -1.0, dot(in.normal.xyz, facet) < 0.0 && !is_leaf);
    let normal = along_texture(outward, in.relative, in.uv, mapped_slope(bumps) * f32(in.skin.y >= 0.0));
    let dither = pixel_noise(in.clip.xy);
    let is_cut_out = texel.a < in.skin.z * (0.6 + 0.5 * fract(dither * 5.0));
    if is_cut_out || dither < in.shown.x || dither >= in.shown.y {
        discard;
    }
    let albedo = min(in.color * linear_from_srgb(texel.rgb), vec3f(0.9));
    let parameter = select(0.85, LEAF_DEPTH / FOLIAGE_DEPTH, is_leaf);
    let kind = select(SOLID, FOLIAGE, is_leaf);
    return pack_sample(GBufferSample(albedo, in.normal.w, normal, kind, parameter));
}

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) card: i32,
    @location(2) @interpolate(flat) bareness: f32,
    @location(3) @interpolate(flat) cutoff: f32,
}

@vertex
fn near_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Caster {
    let source = vertices[index];
    let relative = placed(instances[instance], source);
    let bare = bareness(instances[instance].prop);
    let cutoff = unpack4x8unorm(source.paint).a;
    return Caster(vec4f(near_shadow_clip(relative), 1.0), source.uv, i32(source.card), bare, cutoff);
}

@fragment
fn cut_out(in: Caster) {
    let texel = textureSample(card_texture, repeating, in.uv, in.card);
    if mix(texel.a, texel.g, in.bareness) < 0.45 {
        discard;
    }
}

@fragment
fn painted_cut_out(in: Caster) {
    if textureSample(skin_texture, repeating, in.uv, max(in.card, 0)).a < in.cutoff {
        discard;
    }
}
