// The counters that a frame's batches fill their lists by. See `passes/choose/tally.rs`.

// Impostors need no sorting, since their runs come nearest first.
const SORTED_BINS = IMPOSTORS_LIST * BINS;

struct Tally {
    draws: array<Draw, MOST_BATCHES * LISTS>,
    // Of the frame so far. Meshes fill `posed` from its start, and impostors from MOST_MESHES.
    meshes: atomic<u32>,
    impostors: atomic<u32>,
    // Of the batches before this one.
    earlier_impostors: u32,
    earlier_clusters: u32,
    // Of this batch: the props that are meshes, and its candidates, as they are added and once they all have been.
    props: atomic<u32>,
    candidates: atomic<u32>,
    all_candidates: u32,
    // The clusters in each bin of each list, and where in `drawn` that starts.
    bins: array<atomic<u32>, SORTED_BINS>,
    starts: array<u32, SORTED_BINS>,
}

// A cluster of a thing that is in view.
struct Candidate {
    thing: u32,
    cluster: u32,
    // Its bin in the top byte, and its place in that; or UNSEEN.
    place: u32,
    // A bit for each of its cards that a shoot replaces, and the like place of those shoots' clusters.
    replaced: u32,
    shoots: u32,
}

const UNSEEN = 0xffffffffu;
