// The look of the ground at one pixel: its coats interlocked by their relief, and water over them.
#include chunks
#include gbuffer

// Where close-up relief starts to fade, and from where it is skipped, in the metres that a pixel covers. By then
// its textures have blurred to grey.
const BUMP_NEAR = 0.1;
const BUMP_FAR = 0.36;

// The axis plane that detail is projected from, so that nothing stretches on a cliff.
struct Projection {
    u: vec3f,
    v: vec3f,
    at: vec2f,
    per_pixel_x: vec2f,
    per_pixel_y: vec2f,
    // The base-2 logarithm of the metres that a pixel covers.
    blur: f32,
}

fn project(relative: vec3f, normal: vec3f, dither: f32) -> Projection {
    let facing = abs(normal) * vec3f(0.93 + 0.14 * dither, 1.12 + 0.2 * fract(dither * 6.0), 1.0);
    let from_above = facing.y > max(facing.x, facing.z);
    let u = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), !from_above && facing.x > facing.z);
    let v = select(UP, vec3f(0.0, 0.0, 1.0), from_above);
    // Where the rays of the next pixels across and up meet the surface. Its slant is understated, for sharpness:
    // accumulating frames resolves what that leaves aliased.
    let distance = length(relative);
    let approach = clamp(2.5 * dot(relative, normal), -distance, -0.08 * distance);
    let across = frame.right * (2.0 * dot(relative, frame.forward) / frame.size.x);
    let up = frame.up * (2.0 * dot(relative, frame.forward) / frame.size.y);
    let dx = across - relative * (dot(across, normal) / approach);
    let dy = up - relative * (dot(up, normal) / approach);
    // In steps, since neighbours that agree on a mip level are sampled four times as fast by software adapters.
    let blur = 0.5 * floor(2.0 * log2(distance * frame.footprint)) + f32(approach > -0.35 * distance) + f32(approach > -0.12 * distance);
    let world = frame.eye + relative;
    return Projection(u, v, vec2f(dot(world, u), dot(world, v)), vec2f(dot(dx, u), dot(dx, v)), vec2f(dot(dy, u), dot(dy, v)), blur);
}

// Derivatives are passed in, so this is safe inside a branch.
fn tap(plane: Projection, layer: i32, metres: f32, shift: vec2f) -> vec4f {
    let uv = plane.at / metres + shift;
    if ANISOTROPIC {
        return textureSampleGrad(detail_texture, repeating, uv, layer, plane.per_pixel_x * (0.7 / metres), plane.per_pixel_y * (0.7 / metres));
    }
    return textureSampleLevel(detail_texture, repeating, uv, layer, plane.blur + log2(DETAIL_SIZE / metres));
}

// A detail texture's slope (xy), its change of brightness (z) and its height (w), all about 0.
fn detail(plane: Projection, layer: i32, metres: f32, shift: vec2f) -> vec4f {
    return (tap(plane, layer, metres, shift) - 0.5) * vec4f(2.0 * DETAIL_SLOPE, 2.0 * DETAIL_SLOPE, 2.0, 1.0);
}

// Mikkelsen's surface gradient: the part of a height's gradient that lies in the surface tilts the normal.
fn bumped(normal: vec3f, plane: Projection, slope: vec2f) -> vec3f {
    let gradient = plane.u * slope.x + plane.v * slope.y;
    return normalize(normal - (gradient - normal * dot(gradient, normal)));
}

// A partial cover becomes all or nothing, by which coat stands higher.
fn interlock(cover: f32, advantage: f32, softness: f32) -> f32 {
    return smoothstep(-softness, softness, (cover - 0.5) * (1.0 + 2.0 * softness) + advantage * min(1.0, 6.0 * cover * (1.0 - cover)));
}

fn strata(world: vec3f, broad: vec4f, fine: vec4f, blur: f32) -> vec3f {
    let level = (world.y + 0.13 * world.x + 0.07 * world.z) / frame.boldness + broad.r * 22.0 + fine.r * 1.5;
    let beds = wave(vec4f(level * 0.09, level * 0.37 + broad.a * 1.4, 0.0, 0.0));
    return 1.0 + beds.x * vec3f(0.19, 0.165, 0.125) + beds.y * 0.13 * saturate(0.5 - 0.5 * (blur - log2(frame.boldness)));
}

// Dark where water has run down a face, and warm where rock has fallen from it.
fn weathering(plane: Projection) -> vec3f {
    let metres = 260.0 * frame.boldness;
    let noise = noise_at(plane.at / metres * vec2f(1.0 + 1.5 * plane.v.y, 1.0 - 0.55 * plane.v.y), plane.blur + log2(DETAIL_SIZE * 1.5 / metres));
    return mix(vec3f(1.22, 1.14, 1.03), vec3f(0.6, 0.63, 0.67), smoothstep(0.36, 0.68, 0.6 * noise.a + 0.4 * noise.g));
}

