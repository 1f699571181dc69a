// Near trees, bushes, rocks and bridges.
#include props
#include surface

@group(1) @binding(0) var<storage> props: array<Prop>;
@group(1) @binding(1) var<storage> vertices: array<MeshVertex>;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // The normal, and the open sky.
    @location(1) normal: vec4f,
    // The texture coordinates, and the brightness.
    @location(2) uv: vec3f,
    // The colour, and the material.
    @location(3) @interpolate(flat) color: vec4f,
    // The range of the dither in which this level of detail shows.
    @location(4) @interpolate(flat) shown: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let prop = props[instance];
    let source = vertices[index];
    let turn = vec2f(cos(prop.rotation), sin(prop.rotation));
    let spin = mat3x3f(vec3f(turn.x, 0.0, -turn.y), UP, vec3f(turn.y, 0.0, turn.x));
    let distance = length(prop.position - frame.eye);
    var offset = spin * (source.position * vec3f(prop.radius, prop.height, prop.radius));
    offset += lean(prop) * (prop.height * source.position.y * abs(source.position.y));
    let flutter = sin(frame.time * vec3f(2.9, 3.7, 2.3) + dot(offset + prop.position, vec3f(0.9, 0.6, 0.7)));
    offset += flutter * (source.sway * frame.wind * 0.03 * prop.radius);
    let relative = prop.position + image_warp(prop.position) - frame.eye + offset * presence(prop, distance);

    let share = mesh_share(prop, distance);
    var shown = select(vec2f(0.0, min(share.x, share.y)), share, source.detail == 1.0);
    shown = select(shown, vec2f(0.0, 1.0), source.detail == 2.0);
    let open_sky = min(relief_at(prop.position.xz).open_sky, 1.0) * mix(0.6, 1.0, saturate(source.position.y + f32(source.detail == 2.0)));
    let normal = vec4f(spin * source.normal, open_sky);
    return Vertex(frame.clip_from_relative * vec4f(relative, 1.0), relative, normal, vec3f(source.uv, source.brightness), vec4f(prop_color(prop), source.material), shown);
}

@fragment
fn foliage(in: Vertex) -> GBuffer {
    let texel = textureSampleBias(foliage_texture, repeating, in.uv.xy, i32(in.color.a), -1.0);
    let dither = pixel_noise(in.clip.xy);
    if texel.a < 0.3 + 0.35 * fract(dither * 5.0) || dither < in.shown.x || dither >= in.shown.y {
        discard;
    }
    let stored = texel.rgb / texel.a;
    let albedo = foliage_albedo(in.color.rgb, stored.r * in.uv.z, stored.g) * 0.82;
    let normal = normalize(in.normal.xyz) + UP * ((stored.b - 0.5) * 0.9);
    return pack_surface(albedo, in.normal.w, normal, select(FOLIAGE, SOLID, in.color.a == BARK_CARD), select(0.06, 1.0, in.color.a == BARK_CARD));
}

@fragment
fn solid(in: Vertex) -> GBuffer {
    let facet = normalize(cross(dpdy(in.relative), dpdx(in.relative)));
    let dither = pixel_noise(in.clip.xy);
    if dither < in.shown.x || dither >= in.shown.y {
        discard;
    }
    let normal = normalize(normalize(in.normal.xyz) + facet * 0.5);
    let plane = project(in.relative, normal, dither);
    let grain = detail(plane, DETAIL_ROCK, 3.1, vec2f(0.0));
    let stain = tap(plane, DETAIL_NOISE, 4.3, vec2f(0.0));
    let lichen = smoothstep(0.54, 0.62, stain.g + 0.12 * normal.y - grain.w * 0.2) * in.uv.x;
    let albedo = in.color.rgb * (in.uv.z * 2.0) * (0.75 + 0.5 * stain.a + 0.5 * grain.z) * mix(vec3f(1.0), vec3f(0.72, 0.85, 0.45), lichen);
    return pack_surface(albedo, in.normal.w, bumped(normal, plane, grain.xy * 0.45), SOLID, 1.0);
}
