// The vertices of a patch of ground or water. Skirts hide gaps while chunks arrive, and wall the world.
#include common/chunks

// How far a skirt hangs, in quads.
const SKIRT_DEPTH = 6.0;

struct PatchVertex {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // In the patch's own chunk, and in its parent's.
    @location(1) uv: vec4f,
    // The place in quads, and the morph.
    @location(2) grid: vec3f,
    // The `wall` of its `GroundAddress`, and the level.
    @location(3) @interpolate(flat) facts: vec2f,
}

fn patch_xz(square: Patch, quad: vec2f) -> vec2f {
    return (square.origin + quad * square.step) * frame.spacing - frame.eye_offset;
}

// The west, north, east or south side.
fn skirt_side(index: u32) -> u32 {
    return (index >> 6u) & 3u;
}

// A vertex's column and row.
fn patch_quad(index: u32) -> vec2u {
    let last = u32(PATCH_QUADS);
    if index >= SKIRT_VERTICES {
        let along = index & 31u;
        let across = (skirt_side(index) >> 1u) * last;
        return select(vec2u(across, along), vec2u(along, across), (skirt_side(index) & 1u) == 1u);
    }
    return vec2u(index % (last + 1u), index / (last + 1u));
}

// `source` is a patch's `own` or `parent`.
fn source_cell(source: vec4f, quad: vec2f) -> vec2f {
    return source.yz + quad * source.w;
}

fn patch_vertex(index: u32, square: Patch, plane: u32) -> PatchVertex {
    let quad = patch_quad(index);
    // Odd vertices slide toward a multiple of four, which turns the diamond pattern into its parent's.
    let slid = quad - (quad & vec2u(1u)) + (quad & (quad << vec2u(1u)) & vec2u(2u));
    let own = clamp(vec2f(quad), square.clip.xy, square.clip.zw);
    let parent = clamp(vec2f(slid), square.clip.xy, square.clip.zw);
    let own_height = chunk_height(square.own.x, plane, source_cell(square.own, own)) - frame.eye.y;
    let old_height = chunk_height(square.parent.x, plane, source_cell(square.parent, parent)) - frame.eye.y;
    let distance = length(vec3f(patch_xz(square, own), own_height));
    let morph = max(saturate((distance - square.morph.x) * square.morph.y), square.morph.z);
    let at = own + (parent - own) * morph;
    let xz = patch_xz(square, at);
    var relative = vec3f(xz.x, own_height * (1.0 - morph) + old_height * morph, xz.y);

    let wall = index >= SKIRT_VERTICES && ((square.walls >> skirt_side(index)) & 1u) == 1u;
    if index >= SKIRT_VERTICES && (index & 32u) != 0u {
        let hem = relative.y - SKIRT_DEPTH * square.step * frame.spacing;
        relative.y = select(hem, frame.wall_foot - frame.eye.y, wall);
    }
    let own_uv = chunk_uv(square.own.x, source_cell(square.own, at));
    let uv = vec4f(own_uv, chunk_uv(square.parent.x, source_cell(square.parent, at)));
    let facts = vec2f(select(0.0, f32(skirt_side(index) + 1u), wall), square.level);
    return PatchVertex(frame.clip_from_relative * vec4f(relative, 1.0), relative, uv, vec3f(at, morph), facts);
}

// Reading either chunk by chance blends the two over a few frames, for the price of one.
fn patch_uv(in: PatchVertex, dither: f32) -> vec2f {
    return select(in.uv.xy, in.uv.zw, fract(dither * 3.0) < in.grid.z);
}
