// Ferns, in patches under trees: rosettes of arching fronds, whose leaflets are cut out by the pixel.
#include cover/root

const FERN_COLOR = vec3f(0.068, 0.098, 0.03);
// Of last year's fronds, and their share.
const WITHERED_COLOR = vec3f(0.06, 0.04, 0.02);
const WITHERED = 0.12;
// In metres, under trees of this height.
const FROND_LENGTH = vec2f(0.3, 0.85);
const FERN_TREE = 22.0;
// A frond's greatest half width over its length, and the leaflets along each side.
const FROND_WIDTH = 0.17;
const LEAFLETS = 21.0;
// The lobes along the longest leaflet.
const LOBES = 7.0;
// Metres over which their patches repeat.
const FERN_PATCHES = 61.0;

// In metres, and 0 where none grows.
fn frond_length(root: Root, xz: vec2f, fine: vec4f) -> f32 {
    let patches = smoothstep(0.49, 0.58, noise_at(xz / FERN_PATCHES, 1.0).r);
    let shaded = smoothstep(0.2, 0.55, woodland(root.materials));
    let room = smoothstep(0.3, VERGE, root.way.beyond);
    let grows = root.chance.x < patches * shaded * room && has_soil(root, fine) && root.terrain.shore > 0.3;
    let length = mix(FROND_LENGTH.x, FROND_LENGTH.y, root.random.x * patches);
    return length * min(frame.tree_height / FERN_TREE + 0.25, 1.0) * root.presence * f32(grows);
}

@vertex
fn fern(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let frond = index / (2u * FROND_ROWS);
    let root = root(lawns[instance], frond / FRONDS, GRASS_DENSITY * FERNS_PER_BLADE, 0x2c1b3c6du);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let own = random4(frond * 131u + lawns[instance].seed);
    let length = frond_length(root, xz, fine) * (0.7 + 0.5 * own.x);
    let t = f32(index % (2u * FROND_ROWS) >> 1u) / f32(FROND_ROWS - 1u);
    let side = f32(index & 1u) * 2.0 - 1.0;

    let angle = (f32(frond) + 0.7 * own.y) * (2.0 * PI / f32(FRONDS)) + root.random.y * 6.0;
    let out = vec3f(cos(angle), 0.0, sin(angle));
    let is_withered = own.z < WITHERED;
    let rise = t * select(0.85 + 0.7 * own.z, 0.7, is_withered) - t * t * 0.75;
    let curl = cross(out, UP) * (0.5 * own.y - 0.25) + wind_bend(xz, fine, angle) * 0.2;
    let spine = out * (t * (0.45 + 0.4 * t)) + UP * rise + curl * (t * t);
    let across = (cross(out, UP) + UP * (own.w - 0.5) * 0.7) * side;
    let relative = root.relative + (spine + across * (FROND_WIDTH * (1.0 - 0.6 * t * t))) * length;
    let yellowing = vec3f(0.8 + 0.5 * own.w, 1.0, 1.0);
    let living = FERN_COLOR * land.grass * (0.7 + 0.6 * root.random.z) * yellowing;
    let color = select(living, WITHERED_COLOR, is_withered) * (0.4 + 0.85 * t);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(color, root.open_sky * (0.45 + 0.8 * t)),
        UP + out * (t - 0.6) + across * 0.25,
        vec3f(t, side, 0.0),
    );
}

@fragment
fn frond(in: Vertex) -> GBuffer {
    let t = in.place.x;
    let outline = smoothstep(0.12, 0.35, t) * saturate(2.2 * (1.0 - t));
    let out = abs(in.place.y) / max(outline, 1e-3);
    let along = t * LEAFLETS - 1.1 * in.place.y * in.place.y + 0.25 * sign(in.place.y);
    let off_leaflet = abs(fract(along) - 0.5);
    let lobed = 0.6 + 0.5 * abs(sin(PI * LOBES * in.place.y - 5.0 * off_leaflet));
    if off_leaflet > 0.42 * lobed * (1.0 - out * out) && abs(in.place.y) > 0.025 {
        discard;
    }
    // Each leaflet catches the light in its own way.
    let own = fract(floor(along) * vec2f(0.618, 0.755) + 0.3 * sign(in.place.y)) - 0.5;
    let albedo = in.color.rgb * (1.15 - 0.6 * off_leaflet + 0.3 * own.x);
    let normal = in.normal + vec3f(own.x, 0.0, own.y) * 0.5;
    return pack_sample(GBufferSample(albedo, in.color.a, normal, FOLIAGE, 0.0));
}
