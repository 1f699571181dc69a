// What every material starts from, and ends with.
#include common/gbuffer
#include common/nearfield
#include common/season
#include common/visible
#include things/posed

// About the metres above the ground to which other trees shade a thing.
const UNDERSTOREY = 8.0;

// Gives the surface of a thing the shade of the trees over it, and the season's snow. The wind has `moved` it since
// the last frame.
fn finish_thing(surface: Surface, it: Thing, relative: vec3f, moved: vec3f) -> GBuffer {
    var out = surface;
    let shelter = shelter_at(relative);
    let low = saturate(1.5 - (relative.y - it.foot.y) / UNDERSTOREY);
    out.open_sky *= it.open_sky * (1.0 - CANOPY_SHADE * shelter.crowns * shelter.known * low);
    if SEASONAL {
        out.albedo = snowed_on(out.albedo, frame.eye + relative, out.normal, out.translucency > 0.0);
    }
    return pack_surface(out, motion_to(vec4f(relative, 1.0), moved));
}
