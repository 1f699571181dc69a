// Directions as points of a square from -1 to 1, with up in its middle (Cigolle et al. 2014).

fn fold(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

fn octahedral(direction: vec3f) -> vec2f {
    let p = direction.xz / dot(abs(direction), vec3f(1.0));
    return select(p, fold(p), direction.y < 0.0);
}

fn from_octahedral(p: vec2f) -> vec3f {
    let y = 1.0 - abs(p.x) - abs(p.y);
    let xz = select(p, fold(p), y < 0.0);
    return normalize(vec3f(xz.x, y, xz.y));
}
