// A material that the user has given images of.
#include ground/swatches

// `color` is the ground's there, in which this material counts as its image's mean.
fn with_images(generated: Material, point: ShadingPoint, color: vec3f, id: u32) -> Material {
    let images = surfaces[id].images;
    if !HAS_OWN_GROUND || images.w < 0.0 {
        return generated;
    }
    // On a cliff the image stands upright.
    let upright = vec2f(1.0, 1.0 - 2.0 * sign(point.plane.v.y));
    let scale = upright * surfaces[id].per_metre;
    let across = point.plane.per_pixel_x * scale * SHARPNESS;
    let down = point.plane.per_pixel_y * scale * SHARPNESS;
    // Beyond the atlas's coarsest level, an image is its mean.
    let blurred = smoothstep(0.03, 0.06, max(length(across), length(down)));
    let bound = 1.0 / (1.0 + blurred * 30.0 * max(length(across), length(down)));
    let uv = point.plane.at * scale;
    let own = over_pixel(color_atlas, uv, images.w, across * bound, down * bound).rgb;
    let shape = over_pixel(shape_atlas, uv, images.w, across * bound, down * bound);
    var out = generated;
    if images.x > 0.0 {
        let contrast = mix(own * own / (surfaces[id].mean + 1e-4), vec3f(1.0), blurred);
        // Broad mottling hides the repeats.
        out = smooth_material(color * contrast * (0.8 + 0.4 * point.fine.g), surfaces[id].roughness);
    }
    let tilt = shape.xy * 2.0 - 1.0;
    out.slope = mix(out.slope, -tilt * upright * inverseSqrt(max(1.0 - dot(tilt, tilt), 0.04)), images.y);
    out.roughness = mix(out.roughness, shape.z, images.z);
    return out;
}
