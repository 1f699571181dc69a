// The walker's prints. See `explore/footprints.rs`.
#include ground/swatches

// Half a sole's width and length, and the metres over which its wall rises.
const SOLE = vec2f(0.062, 0.155);
const PRINT_WALL = 0.03;
const PRINT_DEPTH = 0.045;

// Metres outside a print, from a place along it and across it. A sole is narrowest at its arch.
fn beyond_sole(at: vec2f) -> f32 {
    let width = SOLE.x * (0.78 + 0.22 * smoothstep(-0.04, 0.05, at.y));
    return length(vec2f(at.x, max(abs(at.y) - SOLE.y + width, 0.0))) - width;
}

// The metres that a print has raised the ground by: it is pressed down, and heaped up round that.
fn print_height(print: vec4f, xz: vec2f) -> f32 {
    let off = xz - print.xy;
    let wall = beyond_sole(vec2f(dot(off, vec2f(-print.w, print.z)), dot(off, print.zw))) / PRINT_WALL;
    return PRINT_DEPTH * (1.3 * smoothstep(-0.8, 0.5, wall) - 1.0 - 0.3 * smoothstep(0.5, 2.0, wall));
}

fn printed(under: Material, point: ShadingPoint, id: u32) -> Material {
    var out = under;
    if CLOSE_DETAIL == 0u || surfaces[id].is_soft == 0u || point.pixel_metres > SOLE.x {
        return out;
    }
    let xz = point.world.xz;
    let cell = vec2u(fract(xz / (PRINT_CELL * f32(PRINT_CELLS))) * f32(PRINT_CELLS)) % PRINT_CELLS;
    let print = footprints[cell.y * PRINT_CELLS + cell.x];
    if any(print.zw != vec2f(0.0)) && distance(xz, print.xy) < 1.5 * SOLE.y {
        let height = print_height(print, xz);
        let step = vec2f(0.3 * PRINT_WALL, 0.0);
        let slope = (vec2f(print_height(print, xz + step), print_height(print, xz + step.yx)) - height) / step.x;
        let pressed = saturate(-height / PRINT_DEPTH);
        let rim = xz + frame.light_direction.xz * (PRINT_DEPTH / max(frame.light_direction.y, 0.35));
        out.slope = under.slope * (1.0 - 0.7 * pressed) + slope * mat2x2f(point.plane.u.xz, point.plane.v.xz);
        out.open_sky *= 1.0 - 0.4 * pressed;
        out.sunlit *= 1.0 - 0.8 * pressed * saturate(1.0 + print_height(print, rim) / PRINT_DEPTH);
        out.albedo *= 1.0 - 0.15 * pressed;
    }
    return out;
}
