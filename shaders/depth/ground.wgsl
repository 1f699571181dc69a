// Patches of ground, and the overlays that are drawn on them.
#include common/nearfield
#include common/patches
#include common/visibility

const CONTOUR_INK = vec3f(0.5, 0.08, 0.01);
const TILE_INK = vec3f(1.0, 0.75, 0.05);
const WIREFRAME_INK = vec3f(0.9);
// Every this many contours, one is bold.
const INDEX_CONTOUR = 5.0;

@vertex
fn ground(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> PatchVertex {
    var out = patch_vertex(index, patches[instance], GROUND_PLANE);
    if !HAS_OVERLAY && length(out.relative) < NEARFIELD_REACH.y {
        out.relative.y += unevenness(out.relative);
        out.clip = frame.clip_from_relative * vec4f(out.relative, 1.0);
    }
    return out;
}

// A shadow map has coarser ground than the picture, so it is sunk a little, or it would shade itself.
@vertex
fn ground_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32)
    -> @builtin(position) vec4f {
    let relative = patch_vertex(index, patches[instance], GROUND_PLANE).relative;
    let sunk = 0.2 + 0.3 * frame.spacing + 0.008 * length(relative);
    return batch.clip_from_relative * vec4f(relative - UP * sunk, 1.0);
}

// 1 on the lines where `value` is whole, about a pixel wide.
fn lines(value: vec3f, per_pixel: vec3f) -> f32 {
    let pixels_off = abs(fract(value + 0.5) - 0.5) / max(per_pixel, vec3f(1e-6));
    let near = saturate(1.2 - pixels_off) * saturate(1.5 - 4.0 * per_pixel);
    return max(near.x, max(near.y, near.z));
}

// An overlay's colour and opacity. The spans are how much a position and `in.grid` change in a pixel.
fn overlay(in: PatchVertex, span: vec3f, grid_span: vec2f) -> vec4f {
    let world = frame.eye + in.relative;
    let steps = vec3f(1.0 / frame.contour_step);
    let bold = lines(world.y * steps / INDEX_CONTOUR, span.y * steps * (1.8 / INDEX_CONTOUR));
    let plain = vec3f(1.0, vec2f(1.0 / INDEX_CONTOUR)) * steps;
    let tiles = (world.xzz + frame.world_size.xyy / 2.0) / frame.tile_size;
    let cell = floor(in.grid.xy);
    let diagonal = in.grid.x + select(-in.grid.y, in.grid.y, fract((cell.x + cell.y) / 2.0) < 0.25);
    let per_pixel = vec3f(grid_span, grid_span.x + grid_span.y) * 0.6;
    var inks: array<vec4f, OVERLAY_WIREFRAME + 1u>;
    inks[OVERLAY_CONTOURS] = vec4f(CONTOUR_INK, max(0.7 * lines(world.y * plain, span.y * plain), bold));
    inks[OVERLAY_TILES] = vec4f(TILE_INK, lines(tiles, span.xzz * 2.0 / frame.tile_size));
    inks[OVERLAY_LOD] = vec4f(0.35 + 0.3 * cos((in.facts.y + in.grid.z) * 1.1 + vec3f(0.0, 2.1, 4.2)), 0.8);
    inks[OVERLAY_WIREFRAME] = vec4f(WIREFRAME_INK, lines(vec3f(in.grid.xy, diagonal), per_pixel));
    return inks[frame.overlay];
}

#early_depth
@fragment
fn ground_address(in: PatchVertex) -> @location(0) vec2u {
    let dither = pixel_noise(in.clip.xy);
    var address = GroundAddress(patch_uv(in, dither), u32(in.facts.x), 0u);
    if HAS_OVERLAY {
        let ink = overlay(in, fwidth(in.relative), fwidth(in.grid.xy));
        address.ink = select(0u, pack_ink(ink.rgb), ink.a > dither);
    }
    return pack_address(address);
}
