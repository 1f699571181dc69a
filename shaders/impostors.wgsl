// Distant props and their shadows: a quad with a picture of the model.
#include common/props
#include common/shadow_space

// The most that a thinned forest's trees broaden, to hide as much ground as they all did.
const MOST_BROADENING = 1.7;
// Specks are too small to show the shade that they cast on each other, so they are simply this much as
// bright, between these sizes in pixels.
const SPECK_SHADE = 0.55;
const SPECK_PIXELS = vec2f(3.0, 22.0);
// Their trunks cannot be seen either, so they sink by this share of their height, or they would float.
const SPECK_SINK = 0.3;
const BARK_BRIGHTNESS = 0.42;
// The share of a crown that its twigs fill.
const BARE_CROWN = 0.3;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The colour, and the open sky.
    @location(1) @interpolate(flat) color: vec4f,
    // The direction that it faces, and its share as a mesh.
    @location(2) @interpolate(flat) facing: vec4f,
    // The picture's layer, between two views; its mip level; the depth of its crown; and whether it is solid.
    @location(3) @interpolate(flat) picture: vec4f,
    // The picture's own right, which is level, and its bareness; and the bark's colour, as bytes.
    @location(4) @interpolate(flat) right: vec3f,
    @location(5) @interpolate(flat) bark: u32,
}

struct Corner {
    offset: vec3f,
    uv: vec2f,
    layer: f32,
}

fn right_of(toward: vec3f) -> vec3f {
    return normalize(vec3f(toward.z, 0.0, -toward.x) + vec3f(1e-5, 0.0, 0.0));
}

// A corner of the quad that frames a prop seen from `toward`, relative to its foot.
fn corner(prop: Prop, index: u32, toward: vec3f) -> Corner {
    let model = models[prop_model(prop)];
    let rise = max(toward.y, 0.0);
    let level = sqrt(max(1.0 - rise * rise, 0.0));
    let right = right_of(toward);
    let top = f32(index >> 1u & 1u);
    // A spire seen from the side needs no upper corners.
    let x = (f32(index & 1u) * 2.0 - 1.0) * mix(1.0, model.top_width, top * saturate(1.0 - rise * 1.5));
    let y = (top * 2.0 - 1.0) * (0.5 * prop.height * level + prop.radius * rise);
    let middle = (UP * 0.5 + lean(prop) * top) * prop.height;
    // The elevation in quarter turns, near enough.
    let elevation = 0.5 + (rise - level) * (0.5 - 0.1 * rise * level);
    let view = min(elevation * (IMPOSTOR_VIEWS - 1.0), IMPOSTOR_VIEWS - 1.001);
    let layer = model.impostor_layer + f32(prop_variant(prop) % VARIANTS) * IMPOSTOR_VIEWS + view;
    let offset = middle + right * (x * prop.radius) + cross(toward, right) * y;
    return Corner(offset, vec2f(0.5 + 0.5 * x, 1.0 - top), layer);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    var prop = props[index >> 2u];
    let world = prop.position;
    let distance = length(world - frame.eye);
    let share = mesh_share(prop, distance);
    let thinning = 1.0 + COUNTRY_THINNING * max(outside(world.xz), 0.0);
    let size = presence(prop, distance * thinning) * f32(share < 1.0);
    let sparse = distance * frame.prop_footprint * CROWD_PIXELS / prop.radius;
    prop.radius *= size * clamp(sparse * 0.75, 1.0, MOST_BROADENING);
    prop.height *= size;

    let relative = world - frame.eye;
    let toward = -normalize(relative + UP * (0.5 * prop.height));
    let at = corner(prop, index, toward);
    let pixels = sqrt(prop.height * prop.radius * 2.0) / (distance * frame.footprint);
    let level = log2(IMPOSTOR_WIDTH * 1.1 / max(pixels, 1.0));
    let solid = f32(is_solid(prop));
    let speck = 1.0 - max(smoothstep(SPECK_PIXELS.x, SPECK_PIXELS.y, pixels), solid);
    let shift = toward * (0.4 * prop.radius) - UP * (SPECK_SINK * prop.height * speck * speck);
    return Vertex(
        frame.clip_from_relative * vec4f(relative + at.offset + shift, 1.0),
        at.uv,
        vec4f(prop_color(prop) * mix(1.0, SPECK_SHADE, speck), relief_at(prop.position.xz).open_sky),
        vec4f(toward, share),
        vec4f(at.layer, level, 0.7 * prop.radius / FOLIAGE_DEPTH, solid),
        vec3f(right_of(toward).xz, bareness(prop)),
        models[prop_model(prop)].bark,
    );
}

