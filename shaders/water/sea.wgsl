// The waves that wind raises on the sea, and the surf that they break into.
#include common/projection

// The metres from crest to crest of the longest wave, and how many times as long each is as the next. There are four in
// a group.
const LONGEST_WAVE = 110.0;
const WAVE_RATIO = 1.25;
const WAVE_GROUPS = 6;
// Pierson and Moskowitz's spectrum: the variance of the slope for each e-fold of length, in a sea that is fully grown.
const SATURATION = 0.00405;
// The length of the strongest waves: in the open, and among land.
const PEAK_WAVE = select(3.5, 60.0, HAS_OPEN_SEA);
// A sea among land has this share of an open one's surf.
const SEA_STATE = select(0.2, 1.0, HAS_OPEN_SEA);
// The metres of depth at which waves break, and how many arrive in a second.
const BREAKING = 2.8 * SEA_STATE;
const BREAKERS = 0.11;
// The metres of depth from which they rear up.
const REARING = 2.2 * BREAKING;
// The metres that the water draws down the beach between them.
const BACKWASH = 0.22 * SEA_STATE;

struct Waves {
    slope: vec2f,
    // The variance of the slopes of those that are too small to see.
    unseen: f32,
    foam: f32,
}

fn together(a: Waves, b: Waves) -> Waves {
    return Waves(a.slope + b.slope, a.unseen + b.unseen, max(a.foam, b.foam));
}

// Each wave runs at the speed that gravity gives its length. The shorter it is, the farther it strays from the wind
// (Bruneton, Neyret and Holzschuch 2010). `footprint` is the metres that a pixel covers.
fn wind_waves(xz: vec2f, footprint: f32, strength: f32) -> Waves {
    var waves = Waves();
    // The square roots of their lengths, which their speeds go by; and the reciprocals of those.
    var roots = sqrt(LONGEST_WAVE) * pow(vec4f(WAVE_RATIO), vec4f(0.0, -0.5, -1.0, -1.5));
    var rates = 1.0 / roots;
    var group = 0;
    let steepest = sqrt(2.0 * strength * SATURATION * log(WAVE_RATIO));
    let shortest = clamp(2.0 * footprint, LONGEST_WAVE / pow(WAVE_RATIO, f32(4 * WAVE_GROUPS - 1)), PEAK_WAVE);
    for (; roots.x * roots.x > shortest; group++) {
        let lengths = roots * roots;
        let luck = fract((vec4f(0.0, 1.0, 2.0, 3.0) + f32(4 * group)) * 0.618034) - 0.5;
        let headings = 0.085 + luck * (0.2 + 0.06 * f32(group));
        let east = wave(headings + 0.25);
        let south = wave(headings);
        let steepness = steepest * exp(lengths * lengths * (-0.625 / (PEAK_WAVE * PEAK_WAVE)));
        let seen = saturate(lengths * (0.25 / footprint) - 0.5);
        // Crests are short, and come in sets.
        let sets = noise_at((xz * rates.x - 0.6 * frame.time * DOWNWIND.xz) * (rates.x / 23.0), 2.5);
        let phases = ((xz.x * east + xz.y * south) * rates - 1.25 * frame.time) * rates + 4.0 * sets;
        let slopes = wave(phases) * steepness * seen * max(4.0 * sets.yzwx - 1.0, vec4f(0.0));
        waves.slope += vec2f(dot(slopes, east), dot(slopes, south));
        waves.unseen += 0.5 * dot(steepness * steepness, 1.0 - seen * seen);
        roots /= WAVE_RATIO * WAVE_RATIO;
        rates *= WAVE_RATIO * WAVE_RATIO;
    }
    waves.unseen += f32(2 * (WAVE_GROUPS - group)) * steepest * steepest;
    return waves;
}

// From 0 at the front of a breaker to 1 at the next. They follow the depth's contours ashore.
fn behind_breaker(broad: vec4f, depth: f32) -> f32 {
    return fract(2.1 * sqrt(max(depth, 0.0) / SEA_STATE) + frame.time * BREAKERS + 3.0 * broad.r + 0.3 * broad.g);
}

// The metres by which the water has drawn down from its highest. It runs up quickly and drains slowly.
fn backwash(xz: vec2f) -> f32 {
    let broad = noise_at(xz / 420.0, 0.0);
    let lobes = noise_at(xz / 47.0, 1.0).b;
    let since = behind_breaker(broad, 0.0);
    return BACKWASH * (1.0 - smoothstep(0.0, 0.25, since) + smoothstep(0.25, 1.0, since)) * (1.25 - 1.1 * lobes) + 0.04;
}

// A breaker rears up, falls in a white roll, and trails lace. `shoreward` is the way that the bed rises.
fn surf(plane: Projection, depth: f32, shoreward: vec2f) -> Waves {
    let broad = mottling(plane, 420.0);
    let lace = noise_at(plane.at / 7.0 + frame.time * 0.01 + 0.3 * broad.ga, plane.blur + log2(0.4 * NOISE_SIDE / 7.0));
    let behind = behind_breaker(broad, depth);
    let breaking = fading(0.6, 1.0, depth / (BREAKING * (0.3 + 1.4 * broad.b)));
    let front = smoothstep(0.0, 0.1, behind);
    let edge = fading(0.0, 0.035, depth / SEA_STATE);
    let churn = max(breaking * mix(0.25, 1.2, front * pow(1.0 - behind, 4.0)), 0.75 * edge);
    // As it thins, foam is left only in threads round its holes.
    let bubbles = mottling(plane, 1.9).g;
    let threads = 0.25 - 2.2 * min(abs(lace.a - 0.5), abs(lace.b - 0.46)) + 1.2 * (lace.r + bubbles - 1.0);
    let foam = smoothstep(0.0, 0.6, churn + threads - 0.42) * saturate(4.0 * churn) * (0.55 + 0.8 * bubbles);
    let rearing = fading(0.8 * BREAKING, REARING, depth) * saturate(depth / BREAKING);
    let slope = rearing * (0.12 - 0.6 * smoothstep(0.6, 1.0, behind)) * SEA_STATE;
    return Waves(shoreward * slope, 0.02 * churn, saturate(foam));
}
