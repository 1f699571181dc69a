// A material that the user has given images of.
#include common/skins
#include ground/spot

fn skin_at(plane: Projection, layer: f32, metres: f32) -> vec3f {
    // On a cliff the image stands upright.
    let scale = vec2f(1.0, 1.0 - 2.0 * plane.v.y) / metres;
    let uv = plane.at * scale;
    if ANISOTROPIC {
        let across = plane.per_pixel_x * scale * SHARPNESS;
        let up = plane.per_pixel_y * scale * SHARPNESS;
        return textureSampleGrad(skin_texture, repeating, uv, i32(layer), across, up).rgb;
    }
    let level = plane.blur + log2(SKIN_SIZE / metres);
    return textureSampleLevel(skin_texture, repeating, uv, i32(layer), level).rgb;
}

// `color` is the ground's there, in which this material counts as its image's mean.
fn with_images(generated: Coat, spot: Spot, color: vec3f, id: u32) -> Coat {
    var coat = generated;
    let images = surfaces[id].images;
    if images.x >= 0.0 {
        let mean = textureSampleLevel(skin_texture, repeating, vec2f(0.5), i32(images.x), log2(SKIN_SIZE));
        let own = skin_at(spot.plane, images.x, images.w);
        let contrast = linear_from_srgb(own) / (linear_from_srgb(mean.rgb) + 1e-4);
        // Broad mottling hides the repeats.
        coat = Coat(color * contrast * (0.8 + 0.4 * spot.fine.g), surfaces[id].roughness, vec2f(0.0));
    }
    if images.y >= 0.0 {
        let upright = vec2f(1.0, 1.0 - 2.0 * spot.plane.v.y);
        coat.slope = mapped_slope(skin_at(spot.plane, images.y, images.w)) * upright;
    }
    if images.z >= 0.0 {
        coat.roughness = skin_at(spot.plane, images.z, images.w).g;
    }
    return coat;
}

fn finished(generated: Coat, spot: Spot, color: vec3f, id: u32) -> Coat {
    if HAS_OWN_GROUND {
        return with_images(generated, spot, color, id);
    }
    return generated;
}
