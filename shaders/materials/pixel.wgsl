// What the material of every thing ends with.
#include common/gbuffer
#include common/season
#include common/visible
#include things/posed

// Gives the surface of a thing its height above the ground, and the season's snow. The wind has `moved` it since the
// last frame.
fn finish_thing(surface: Surface, it: Thing, relative: vec3f, moved: vec3f) -> GBuffer {
    var out = surface;
    out.lift = relative.y - it.foot.y;
    if SEASONAL {
        out.albedo = snowed_on(out.albedo, frame.eye + relative, out.normal, out.kind == LEAF);
    }
    return pack_surface(out, motion_to(vec4f(relative, 1.0), moved));
}
