use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::*;
use crate::explore::{Camera, Frustum, Presentation, Quality, Scene, opening_view, spawn_point};
use crate::tests::terrain;
use crate::{Terrain, World};

const SIZE: [u32; 2] = [1280, 720];

fn streamer(terrain: Terrain, quality: Quality) -> Streamer {
    Streamer::new(
        Scene::new(Arc::new(terrain), Presentation { bare: true, ..Presentation::default() }, quality),
        Arc::new(|| {}),
    )
}

fn alpine() -> Streamer {
    let mut world = World::load("alpine").unwrap();
    world.document.forest = None;
    streamer(Terrain::build(&world).unwrap(), Quality::Low)
}

fn standing(streamer: &Streamer, x: f64, z: f64) -> Camera {
    let eye = DVec3::new(x, f64::from(streamer.scene().terrain.height_at(x, z)) + 1.7, z);
    Camera::looking(eye, eye + DVec3::new(1.0, -0.3, 0.4))
}

/// The plain twin of the vertex shader: where a patch's vertex is, relative to the eye.
fn vertex(streamer: &Streamer, eye: DVec3, patch: &Patch, quad: [u32; 2]) -> Vec3 {
    let lattice = streamer.scene().terrain.lattice();
    let place = |quad: [u32; 2], [slot, x, z, step]: [f32; 4]| {
        let at =
            Vec2::from(quad.map(|v| v as f32)).clamp(Vec2::from_slice(&patch.clip), Vec2::from_slice(&patch.clip[2..]));
        let surface = &streamer.cache.slot(slot as usize).ground;
        let height = surface.bilinear(
            f64::from(surface.window.x) + f64::from(x + at.x * step),
            f64::from(surface.window.z) + f64::from(z + at.y * step),
        );
        let xz = (eye_cell(lattice, eye) + (Vec2::from(patch.origin) + at * patch.step).as_dvec2())
            * lattice.spacing(0)
            + glam::DVec2::from(lattice.bounds().min);
        (DVec3::new(xz.x, height.into(), xz.y) - eye).as_vec3()
    };
    let (own, parent) =
        (place(quad, patch.own), place(quad.map(|v| [v, v.wrapping_sub(1), v, v + 1][v as usize % 4]), patch.parent));
    own.lerp(parent, ((own.length() - patch.morph[0]) * patch.morph[1]).clamp(patch.morph[2], 1.0))
}

#[test]
fn patches_cover_the_ground_once_and_meet_without_cracks() {
    let json = r#"{ "tileSize": 700, "segments": 700, "grid": ["gg", "g."], "terrain": { "heightScale": 160, "frequency": 0.005 } }"#;
    let mut streamer = streamer(terrain(json), Quality::Low);
    let camera = standing(&streamer, -130.0, -55.0);
    streamer.fill(&camera, SIZE);
    let viewpoint = streamer.all_round(streamer.viewpoint(&camera, SIZE));
    let selection = streamer.select(viewpoint);
    assert!(selection.complete);
    let area = |patch: &Patch| {
        f64::from((patch.clip[2] - patch.clip[0]) * (patch.clip[3] - patch.clip[1]) * patch.step * patch.step)
    };
    assert_eq!(selection.patches.iter().flatten().map(area).sum::<f64>(), 3.0 * 700.0 * 700.0);

    assert_eq!(open_edges(&streamer, viewpoint, &selection), Vec::<[f32; 3]>::new());
}

#[test]
fn the_country_meets_the_world_without_cracks_and_follows_edits_at_its_edge() {
    let json = r#"{ "tileSize": 700, "segments": 350, "terrain": { "heightScale": 160, "frequency": 0.005 } }"#;
    let scene = Scene::new(Arc::new(terrain(json)), Presentation::default(), Quality::Medium);
    let mut streamer = Streamer::new(scene, Arc::new(|| {}));
    let eye = DVec3::new(-340.0, 250.0, -340.0);
    let camera = Camera::looking(eye, eye + DVec3::new(-0.01, -1.0, 0.0));
    streamer.fill(&camera, SIZE);
    let viewpoint = streamer.viewpoint(&camera, SIZE);
    let selection = streamer.select(viewpoint);
    assert!(selection.complete && selection.patches[0].iter().any(|patch| patch.origin[0] < -20.0));
    let is_in_view = |at: &[f32; 3]| viewpoint.frustum.sees(Vec3::from(*at), Vec3::ZERO);
    assert_eq!(open_edges(&streamer, viewpoint, &selection).into_iter().find(is_in_view), None);

    let stale_after = |streamer: &mut Streamer, x: f64| {
        streamer.amend(streamer.scene().clone(), vec![crate::Rect { min: [x, 0.0], max: [x + 5.0, 5.0] }]);
        streamer.cache.residents().iter().any(|resident| resident.chunk.key.x < 0 && resident.baked < resident.changed)
    };
    assert_eq!([0.0, -320.0].map(|x| stale_after(&mut streamer, x)), [false, true]);
}

#[test]
fn a_cancelled_scene_is_not_made() {
    let (terrain, monitor) = (Arc::new(terrain("{}")), crate::foundation::Monitor::default());
    let scene = Scene::new(terrain.clone(), Presentation::default(), Quality::Low);
    monitor.cancel();
    assert!(Scene::build(terrain, scene.catalogue.clone(), Presentation::default(), Quality::Low, &monitor).is_err());
    assert!(scene.with_new_relief(&monitor).is_err());
    let mut streamer = Streamer::new(scene, Arc::new(|| {}));
    streamer.fill_coarsely(&standing(&streamer, 0.0, 0.0), SIZE, &monitor);
    assert_eq!(streamer.cache.len(), 0);
}

