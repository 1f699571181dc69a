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

@compute @workgroup_size(SORTER_LANES)
fn cull_clusters(@builtin(global_invocation_id) id: vec3u) {
    let count = min(atomicLoad(&tally.candidates), arrayLength(&candidates));
    for (var index = id.x; index < count; index += SORTERS * SORTER_LANES) {
        let it = unpack_thing(posed[candidates[index].thing]);
        let cluster = clusters[candidates[index].cluster];
        // A surface with no holes differs too little from its next level to need dissolving into it.
        let is_spare = draw_list(cluster) < LEAVES_LIST && it.shown.x > 0.0;
        if !is_spare && is_part_seen(it, cluster.middle, cluster.half) {
            let bin = draw_list(cluster) * BINS + distance_bin(it.foot + at_rest(it, cluster.middle));
            candidates[index].place = (bin << 24u) | atomicAdd(&tally.bins[bin], 1u);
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

@compute @workgroup_size(SORTER_LANES)
fn sort_clusters(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < tally.all_candidates; index += SORTERS * SORTER_LANES) {
        let candidate = candidates[index];
        if candidate.place != UNSEEN {
            let place = tally.starts[candidate.place >> 24u] + (candidate.place & 0xffffffu);
            if place < arrayLength(&drawn) {
                drawn[place] = vec2u(candidate.thing, candidate.cluster);
            }
        }
    }
}
