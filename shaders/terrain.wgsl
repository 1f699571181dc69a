// Patches of ground, with skirts that hide gaps while chunks arrive and that wall the world's edge.
#include chunks
#include gbuffer
#include shadow_space

@group(1) @binding(0) var<storage> patches: array<Patch>;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // In the patch's own chunk, and in its parent's.
    @location(1) uv: vec4f,
    // The place in quads; the morph; and the open sky.
    @location(2) grid: vec4f,
    // The footing's flags, and the level.
    @location(3) @interpolate(flat) facts: vec2f,
}

fn patch_xz(ground: Patch, quad: vec2f) -> vec2f {
    return (ground.origin + quad * ground.step) * frame.spacing - frame.eye_offset;
}

fn place(index: u32, ground: Patch) -> Vertex {
    let side = u32(PATCH_QUADS) + 1u;
    let mirrored = ground.step.x * ground.step.y < 0.0;
    var quad = vec2u(index % side, index / side);
    // Swapping the axes restores the winding that a mirror reverses.
    quad = select(quad, quad.yx, mirrored);
    let skirt = index >= SKIRT_VERTICES;
    let edge = (index >> 6u) & 3u;
    if skirt {
        let along = select(index & 31u, side - 1u - (index & 31u), mirrored);
        let across = (edge >> 1u) * (side - 1u);
        quad = select(vec2u(across, along), vec2u(along, across), (edge & 1u) == 1u);
    }

    // Odd vertices slide toward a multiple of four, which turns the diamond pattern into its parent's.
    let own = clamp(vec2f(quad), ground.clip.xy, ground.clip.zw);
    let parent = clamp(vec2f(quad - (quad & vec2u(1u)) + (quad & (quad << vec2u(1u)) & vec2u(2u))), ground.clip.xy, ground.clip.zw);
    let own_height = chunk_height(ground.own.x, ground.own.yz + own * ground.own.w) - frame.eye.y;
    let parent_height = chunk_height(ground.parent.x, ground.parent.yz + parent * ground.parent.w) - frame.eye.y;
    let distance = length(vec3f(patch_xz(ground, own), own_height));
    let morph = max(saturate((distance - ground.morph.x) * ground.morph.y), ground.morph.z);
    let at = own + (parent - own) * morph;
    let xz = patch_xz(ground, at);
    var relative = vec3f(xz.x, own_height * (1.0 - morph) + parent_height * morph, xz.y);

    let wall = skirt && ((ground.walls >> edge) & 1u) == 1u;
    if skirt && (index & 32u) != 0u {
        relative.y = select(relative.y - 6.0 * abs(ground.step.x) * frame.spacing, frame.wall_foot - frame.eye.y, wall);
    }
    relative += image_warp(frame.eye + relative);
    let uv = vec4f(
        chunk_uv(ground.own.x, ground.own.yz + at * ground.own.w),
        chunk_uv(ground.parent.x, ground.parent.yz + at * ground.parent.w),
    );
    let open_sky = relief_at((ground.cell + at * abs(ground.step)) * frame.spacing - frame.world_size / 2.0).open_sky;
    let facts = vec2f(f32(ground.step.x < 0.0) + 2.0 * f32(ground.step.y < 0.0) + select(0.0, 4.0 * f32(edge + 1u), wall), ground.level);
    return Vertex(frame.clip_from_relative * vec4f(relative, 1.0), relative, uv, vec4f(at, morph, min(open_sky, 1.0)), facts);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    return place(index, patches[instance]);
}

// The near shadow map has coarser ground than the picture, so it is sunk a little, or it would shade itself.
@vertex
fn near_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let relative = place(index, patches[instance]).relative;
    return vec4f(near_shadow_clip(relative - UP * (0.12 + 0.3 * frame.spacing + 0.008 * length(relative))), 1.0);
}

// 1 on the lines where `value` is whole, about a pixel wide.
fn lines(value: vec3f, per_pixel: vec3f) -> f32 {
    let near = saturate(1.2 - abs(fract(value + 0.5) - 0.5) / max(per_pixel, vec3f(1e-6))) * saturate(1.5 - 4.0 * per_pixel);
    return max(near.x, max(near.y, near.z));
}

// An overlay's colour and opacity.
fn overlay(in: Vertex, world: vec3f, span: vec3f, grid_span: vec2f) -> vec4f {
    if frame.overlay == OVERLAY_CONTOURS {
        let steps = vec3f(1.0, 0.2, 0.2) / frame.contour_step;
        return vec4f(0.5, 0.08, 0.01, max(0.7 * lines(world.y * steps, span.y * steps), lines(world.y * steps.yyy, span.y * steps.yyy * 1.8)));
    }
    if frame.overlay == OVERLAY_TILES {
        return vec4f(1.0, 0.75, 0.05, lines((world.xzz + frame.world_size.xyy / 2.0) / frame.tile_size, span.xzz * 2.0 / frame.tile_size));
    }
    if frame.overlay == OVERLAY_LOD {
        return vec4f(0.35 + 0.3 * cos((in.facts.y + in.grid.z) * 1.1 + vec3f(0.0, 2.1, 4.2)), 0.8);
    }
    let cell = floor(in.grid.xy);
    let diagonal = select(in.grid.x - in.grid.y, in.grid.x + in.grid.y, fract((cell.x + cell.y) / 2.0) < 0.25);
    return vec4f(0.9, 0.9, 0.9, lines(vec3f(in.grid.xy, diagonal), vec3f(grid_span, grid_span.x + grid_span.y) * 0.6));
}

#early_depth
@fragment
fn fragment(in: Vertex) -> GBuffer {
    let dither = pixel_noise(in.clip.xy);
    // Reading either chunk by chance blends the two over a few frames, for the price of one.
    let uv = select(in.uv.xy, in.uv.zw, fract(dither * 3.0) < in.grid.z);
    if HAS_OVERLAY {
        let ink = overlay(in, frame.eye + in.relative, fwidth(in.relative), fwidth(in.grid.xy));
        let ground = ground_at(uv);
        if frame.overlay == OVERLAY_COLORS {
            return pack_surface(ground.soft, 1.0, ground.normal, CHART, 0.0);
        }
        if ink.a > dither {
            return pack_surface(ink.rgb, 1.0, ground.normal, CHART, 0.0);
        }
    }
    return pack_footing(Footing(uv, in.grid.w, u32(in.facts.x)));
}
