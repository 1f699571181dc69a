// Twigs, dead leaves and sprigs of moss. Under trees they take the place of the blades that do not grow.
#include cover/root

// The share of the pieces that are twigs.
const TWIGS = 0.25;
// In metres: the least and greatest length of a twig, and that of a leaf or a sprig.
const TWIG_LENGTH = vec2f(0.03, 0.53);
const LEAF_LENGTH = 0.05;
const TWIG_COLOR = vec3f(0.05, 0.038, 0.026);
const DEAD_LEAF_COLOR = vec3f(0.085, 0.054, 0.026);

fn has_litter(root: Root, fine: vec4f) -> bool {
    return CLOSE_DETAIL > 1u && has_dry_soil(root, fine) && root.chance.z < 6.0 * root.materials.canopy;
}

// One of a piece's five corners, which are in a blade's order.
fn litter(root: Root, corner: u32, fine: vec4f) -> Vertex {
    let up = root.terrain.normal;
    let angle = root.random.y * 2.0 * PI;
    let along = normalize(cross(up, vec3f(cos(angle), 0.0, sin(angle))));
    let aside = cross(up, along);
    let is_twig = root.chance.w < TWIGS;
    let is_moss = !is_twig && woodland(root.materials) > 0.0 && mossiness(fine) > 0.3 + 0.5 * root.random.z;
    let row = corner >> 1u;
    let t = array(0.0, 0.55, 1.0)[row];
    let span = select(LEAF_LENGTH, mix(TWIG_LENGTH.x, TWIG_LENGTH.y, root.random.x * root.random.x), is_twig);
    let widths = select(vec3f(0.002, 0.007, 0.0), vec3f(0.004, 0.003, 0.001), is_twig);
    let half_width = widths[row] * (0.5 + root.random.z) * pow(root.share, -0.3);
    let kink = 0.3 * (root.random.w - 0.5) * f32(row == 1u);
    let rise = select(0.25 * root.random.w, 0.9, is_moss);
    let place = (along * t + aside * kink + up * (rise * t)) * span + up * 0.012;
    let side = f32(corner & 1u) * 2.0 - 1.0;
    let relative = root.relative + (place + (aside + 0.4 * up) * (half_width * side)) * root.presence;
    let color = select(select(DEAD_LEAF_COLOR, MOSS_COLOR, is_moss), TWIG_COLOR, is_twig);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(color * (0.35 + 1.5 * root.random.z * root.random.w + 0.3 * t), root.open_sky),
        up + aside * (0.4 * side) + along * (root.random.x - 0.5),
        relative,
    );
}