fn water(ground: Ground, bed: vec3f, world: vec3f, plane: Projection, open_sky: f32, gusts: f32) -> Surface {
    let depth = -ground.shore;
    let speed = length(ground.current);
    // Two copies of the ripples drift with the current, each fading out before it has stretched.
    let phase = fract(frame.time * 0.35 + vec2f(0.0, 0.5));
    let breeze = frame.time * vec2f(0.021, 0.013);
    let first = detail(plane, DETAIL_RIPPLES, 5.0, breeze - ground.current * (phase.x - 0.5) / (5.0 * 0.35));
    let second = detail(plane, DETAIL_RIPPLES, 5.0, 0.43 - breeze - ground.current * (phase.y - 0.5) / (5.0 * 0.35));
    let ripples = mix(first, second, abs(2.0 * phase.x - 1.0));
    let swell = detail(plane, DETAIL_RIPPLES, 37.0, breeze * 0.3);
    let stir = 0.012 + frame.wind * 0.22 * smoothstep(0.42, 0.75, gusts) + 0.1 * min(speed, 2.5);
    let slope = ripples.xy * stir + swell.xy * (0.008 + 0.15 * stir);
    let clarity = exp(-depth * vec3f(0.95, 0.42, 0.42));
    let foam = smoothstep(0.3, 0.9, (speed - 1.6) * 0.3 + ripples.w * 1.5) * smoothstep(1.2, 2.2, speed);
    let albedo = mix(mix(vec3f(0.006, 0.036, 0.048), bed, clarity), vec3f(0.7), foam);
    return Surface(albedo, open_sky, normalize(vec3f(-slope.x, 1.0, -slope.y)), WATER, smoothstep(0.0, 0.08, depth) * (1.0 - foam));
}

// The ground under a footing, turned as its mirror image is; or the rock of a wall.
fn ground_of(footing: Footing) -> Ground {
    var ground = ground_at(footing.uv);
    let signs = select(vec2f(1.0), vec2f(-1.0), (vec2u(footing.flags) & vec2u(1u, 2u)) != vec2u(0u));
    ground.normal *= vec3f(signs.x, 1.0, signs.y);
    ground.current *= signs;
    if HAS_MIST_SEA && footing.flags >= 4u {
        let side = (footing.flags >> 2u) - 1u;
        let out = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), (side & 1u) == 1u) * sign(f32(side) - 1.5);
        ground = Ground(ground.soft, 0.0, vec3f(0.17, 0.14, 0.11), 1.0, ground.snow, 0.0, out, 0.0, 0.95, 9.0, vec2f(0.0), 0.0);
    }
    return ground;
}

