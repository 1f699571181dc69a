// Picks a thing's level of detail by its error on screen, and adds it to the batch.
#include choose/sight
#include choose/tally
#include things/wind

// The share by which the error allowed grows while one level dissolves into the next.
const DISSOLVE = 0.14;

struct Choice {
    level: u32,
    // How far the next has taken over.
    dissolved: f32,
}

// The metres that something at a distance may be wrong by.
fn error_at(distance: f32) -> f32 {
    return batch.error.x + batch.error.y * distance;
}

// `error` is in the shape's own metres. Most things are far off, so the search starts from the coarsest.
fn choose_level(shape: Shape, error: f32) -> Choice {
    var level = shape.levels.y - 1u;
    var coarser = 1e30;
    for (; level > shape.levels.x && levels[level].error > error; level--) {
        coarser = levels[level].error;
    }
    return Choice(level, saturate((error / coarser - 1.0) / DISSOLVE + 1.0) * f32(is_for_eye()));
}

// Whether a part of a thing can be seen, wherever the wind has it. The box is in the units of its `scale`.
fn is_part_seen(it: Thing, middle: vec3f, half: vec3f) -> bool {
    let edges = mat3x3f(at_rest(it, half * EAST), at_rest(it, half * UP), at_rest(it, half * SOUTH));
    let reach = bent(it.bend.xy, (abs(middle.y) + half.y) * it.scale.y) / 2.0;
    return is_seen(it.foot + at_rest(it, middle) + reach, edges, abs(reach) + flutter_reach(it));
}

// Its `scale` is given for the shape's own metres.
fn add_mesh(thing: Thing, shape: Shape, level: Level) {
    let number = atomicAdd(&tally.meshes, 1u);
    if number < MOST_MESHES {
        var it = thing;
        it.scale *= shape.extent;
        posed[number] = pack_thing(it);
        let first = atomicAdd(&tally.candidates, level.count);
        for (var index = 0u; index < level.count && first + index < arrayLength(&candidates); index++) {
            candidates[first + index] = Candidate(number, level.first + index, UNSEEN, 0u, UNSEEN);
        }
    }
}

fn add_impostor(it: Thing) {
    let number = MOST_MESHES + atomicAdd(&tally.impostors, 1u);
    if number < arrayLength(&posed) {
        posed[number] = pack_thing(it);
    }
}
