// Patches of ground, and the overlays that are drawn on them.
#include common/gbuffer
#include common/patches
#include common/shadow_space
#include ground/sculpting

const CONTOUR_INK = vec3f(0.5, 0.08, 0.01);
const TILE_INK = vec3f(1.0, 0.75, 0.05);
const WIREFRAME_INK = vec3f(0.9);
// Every this many contours, one is bold.
const INDEX_CONTOUR = 5.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> PatchVertex {
    var out = patch_vertex(index, patches[instance], GROUND_PLANE);
    if SCULPTED && length(out.relative) < SCULPTING_REACH {
        let way = way_at(out.uv.xy, frame.eye.xz + out.relative.xz);
        let terrain = with_way(terrain_at(out.uv.xy, frame.eye + out.relative), way, 1.0);
        out.relative.y += sculpted(out.relative, out.uv.xy, terrain, way);
        out.clip = frame.clip_from_relative * vec4f(out.relative, 1.0);
    }
    return out;
}

// The near shadow map has coarser ground than the picture, so it is sunk a little, or it would shade itself.
@vertex
fn near_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32)
    -> @builtin(position) vec4f {
    let relative = patch_vertex(index, patches[instance], GROUND_PLANE).relative;
    let sunk = 0.12 + 0.3 * frame.spacing + 0.008 * length(relative);
    return vec4f(near_shadow_clip(relative - UP * sunk), 1.0);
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
    if holds(frame.overlay == OVERLAY_CONTOURS, world.y) {
        let steps = vec3f(1.0 / frame.contour_step);
        let bold = lines(world.y * steps / INDEX_CONTOUR, span.y * steps * (1.8 / INDEX_CONTOUR));
        let plain = vec3f(1.0, vec2f(1.0 / INDEX_CONTOUR)) * steps;
        return vec4f(CONTOUR_INK, max(0.7 * lines(world.y * plain, span.y * plain), bold));
    }
    if holds(frame.overlay == OVERLAY_TILES, world.y) {
        let tiles = (world.xzz + frame.world_size.xyy / 2.0) / frame.tile_size;
        return vec4f(TILE_INK, lines(tiles, span.xzz * 2.0 / frame.tile_size));
    }
    if holds(frame.overlay == OVERLAY_LOD, world.y) {
        return vec4f(0.35 + 0.3 * cos((in.facts.y + in.grid.z) * 1.1 + vec3f(0.0, 2.1, 4.2)), 0.8);
    }
    let cell = floor(in.grid.xy);
    let is_even = fract((cell.x + cell.y) / 2.0) < 0.25;
    let diagonal = in.grid.x + select(-in.grid.y, in.grid.y, is_even);
    let per_pixel = vec3f(grid_span, grid_span.x + grid_span.y) * 0.6;
    return vec4f(WIREFRAME_INK, lines(vec3f(in.grid.xy, diagonal), per_pixel));
}

#early_depth
@fragment
fn fragment(in: PatchVertex) -> GBuffer {
    let dither = pixel_noise(in.clip.xy);
    let uv = patch_uv(in, dither);
    if HAS_OVERLAY {
        let ink = overlay(in, fwidth(in.relative), fwidth(in.grid.xy));
        let terrain = terrain_at(uv, frame.eye + in.relative);
        let is_plain = frame.overlay == OVERLAY_COLORS;
        if is_plain || ink.a > dither {
            let color = select(ink.rgb, terrain.soil_color, is_plain);
            return pack_sample(GBufferSample(color, 1.0, terrain.normal, CHART, 0.0));
        }
    }
    return pack_address(TerrainAddress(uv, in.grid.w, u32(in.facts.x)));
}
