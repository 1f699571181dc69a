// Snow.
#include ground/spot

// The share of the slopes of the rock beneath it that show through.
const DRAPE = 0.08;

// How much higher snow stands than rock: it lies on ledges and in cracks, and slides off steep facets.
fn snow_advantage(spot: Spot, normal: vec3f, crags: vec4f, rock_height: f32) -> f32 {
    let ledge = bumped(normal, spot.plane, crags.xy).y - normal.y;
    return 0.85 * ledge - 0.35 * (crags.w + rock_height) + 0.5 * (spot.fine.r - 0.5);
}

fn snow_coat(spot: Spot, color: vec3f, id: u32, crags: vec4f) -> Coat {
    var relief = vec4f(crags.xy * DRAPE, 0.0, 0.0);
    if spot.nearness > 0.0 {
        relief += pattern(spot.plane, surfaces[id].fine, spot.fine_shift) * spot.nearness;
    }
    return Coat(color * (0.97 + 0.15 * relief.z), surfaces[id].roughness, relief.xy);
}
