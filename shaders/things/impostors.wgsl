// The views of an impostor, in the space where its model fills a cylinder. See `catalogue/bake/impostor.rs`.
#include things/wind

// The way from its middle to whoever sees it, in the world's axes.
fn toward_viewer(it: Thing, shape: Shape, light: vec3f) -> vec3f {
    return select(light, -normalize(it.foot + UP * (shape.middle.y * it.scale.y)), all(light == vec3f(0.0)));
}

// The same in its cylinder's space. There is no view from below.
fn in_cylinder(it: Thing, shape: Shape, toward: vec3f) -> vec3f {
    let own = rotate(it.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), toward) / (it.scale.xyx * shape.half);
    return normalize(vec3f(own.x + 1e-5, max(own.y, 0.0), own.z));
}

// From 0 to IMPOSTOR_VIEWS - 1 on each axis.
fn view_grid(toward: vec3f) -> vec2f {
    let level = toward.xz / dot(abs(toward), vec3f(1.0));
    return (0.5 + 0.5 * vec2f(level.x + level.y, level.x - level.y)) * (IMPOSTOR_VIEWS - 1.0);
}

fn view_direction(view: vec2f) -> vec3f {
    let p = view / (IMPOSTOR_VIEWS - 1.0) - 0.5;
    let level = vec2f(p.x + p.y, p.x - p.y);
    return normalize(vec3f(level.x, 1.0 - abs(level.x) - abs(level.y), level.y));
}

struct ViewAxes {
    right: vec3f,
    down: vec3f,
    // Half the picture's height. Half its width is 1.
    tall: f32,
}

fn view_axes(toward: vec3f, reach: f32) -> ViewAxes {
    let level = length(toward.xz);
    let right = vec3f(toward.z, 0.0, -toward.x) / level;
    return ViewAxes(right, cross(right, toward), min(level + toward.y, reach));
}

// The metres from the plane through its middle to the nearest that a texel can be.
fn impostor_depth(it: Thing, shape: Shape, toward: vec3f) -> f32 {
    return shape.reach * length(toward * shape.half * it.scale.xyx);
}

// The metres by which its quad is brought forward, so that the slope that it stands on does not hide it.
fn impostor_lead(it: Thing, shape: Shape) -> f32 {
    return 0.4 * it.scale.x * min(shape.half.x, shape.half.z);
}

// The atlas's texture coordinates for a place in its picture.
fn impostor_uv(place: vec4f, within: vec2f) -> vec2f {
    return place.xy + within * place.z;
}