@fragment
fn fragment(in: Vertex) -> GBuffer {
    let dither = pixel_noise(in.clip.xy);
    let layer = i32(in.picture.x + dither * 0.999);
    let texel = textureSampleLevel(impostor_texture, clamped, in.uv, layer, in.picture.y);
    let is_bare = IS_WINTER && in.right.z > 0.0;
    let twig = random4(u32(in.uv.x * 90.0) + (u32(in.uv.y * 70.0) << 8u)).x < BARE_CROWN;
    let has_fallen = is_bare && texel.z > IMPOSTOR_BARK * texel.a && !twig;
    if texel.a < 0.12 + 0.5 * fract(dither * 5.0) || dither < in.facing.w || has_fallen {
        discard;
    }
    // The picture is premultiplied by its coverage.
    let stored = texel.rgb * (1.0 / texel.a);
    // The picture of a model from a file holds its colour, so it is lit as if it were round.
    let is_painted = HAS_OWN_MODELS && in.bark >> 24u > 0u;
    let across = select(stored.xy * 2.0 - 1.0, vec2f(1.2 * in.uv.x - 0.6, 0.7 - 0.7 * in.uv.y), is_painted);
    let right = vec3f(in.right.x, 0.0, in.right.y);
    let outward = in.facing.xyz * (1.0 - 0.7 * dot(across, across));
    let normal = right * across.x + cross(in.facing.xyz, right) * across.y + outward;
    let brightness = (stored.z - IMPOSTOR_BARK) * (1.0 / (1.0 - IMPOSTOR_BARK));
    let is_bark = brightness <= 0.0 || is_bare;
    let bark = bark_color(in.bark);
    let shade = select(brightness, BARK_BRIGHTNESS, is_bark);
    let leafy = foliage_albedo(in.color.rgb, bark, shade, f32(is_bark));
    let low_in_crown = in.uv.y * (1.0 - abs(in.facing.y));
    let solid = in.picture.w > 0.5;
    let generated = select(leafy * mix(1.05, 0.5, low_in_crown), in.color.rgb * (2.0 * brightness), solid);
    let albedo = select(generated, in.color.rgb * stored * stored, is_painted);
    let open_sky = in.color.a * (1.0 - 0.55 * in.uv.y);
    let parameter = max(in.picture.z, in.picture.w);
    return pack_sample(GBufferSample(albedo, open_sky, normal, select(FOLIAGE, SOLID, solid), parameter));
}

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) layer: i32,
    @location(2) @interpolate(flat) bareness: f32,
}

@vertex
fn world_shadow(@builtin(vertex_index) index: u32) -> Caster {
    let prop = props[index >> 2u];
    let at = corner(prop, index, frame.light_direction);
    let clip = world_shadow_clip(prop.position - frame.eye + at.offset);
    return Caster(vec4f(clip, 1.0), at.uv, i32(at.layer + 0.5), bareness(prop));
}

@vertex
fn near_shadow(@builtin(vertex_index) index: u32) -> Caster {
    let prop = props[index >> 2u];
    let world = prop.position;
    let at = corner(prop, index, frame.light_direction);
    let has_mesh = apparent_size(prop, length(world - frame.eye)) > frame.mesh_shadow_from;
    let clip = near_shadow_clip(world - frame.eye + at.offset * f32(!has_mesh));
    return Caster(vec4f(clip, 1.0), at.uv, i32(at.layer + 0.5), bareness(prop));
}

@fragment
fn cut_out(in: Caster) {
    let has_fallen = IS_WINTER && in.bareness * fract(dot(in.clip.xy, vec2f(0.7549, 0.5698))) > BARE_CROWN;
    if textureSample(impostor_texture, clamped, in.uv, in.layer).a < 0.55 || has_fallen {
        discard;
    }
}
