// The ground, and the charts that are drawn on it.
#include ground/ground
#include materials/pixel

#early_depth
@fragment
fn ground(@builtin(position) pixel: vec4f) -> GBuffer {
    let relative = relative_at(pixel.xy);
    let address = unpack_address(visible_at(pixel.xy));
    let terrain = terrain_of(address, frame.eye + relative);
    var surface = matt(terrain.soil_color, 1.0, terrain.normal, 1.0);
    if HAS_OVERLAY && (address.ink > 0u || frame.overlay == OVERLAY_COLORS) {
        surface.albedo = select(surface.albedo, unpack_ink(address.ink), address.ink > 0u);
        surface.is_chart = true;
    } else if !HAS_WATER || terrain.shore > -UNSEEN_DEPTH || frame.eye_depth > 0.0 {
        surface = ground_surface(address, terrain, relative, pixel_noise(pixel.xy));
    }
    return pack_surface(surface, motion_to(vec4f(relative, 1.0), vec3f(0.0)));
}