fn ground_surface(footing: Footing, relative: vec3f, dither: f32) -> Surface {
    let ground = ground_of(footing);
    let world = frame.eye + relative;
    let distance = length(relative);
    let sky = footing.open_sky;
    let plane = project(relative, select(ground.normal, UP, HAS_WATER && ground.shore < 0.0), dither);
    let broad = tap(plane, DETAIL_NOISE, BROAD_NOISE, vec2f(0.0));
    let fine = tap(plane, DETAIL_NOISE, FINE_NOISE, vec2f(0.0));
    // Shifting each texture by slow waves keeps its repeats from lining up.
    let waves = wave(plane.at.yxxy / vec4f(83.0, 67.0, 13.1, 17.3) + plane.at.xyyx / vec4f(211.0, -173.0, 29.0, -23.0));
    let shift = waves.xy * 0.4;
    let pixel_metres = distance * frame.footprint;
    let rocky = ground.stone_cover * (1.0 - ground.loose);
    let loose = ground.loose + 0.8 * (fine.a - 0.5) + 0.1 * (dither - 0.5) > 0.5;

    var stone = vec4f(0.0);
    var soft = vec4f(0.0);
    var snow = vec4f(0.0);
    if ground.stone_cover > 0.0 || ground.snow_cover > 0.0 {
        let crags = detail(plane, DETAIL_ROCK, 61.0 * frame.boldness, vec2f(0.0));
        // Cracks that are metres wide would look painted on, so from near only the facets of the crags show.
        stone = crags * mix(0.15 + 1.2 * broad.a, 0.1, ground.loose) * vec4f(1.0, 1.0, saturate(pixel_metres * 2.0 / frame.boldness), 1.0);
        let blocks = 13.3 * sqrt(frame.boldness);
        let shown = saturate(2.0 - 16.0 * pixel_metres / blocks);
        // Scree's larger stones, which give way to real ones near the eye.
        let rubble = 1.2 * f32(ground.roughness > ROAD_ROUGHNESS) * smoothstep(12.0, 60.0, distance);
        if shown > 0.0 {
            stone += detail(plane, select(DETAIL_ROCK, DETAIL_GRAVEL, loose), blocks, shift * 0.12) * (select(0.7, rubble, loose) * shown);
        }
        snow = vec4f(crags.xy * 0.08, 0.0, 0.0);
    }
    if ground.stone_cover < 1.0 && pixel_metres < 2.0 {
        soft = detail(plane, DETAIL_SOIL, 41.0, shift * 0.15) * vec4f(0.55, 0.55, 0.5, 0.0) * saturate(2.0 - pixel_metres);
    }
    // Snow lies on ledges and slides off the steep facets of the rock beneath it.
    let ledge = (bumped(ground.normal, plane, stone.xy).y - ground.normal.y) * 0.85 - stone.w * 0.35;
    if pixel_metres < BUMP_FAR {
        let near = 1.0 - smoothstep(BUMP_NEAR, BUMP_FAR, pixel_metres);
        let jog = shift * 1.5 + waves.zw * 0.1;
        if ground.stone_cover > 0.0 {
            // Up close the coarse textures are only blur, and the fine one takes over.
            let close = 1.0 - smoothstep(4.0, 30.0, distance);
            stone *= vec4f(1.0, 1.0, 1.0 - 0.6 * close, 1.0 - 0.5 * close);
            stone += vec4f(1.0, 1.0, 1.0 + 1.3 * close, 1.0 + close) * detail(plane, select(DETAIL_ROCK, DETAIL_GRAVEL, loose), select(2.9, 1.1 + 0.9 * f32(ground.roughness > ROAD_ROUGHNESS), loose), jog) * (near * select(0.8, 0.55, loose));
        }
        if ground.stone_cover < 1.0 {
            let turf = ground.turf * (1.0 - 0.9 * ground.canopy) + 1.2 * (fine.g - 0.5) + 0.3 * (dither - 0.5) > 0.35;
            soft += detail(plane, select(DETAIL_SOIL, DETAIL_TURF, turf), 2.3, jog) * near;
            soft.w = select(-1.0, 0.0, turf) * near * (1.0 - smoothstep(15.0, 70.0, distance));
        }
        if ground.snow_cover > 0.0 {
            snow += detail(plane, DETAIL_SNOW, 6.1, jog) * (near * 0.6);
        }
    }

    let softness = 0.08 + 0.03 * clamp(plane.blur + 1.0, 0.0, 5.0);
    let stony = interlock(ground.stone_cover, stone.w * 0.9 + (fine.a - 0.5) * 0.7, softness);
    let earth = mottled(ground.soft, ground.turf, broad, fine);
    let bare = luminance(earth) * vec3f(1.3, 0.93, 0.58);
    var rock_tint = vec3f(0.7 + 0.35 * broad.g + 0.25 * fine.g);
    if ground.stone_cover > 0.0 {
        rock_tint *= mix(strata(world, broad, fine, plane.blur), vec3f(0.15 + 0.7 * fine.b + 0.9 * broad.r), ground.loose) * mix(weathering(plane), vec3f(1.0), 0.15 * ground.loose);
    }
    var albedo = mix(mix(earth, bare, -0.7 * soft.w) * (1.0 + soft.z), ground.stone * rock_tint * max(1.0 + stone.z, 0.15), stony);
    // Turf thins to dark soil round an outcrop.
    albedo *= mix(vec3f(1.0), vec3f(0.74, 0.58, 0.52), saturate(4.0 * stony * (1.0 - stony) + 2.0 * ground.stone_cover * (1.0 - stony)));
    var slope = mix(soft.xy, stone.xy, stony);

    let snowy = interlock(ground.snow_cover, ledge - stone.w * 0.35 + (fine.r - 0.5) * 0.5, softness);
    albedo = mix(albedo, ground.snow * (0.97 + 0.15 * snow.z), snowy);
    slope = mix(slope, snow.xy, snowy);
    var open_sky = sky * (1.0 + clamp(stone.w, -0.6, 0.2) * 0.7 * rocky * (1.0 - snowy));

    // As trees shrink to specks and thin out, the ground takes on the look of their crowns.
    let tree_pixels = frame.tree_height / pixel_metres;
    let crowns = ground.canopy * (1.0 - smoothstep(8.0, 70.0, tree_pixels));
    albedo = mix(albedo, frame.canopy_color * vec3f(1.2, 1.05, 0.85) * (0.15 + 0.9 * fine.b + 0.3 * broad.g), saturate(crowns * 1.6));
    open_sky *= 1.0 - 0.5 * ground.canopy * (1.0 - crowns);

    albedo *= mix(0.55, 1.0, smoothstep(0.0, 0.14, ground.shore));
    if HAS_WATER && ground.shore < 0.0 {
        return water(ground, albedo, world, plane, sky, broad.a);
    }
    return Surface(albedo, open_sky, bumped(ground.normal, plane, slope), SOLID, ground.roughness);
}
