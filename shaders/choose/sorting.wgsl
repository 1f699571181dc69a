// Culls a batch's clusters, and sorts them by list and from near to far, with a count, a sum and a scatter.
#include choose/levels
#include things/clusters

const SORTER_LANES = 64u;
// The bins for each doubling of the distance from the eye.
const BINS_PER_OCTAVE = 3.0;

var<workgroup> counts: array<u32, SORTED_BINS>;

fn distance_bin(middle: vec3f) -> u32 {
    let at = batch.clip_from_relative * vec4f(middle, 1.0);
    let bin = select((1.0 - at.z) * f32(BINS), BINS_PER_OCTAVE * log2(max(at.w, 1.0)), is_for_eye());
    return u32(clamp(bin, 0.0, f32(BINS - 1u)));
}

fn reserve(list: u32, middle: vec3f, count: u32) -> u32 {
    let bin = list * BINS + distance_bin(middle);
    return (bin << 24u) | atomicAdd(&tally.bins[bin], count);
}

// A bit for each card of a cluster that is in view, and near enough for its shoot to be drawn.
fn near_cards(it: Thing, number: u32) -> u32 {
    let shape = shapes[it.shape];
    let reach = shape.shoot_error * it.scale.y / (shape.extent * batch.error.y);
    let middle = it.foot + at_rest(it, clusters[number].middle);
    let may_be_near = length(middle) < reach + length(clusters[number].half * it.scale.xyx);
    var near = 0u;
    for (var quad = 0u; quad < CLUSTER_QUADS && may_be_near && shape.shoot.y > 0u; quad++) {
        let card = card_at(number * CLUSTER_CORNERS + 4u * quad);
        let own = card.origin + card.axes * vec3f(0.5, 0.5, 0.0);
        let half = 0.5 * (abs(card.axes[0]) + abs(card.axes[1]) + abs(card.axes[2]));
        let is_near = length(it.foot + at_rest(it, own)) < reach && is_quad_shown(it, quad);
        near |= u32(is_near && half.x > 0.0 && is_part_seen(it, own, half)) << quad;
    }
    return near;
}

@compute @workgroup_size(SORTER_LANES)
fn cull_clusters(@builtin(global_invocation_id) id: vec3u) {
    let count = min(atomicLoad(&tally.candidates), arrayLength(&candidates));
    for (var index = id.x; index < count; index += SORTERS * SORTER_LANES) {
        let it = unpack_thing(posed[candidates[index].thing]);
        let cluster = clusters[candidates[index].cluster];
        // A surface with no holes differs too little from its next level to need dissolving into it.
        let is_spare = draw_list(cluster) < LEAVES_LIST && it.shown.x > 0.0;
        if !is_spare && is_part_seen(it, cluster.middle, cluster.half) {
            let middle = it.foot + at_rest(it, cluster.middle);
            candidates[index].place = reserve(draw_list(cluster), middle, 1u);
            if draw_list(cluster) == CUTOUTS_LIST && is_for_eye() {
                let near = near_cards(it, candidates[index].cluster);
                candidates[index].replaced = near;
                if near != 0u {
                    let count = countOneBits(near) * shapes[it.shape].shoot.y;
                    candidates[index].shoots = reserve(SHOOTS_LIST, middle, count);
                }
            }
        }
    }
}

fn draw_of(first: u32, end: u32, each: u32, props: u32) -> Draw {
    return Draw(6u * CLUSTER_QUADS, (end - first + each - 1u) / each, 0u, 0u, 0u, first, end - first, props);
}

fn close_batch(clusters: u32) {
    let first = tally.earlier_impostors;
    let end = min(atomicLoad(&tally.impostors), arrayLength(&posed) - MOST_MESHES);
    let props = end - first + atomicExchange(&tally.props, 0u);
    let draw = draw_of(MOST_MESHES + first, MOST_MESHES + end, CLUSTER_QUADS, props);
    tally.draws[batch.number * LISTS + IMPOSTORS_LIST] = draw;
    tally.earlier_impostors = end;
    tally.earlier_clusters = clusters;
    tally.all_candidates = min(atomicExchange(&tally.candidates, 0u), arrayLength(&candidates));
}

@compute @workgroup_size(SORTED_BINS)
fn allot_draws(@builtin(local_invocation_index) bin: u32) {
    counts[bin] = atomicExchange(&tally.bins[bin], 0u);
    var start = tally.earlier_clusters;
    var list_start = start;
    storageBarrier();
    workgroupBarrier();
    for (var other = 0u; other < bin; other++) {
        start += counts[other];
        list_start = select(list_start, start, other % BINS == BINS - 1u);
    }
    tally.starts[bin] = start;
    let ends = min(vec2u(list_start, start + counts[bin]), vec2u(arrayLength(&drawn)));
    if bin % BINS == BINS - 1u {
        tally.draws[batch.number * LISTS + bin / BINS] = draw_of(ends.x, ends.y, 1u, 0u);
    }
    if bin == SORTED_BINS - 1u {
        close_batch(ends.y);
    }
}

fn put(reserved: u32, cluster: DrawnCluster) {
    let place = tally.starts[reserved >> 24u] + (reserved & 0xffffffu);
    if place < arrayLength(&drawn) {
        drawn[place] = cluster;
    }
}

fn put_shoots(candidate: Candidate) {
    let shoot = shapes[unpack_thing(posed[candidate.thing]).shape].shoot;
    var reserved = candidate.shoots;
    for (var left = candidate.replaced; left != 0u; left &= left - 1u) {
        let card = candidate.cluster * CLUSTER_CORNERS + 4u * firstTrailingBit(left);
        for (var cluster = 0u; cluster < shoot.y; cluster++) {
            put(reserved, DrawnCluster(candidate.thing, shoot.x + cluster, card));
            reserved++;
        }
    }
}

@compute @workgroup_size(SORTER_LANES)
fn sort_clusters(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < tally.all_candidates; index += SORTERS * SORTER_LANES) {
        let candidate = candidates[index];
        if candidate.place != UNSEEN {
            put(candidate.place, DrawnCluster(candidate.thing, candidate.cluster, candidate.replaced));
        }
        if candidate.shoots != UNSEEN {
            put_shoots(candidate);
        }
    }
}
