// Traces the light that reaches each probe. Near the eye rays meet the nearfield's ground and what really stands on it;
// farther off, the relief and a slab of forest.
#include common/nearfield
#include common/season
#include light/around
#include light/sunlight

// A ray's first step in metres, and how much longer each is than the last.
const FIRST_STEP = 0.6;
const STEP_GROWTH = 1.62;
const MOST_STEPS = 18u;
// Of a far forest: the shares of its trees' height between which it has crowns, and how much of the light they stop.
const CROWNS = vec2f(0.15, 0.9);
const CROWN_OPACITY = 0.7;
// A leaf passes on light from both its sides, and on average half faces the sun.
const LEAF_SIDES = 1.8;
const SCATTERED_SUN = 0.25;

struct Site {
    // Of the ground, relative to the eye.
    height: f32,
    albedo: vec3f,
    // Negative within the nearfield.
    canopy: f32,
}

fn is_near(relative: vec3f) -> bool {
    return within_nearfield(nearfield_uv(relative)) > 0.5;
}

fn site_at(relative: vec3f, is_fine: bool) -> Site {
    if is_fine && is_near(relative) {
        let texel = textureSampleLevel(near_ground_texture, clamped, nearfield_uv(relative), 0.0);
        return Site(texel.a + frame.nearfield_level - frame.eye.y, texel.rgb, -1.0);
    }
    let xz = frame.eye.xz + relative.xz;
    let land = land_at(xz);
    let height = max(relief_at(xz).height, select(-1e9, frame.land.sea_level, HAS_SEA));
    return Site(height - frame.eye.y, land.rgb, land.a);
}

// The light that a metre of a place passes on, and that it stops.
fn medium_at(relative: vec3f, site: Site) -> vec4f {
    let lift = relative.y - site.height;
    if site.canopy < 0.0 {
        let at = vec3f(nearfield_uv(relative), sqrt(max(lift, 0.0) / THICKET_HEIGHT));
        return textureSampleLevel(thicket_texture, clamped, at, 0.0) * f32(lift < THICKET_HEIGHT);
    }
    let crowns = CROWNS * frame.tree_height;
    let extinction = -CROWN_OPACITY * log(1.0 - 0.97 * site.canopy) / (crowns.y - crowns.x);
    return vec4f(frame.land.canopy_color.rgb * LEAF_SIDES, 1.0) * extinction * f32(lift > crowns.x && lift < crowns.y);
}

fn sun_on(relative: vec3f, site: Site) -> vec3f {
    let world = frame.eye + relative;
    var lit = 1.0 - site.canopy * saturate(1.0 - (relative.y - site.height) / frame.tree_height);
    if site.canopy < 0.0 {
        lit = cascade_shadow(relative + 0.5 * UP);
    }
    return sun_at(world.y) * (lit * broad_sunlight(world, relief_at(world.xz)));
}

fn ground_radiance(near: vec3f, travelled: f32, is_fine: bool) -> vec3f {
    let site = site_at(near, is_fine);
    let at = vec3f(near.x, site.height, near.z);
    let run = max(select(frame.relief_spacing, 1.5, site.canopy < 0.0), 0.1 * travelled);
    let rises = vec2f(site_at(at + EAST * run, is_fine).height, site_at(at + SOUTH * run, is_fine).height) - at.y;
    let normal = normalize(vec3f(-rises.x, run, -rises.y));
    var albedo = site.albedo;
    if SEASONAL {
        albedo = mix(albedo, frame.land.snow_color.rgb, fresh_snow(frame.eye + at, normal));
    }
    let sun = sun_on(at, site) * saturate(dot(normal, frame.light_direction));
    return albedo * (sun + irradiance(around_at(at, 0.0, 0.0), normal));
}

// What stands in a ray's way is lit at one place, picked by `chance` in proportion to the light that each stops.
fn radiance_along(origin: vec3f, direction: vec3f, is_fine: bool, chance: f32) -> vec3f {
    var passed = 1.0;
    var scattered = vec3f(0.0);
    var scatterer = origin;
    var end = mean_sky(direction) * select(1.0, 0.3, direction.y < 0.0);
    var along = vec2f(0.0, FIRST_STEP);
    for (var index = 0u; index < MOST_STEPS && passed > 0.03; index++) {
        let at = origin + direction * mix(along.x, along.y, 0.25 + 0.5 * chance);
        let site = site_at(at, is_fine);
        if at.y < site.height {
            end = ground_radiance(at, along.x, is_fine);
            break;
        } else if at.y + frame.eye.y > frame.relief_middle + frame.relief_half + THICKET_HEIGHT && direction.y > 0.0 {
            break;
        }
        let medium = medium_at(at, site);
        let stopped = passed * (1.0 - exp(-medium.a * (along.y - along.x)));
        passed -= stopped;
        scattered += medium.rgb * (stopped / max(medium.a, 1e-6));
        scatterer = select(scatterer, at, stopped > fract(chance + 0.618 * f32(index)) * (1.0 - passed));
        along = vec2f(along.y, along.y * STEP_GROWTH + FIRST_STEP);
    }
    if passed < 0.99 {
        let site = site_at(scatterer, is_fine);
        let around = around_at(scatterer, scatterer.y - site.height, 0.0);
        end = end * passed + scattered * (SCATTERED_SUN * sun_on(scatterer, site) + mean_radiance(around));
    }
    return end;
}

// The middle of the cell of a grid that a texel stands for, which is the nearest to the eye of those that share it.
fn probe_place(texel: vec2u, spacing: f32) -> vec2f {
    let turns = (vec2f(texel) + 0.5 - frame.eye.xz / spacing) / f32(PROBE_SIDE);
    return (turns - round(turns)) * (spacing * f32(PROBE_SIDE));
}

// Each ray starts from another part of the cell, so that a probe is its mean. They are the same in every round.
@compute @workgroup_size(PROBE_SIDE)
fn trace_probes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) count: vec3u) {
    let turns = PROBE_SIDE / count.y;
    let texel = vec2u(id.x, id.y * turns + frame.turn % turns);
    let grid = id.z / PROBE_LAYERS;
    let layer = id.z % PROBE_LAYERS;
    let middle = probe_place(texel, probe_spacing(grid));
    let lift = LOWEST_PROBE + probe_height() * pow(f32(layer) / f32(PROBE_LAYERS - 1u) + 1e-6, 2.0);
    var sum = Around();
    var heading = vec2f(1.0, 0.0);
    for (var ray = 0u; ray < PROBE_RAYS; ray++) {
        let y = 1.0 - (2.0 * f32(ray) + 1.0) / f32(PROBE_RAYS);
        let direction = vec3f(heading * sqrt(1.0 - y * y), y).xzy;
        let chance = fract(f32(ray) * vec3f(0.8191725, 0.6710436, 0.5497005) + 0.5);
        let xz = middle + (chance.xy - 0.5) * probe_spacing(grid);
        let ground = site_at(vec3f(xz.x, 0.0, xz.y), grid < 2u).height;
        let light = radiance_along(vec3f(xz.x, ground + lift, xz.y), direction, grid < 2u, chance.z);
        let weights = vec4f(1.0, 2.0 * direction) / f32(PROBE_RAYS);
        sum += Around(weights * light.r, weights * light.g, weights * light.b);
        heading = GOLDEN_TURN * heading;
    }
    for (var color = 0u; color < 3u; color++) {
        textureStore(traced_texture, vec3u(texel, probe_slice(grid) + PROBE_LAYERS * color + layer), sum[color]);
    }
}