fn with_quads(selection: &Selection) -> impl Iterator<Item = (u32, &Patch)> {
    [16, 8].into_iter().zip(&selection.patches).flat_map(|(quads, list)| list.iter().map(move |patch| (quads, patch)))
}

/// In a watertight mesh every edge on a patch's border, walls aside, is also on exactly one other patch's. This gives
/// an end of each that is not, relative to the eye.
fn open_edges(streamer: &Streamer, viewpoint: Viewpoint, selection: &Selection) -> Vec<[f32; 3]> {
    let mut edges: HashMap<[[i64; 3]; 2], u32> = HashMap::new();
    for (last, patch) in with_quads(selection) {
        for (side, along) in (0..4)
            .filter(|side| patch.walls >> side & 1 == 0)
            .flat_map(|side| (0..last).map(move |along| (side, along)))
        {
            let quad = |along: u32| [[0, along], [along, 0], [last, along], [along, last]][side];
            let ends = [along, along + 1].map(|along| {
                vertex(streamer, viewpoint.eye, patch, quad(along))
                    .to_array()
                    .map(|v| (f64::from(v) * 50.0 + 0.37).floor() as i64)
            });
            if ends[0] != ends[1] {
                *edges.entry(ends).or_default() += 1;
            }
        }
    }
    assert!(edges.len() > 1000);
    edges.into_iter().filter(|edge| edge.1 != 2).map(|(ends, _)| ends[0].map(|v| v as f32 / 50.0)).collect()
}

#[test]
fn the_drawn_ground_is_within_six_centimetres_of_the_walkers_feet() {
    let mut streamer = alpine();
    let terrain = streamer.scene().terrain.clone();
    // The cells where flat triangles stray farthest from the bilinear ground.
    let heights = terrain.heights(terrain.lattice().whole(0));
    let twist = |&(x, z): &(i32, i32)| {
        (heights.at(x, z) + heights.at(x + 1, z + 1) - heights.at(x + 1, z) - heights.at(x, z + 1)).abs()
    };
    let mut cells: Vec<_> = (0..512).flat_map(|z| (0..512).map(move |x| (x, z))).collect();
    cells.sort_by(|a, b| twist(b).total_cmp(&twist(a)));
    for &(x, z) in &cells[..5] {
        let [x, z] = [(0, x), (1, z)].map(|(axis, line)| terrain.lattice().line(axis, line.into()) + 0.8);
        let camera = standing(&streamer, x, z);
        streamer.fill(&camera, SIZE);
        let mut checked = 0;
        for (quads, patch) in with_quads(&streamer.select(streamer.all_round(streamer.viewpoint(&camera, SIZE)))) {
            for (column, row) in (0..quads).flat_map(|row| (0..quads).map(move |column| (column, row))) {
                let [a, d] = [0, 1].map(|step| vertex(&streamer, camera.eye, patch, [column + step, row + step]));
                let middle = camera.eye + ((a + d) / 2.0).as_dvec3();
                if (middle.x - x).hypot(middle.z - z) < 1.5 {
                    assert!((middle.y - f64::from(terrain.height_at(middle.x, middle.z))).abs() < 0.06);
                    checked += 1;
                }
            }
        }
        assert!(checked > 20);
    }
}

#[test]
fn the_frustum_culls_and_a_flight_stays_within_the_cache() {
    let mut streamer = streamer(terrain(r#"{ "tileSize": 2000, "segments": 2000, "tiles": [10, 10] }"#), Quality::Low);
    for step in 0..4 {
        let camera = standing(&streamer, f64::from(step) * 6000.0 - 9000.0, 9500.0);
        streamer.fill(&camera, SIZE);
        let viewpoint = streamer.viewpoint(&camera, SIZE);
        let (seen, all) =
            (streamer.select(viewpoint), streamer.select(Viewpoint { frustum: Frustum::ALL_ROUND, ..viewpoint }));
        assert!(seen.complete && seen.patches.iter().flatten().any(|patch| patch.level < 0.0));
        assert!(seen.patches[0].len() * 2 < all.patches[0].len());
        assert!(streamer.cache.len() <= Limits::of(Quality::Low).chunks);
    }
}

#[test]
fn a_local_change_rebakes_only_the_chunks_that_it_touches() {
    let mut streamer = alpine();
    let camera = standing(&streamer, -300.0, -300.0);
    streamer.fill(&camera, SIZE);
    let place = crate::Rect { min: [-305.0; 2], max: [-295.0; 2] };
    streamer.amend(streamer.scene().clone(), vec![place]);
    assert!(streamer.advance(&camera, SIZE, 0.016).complete);
    // Three chunks, and the nearfield.
    assert_eq!((streamer.pending(), streamer.cache.len() > 9), (4, true));
}

#[test]
fn every_seed_opens_above_ground_and_spawns_in_the_open() {
    for seed in 1..4 {
        let mut world = World::load("alpine").unwrap();
        world.document.seed = seed;
        let scene = Scene::new(Arc::new(Terrain::build(&world).unwrap()), Presentation::default(), Quality::Low);
        let camera = opening_view(&scene.terrain, &scene.relief);
        assert!(camera.eye.y > f64::from(scene.terrain.height_at(camera.eye.x, camera.eye.z)) + 10.0);
        let spawn = spawn_point(&scene);
        assert_eq!(scene.terrain.trees(crate::Rect::around(&[crate::world::Point(spawn.into())], 3.0)), []);
        assert!(scene.terrain.sample_slope(spawn.x, spawn.y).unwrap() > 0.8);
    }
}
