//! These need an adapter, so they are ignored here and run by `scripts/test`. Any validation error fails them.

use std::sync::Arc;

use glam::DVec3;

use super::*;
use crate::explore::{Camera, Presentation, Quality};
use crate::tests::terrain;
use crate::world::View;

const SIZE: [u32; 2] = [192, 108];

fn scene(json: &str) -> Scene {
    Scene::new(Arc::new(terrain(json)), Presentation::default(), Quality::Low)
}

fn still_of(scene: Scene, shot: &Shot) -> Still {
    Still::new(&Gpu::headless().unwrap(), scene, shot, SIZE, &Default::default()).unwrap()
}

fn filled(scene: Scene, camera: &Camera) -> Streamer {
    let mut streamer = Streamer::new(scene, Arc::new(|| {}));
    streamer.fill(camera, SIZE);
    streamer
}

#[test]
#[ignore = "needs an adapter"]
fn the_mountains_shadows_are_drawn_only_for_a_new_world_or_sun() {
    let world = |seed| scene(&format!(r#"{{ "seed": {seed}, "terrain": {{}}, "forest": {{ "count": 2000 }} }}"#));
    let (view, mut camera) = (View::default(), Camera::looking(DVec3::new(0.0, 90.0, 150.0), DVec3::ZERO));
    let mut still = still_of(world(1), &Shot::still(camera, &view));
    for frame in 0..6 {
        camera.eye += DVec3::new(25.0, -3.0, -30.0);
        still
            .draw(&Shot {
                time: frame.into(),
                ..Shot::still(camera, &View { mist: 0.1 * f64::from(frame), ..view.clone() })
            })
            .unwrap();
        assert_eq!(still.renderer.stats().shadow_renders[0], 1);
    }
    let evening = View { sun_elevation: 8.0, ..view };
    for renders in [2, 3] {
        for _ in 0..2 {
            still.finish(&Shot::still(camera, &evening)).unwrap();
            assert_eq!(still.renderer.stats().shadow_renders[0], renders);
        }
        still.streamer = filled(world(2), &camera);
    }
}

#[test]
#[ignore = "needs an adapter"]
fn each_cached_shadow_map_follows_the_camera_only_when_it_strays() {
    let view = View::default();
    let at = |x: f64| Shot::still(Camera::looking(DVec3::new(x, 2.0, 0.0), DVec3::new(x, 0.0, -50.0)), &view);
    let mut still = still_of(scene(r#"{ "tileSize": 4000, "segments": 100 }"#), &at(0.0));
    for (x, renders) in [(0.0, 2), (10.0, 2), (600.0, 4), (590.0, 4)] {
        still.streamer.fill(&at(x).camera, SIZE);
        still.draw(&at(x)).unwrap();
        assert_eq!(still.renderer.stats().shadow_renders, [1, renders], "at {x}");
    }
}

#[test]
#[ignore = "needs an adapter"]
fn a_rock_casts_a_blue_readable_shadow_and_flat_ground_does_not_shade_itself() {
    let json = r##"{ "layers": [{ "type": "plateau", "radius": 15, "height": 30, "top": 0.9 }], "materials": [{ "color": "#909090" }] }"##;
    let view = View { sun_azimuth: 270.0, sun_elevation: 25.0, clouds: 0.0, mist: 0.0, haze: 0.0, ..View::default() };
    let shot = Shot::still(Camera::looking(DVec3::new(0.0, 150.0, 0.01), DVec3::ZERO), &view);
    let mut still = still_of(scene(json), &shot);
    let (pixels, light) = (still.finish(&shot).unwrap(), still.read_light().unwrap());
    let [in_sun, in_shade] = [60, 130].map(|x| light[54 * 192 + x][1]);
    assert!((0.05..0.2).contains(&in_sun) && (0.1..0.35).contains(&(in_shade / in_sun)), "{in_sun} {in_shade}");
    let pixel = |x: usize, y: usize| [0, 1, 2].map(|channel| f32::from(pixels[(y * 192 + x) * 3 + channel]));
    let (lit, shaded) = (pixel(60, 54), pixel(130, 54));
    assert!(shaded[1] < lit[1] * 0.75 && shaded[1] > lit[1] * 0.25 && shaded[2] > shaded[0], "{lit:?} {shaded:?}");
    assert!((30..160).all(|x| pixel(x, 15)[1] > lit[1] * 0.8));
}

#[test]
#[ignore = "needs an adapter"]
fn two_hundred_regenerations_leave_no_gpu_objects_behind() {
    let instance = Gpu::instance();
    let (gpu, view) = (Gpu::new(&instance, None).unwrap(), View::default());
    let world = |seed| {
        scene(&format!(r#"{{ "seed": {seed}, "segments": 32, "terrain": {{}}, "forest": {{ "count": 200 }} }}"#))
    };
    let shot = Shot::still(Camera::looking(DVec3::new(0.0, 300.0, 500.0), DVec3::ZERO), &view);
    let mut still = Still::new(&gpu, world(1), &shot, [32, 18], &Default::default()).unwrap();
    let first = Arc::downgrade(&still.streamer.scene().terrain);
    let mut counts = (2..202).map(|seed| {
        still.streamer = filled(world(seed), &shot.camera);
        still.draw(&shot).unwrap();
        let hub = instance.generate_report().unwrap().hub;
        [hub.buffers, hub.textures, hub.texture_views, hub.bind_groups].map(|objects| objects.num_allocated)
    });
    // The second frame makes the bind groups for the other turn of the histories.
    assert_eq!(counts.nth(1), counts.last());
    assert!(first.upgrade().is_none());
}

#[test]
#[ignore = "needs an adapter"]
fn a_distant_forest_does_not_shimmer_as_the_camera_glides() {
    let view = View::default();
    let at = |frame: u32| {
        let eye = DVec3::new(0.05 * f64::from(frame), 110.0, 200.0);
        Shot::still(Camera::looking(eye, eye + DVec3::new(0.0, -0.4, -1.0)), &view)
    };
    let world = scene(r#"{ "terrain": {}, "forest": { "count": 30000 } }"#);
    let mut still = still_of(world, &at(0));
    let frames: Vec<_> = (0..32).map(|frame| still.draw(&at(frame)).and_then(|()| still.read()).unwrap()).collect();
    // Steady motion changes a pixel at a steady rate, so what is left of the second difference is flicker.
    let flicker = |run: &[Vec<u8>]| {
        let bend = |i: usize| (f32::from(run[0][i]) - 2.0 * f32::from(run[1][i]) + f32::from(run[2][i])).abs();
        (0..run[0].len()).map(bend).sum::<f32>() / run[0].len() as f32
    };
    let worst = frames[16..].windows(3).map(flicker).fold(0.0, f32::max);
    assert!(worst < 2.5, "{worst} levels of 255");
}

/// A finished picture's pixels.
fn picture(scene: Scene, shot: &Shot) -> Vec<[f32; 3]> {
    let bytes = still_of(scene, shot).finish(shot).unwrap();
    bytes.as_chunks::<3>().0.iter().map(|pixel| pixel.map(f32::from)).collect()
}

#[test]
#[ignore = "needs an adapter"]
fn a_new_species_rock_and_surface_appear_in_the_window() {
    let (catalogue, terrain) = crate::catalogue::tests::extended();
    let scene =
        Scene::build(Arc::new(terrain), catalogue, Presentation::default(), Quality::Low, &Default::default()).unwrap();
    let view = View { sun_elevation: 60.0, clouds: 0.0, mist: 0.0, haze: 0.0, ..View::default() };
    let pixels = picture(scene, &Shot::still(Camera::looking(DVec3::new(0.0, 40.0, 35.0), DVec3::ZERO), &view));
    let count = |strong: [bool; 3]| {
        let has_hue =
            |pixel: &&[f32; 3]| pixel.map(|level| level > 0.55 * pixel.iter().fold(60.0, |a, &b| b.max(a))) == strong;
        pixels.iter().filter(has_hue).count()
    };
    let counts = [[true, false, true], [false, false, true], [true, false, false]].map(count);
    assert!(counts.iter().all(|&count| count > 50), "magenta, blue and red pixels: {counts:?}");
}

#[test]
#[ignore = "needs an adapter"]
fn near_cards_give_way_to_shoots_that_cover_about_as_much() {
    let json = r##"{ "materials": [{ "color": "#c01010", "texture": "sand" }], "decor": false,
        "objects": [{ "name": "it", "kind": "thicket", "size": 3, "mask": { "invert": true } }],
        "edits": [{ "type": "place", "layer": "it", "position": [0, 0] }] }"##;
    let world = Scene::new(Arc::new(terrain(json)), Presentation::default(), Quality::High);
    let view = View { wind: 0.0, clouds: 0.0, ..View::default() };
    // With fewer pixels, the same view is allowed enough error for cards.
    let camera = Camera { fov: 5.0, ..Camera::looking(DVec3::new(0.0, 40.0, 1.0), DVec3::ZERO) };
    let [near, far] = [400, 280].map(|side| {
        let shot = Shot::still(camera, &view);
        let mut still =
            Still::new(&Gpu::headless().unwrap(), world.clone(), &shot, [side; 2], &Default::default()).unwrap();
        still.finish(&shot).unwrap();
        let leaves = still.read_light().unwrap().iter().filter(|light| light[1] > 0.7 * light[0]).count();
        (leaves as f32 / (side * side) as f32, still.renderer.stats().triangles as f32)
    });
    assert!(near.1 > far.1 + 5000.0 && near.0 > 0.1 && (near.0 / far.0 - 1.0).abs() < 0.2, "{near:?} {far:?}");
}

fn mean_green(pixels: &[[f32; 3]]) -> f32 {
    pixels.iter().map(|pixel| pixel[1]).sum::<f32>() / pixels.len() as f32
}

#[test]
#[ignore = "needs an adapter"]
fn the_eye_adapts_to_dark_ground_by_day_and_a_picture_repeats() {
    let (world, view) = (scene(r##"{ "materials": [{ "color": "#181818" }] }"##), View::default());
    let shot = Shot::still(Camera::looking(DVec3::new(0.0, 5.0, 1.0), DVec3::ZERO), &view);
    let pixels = picture(world.clone(), &shot);
    let mean = mean_green(&pixels);
    assert!((55.0..110.0).contains(&mean), "{mean}");
    assert!(pixels == picture(world, &shot));
}

#[test]
#[ignore = "needs an adapter"]
fn snow_is_white_under_an_overcast() {
    let world = scene(r##"{ "materials": [{ "color": "#f0f0f0", "texture": "snow" }] }"##);
    let view = View { clouds: 1.0, ..View::default() };
    let shot = Shot::still(Camera::looking(DVec3::new(0.0, 5.0, 1.0), DVec3::ZERO), &view);
    let mean = mean_green(&picture(world, &shot));
    assert!((175.0..215.0).contains(&mean), "{mean}");
}

#[test]
#[ignore = "needs an adapter"]
fn with_no_wind_a_resting_cameras_picture_settles_while_time_runs() {
    let view = View { wind: 0.0, ..View::default() };
    let camera = Camera::looking(DVec3::new(60.0, 110.0, 120.0), DVec3::new(0.0, 40.0, 0.0));
    let at = |frame: u32| Shot { time: f64::from(frame) / 60.0, elapsed: 1.0 / 60.0, ..Shot::still(camera, &view) };
    let world = scene(r#"{ "terrain": {}, "forest": { "count": 30000 } }"#);
    let mut still = still_of(world, &at(0));
    let frames: Vec<_> = (0..80).map(|frame| still.draw(&at(frame)).and_then(|()| still.read()).unwrap()).collect();
    for pair in frames[70..].windows(2) {
        let pixels = pair[0].chunks(3).zip(pair[1].chunks(3));
        let flickering = pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
        println!("{flickering} pixels flicker");
        assert!(flickering * 100 < (SIZE[0] * SIZE[1]) as usize, "{flickering} pixels");
    }
}

#[test]
#[ignore = "needs an adapter"]
fn culling_what_is_hidden_saves_triangles_and_changes_no_frame() {
    let json = r#"{ "tileSize": 600, "layers": [{ "type": "plateau", "radius": 40, "height": 25, "top": 0.6 }],
        "forest": { "count": 4000, "height": 14, "altitudeMin": 0 } }"#;
    let (world, view) =
        (Scene::new(Arc::new(terrain(json)), Presentation::default(), Quality::Medium), View::default());
    // The camera runs out from behind the hill, so that trees come into sight in every frame.
    let at = |frame: u32| {
        let eye = DVec3::new(9.0 * f64::from(frame), 3.0, 60.0);
        Shot { time: f64::from(frame) / 60.0, ..Shot::still(Camera::looking(eye, eye + DVec3::NEG_Z), &view) }
    };
    let [culled, whole] = [true, false].map(|culls_hidden| {
        let mut still = still_of(world.clone(), &at(0));
        still.renderer.geometry.culls_hidden = culls_hidden;
        let frame = |frame| {
            still.streamer.fill(&at(frame).camera, SIZE);
            still.draw(&at(frame)).unwrap();
            (still.read().unwrap(), still.renderer.stats().props)
        };
        (0..6).map(frame).collect::<Vec<_>>()
    });
    assert!(2 * culled[0].1 < whole[0].1, "{} of {} props", culled[0].1, whole[0].1);
    for ((culled, _), (whole, _)) in culled.iter().zip(&whole) {
        let differing = culled.iter().zip(whole).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(differing * 2000 < whole.len(), "{differing} levels differ");
    }
}

#[test]
#[ignore = "needs an adapter"]
fn footprints_show_in_snow_and_sand_and_not_on_rock() {
    let (view, mut prints) = (View { wind: 0.0, ..View::default() }, crate::explore::Footprints::default());
    [-3.0, 3.0].into_iter().for_each(|x| prints.follow(Some(glam::DVec2::new(x, 0.0))));
    let clean = Shot::still(Camera::looking(DVec3::new(0.0, 2.2, 0.5), DVec3::ZERO), &view);
    let darkened = ["snow", "sand", "road"].map(|texture| {
        let json = format!("{{ decor: false, materials: [{{ texture: '{texture}', color: '#c0c0c0' }}] }}");
        let world = Scene::new(Arc::new(terrain(&json)), Presentation::default(), Quality::Medium);
        let [before, after] =
            [clean, Shot { footprints: Some(&prints), ..clean }].map(|shot| picture(world.clone(), &shot));
        before.iter().zip(&after).filter(|(before, after)| before[1] - after[1] > 20.0).count()
    });
    assert!(darkened[0] > 30 && darkened[1] > 30 && darkened[2] == 0, "{darkened:?}");
}

#[test]
#[ignore = "needs an adapter"]
fn still_water_mirrors_a_mountain_that_is_out_of_the_picture() {
    let view = View { wind: 0.0, clouds: 0.0, mist: 0.0, ..View::default() };
    let camera = Camera { fov: 10.0, ..Camera::looking(DVec3::new(0.0, 24.0, 250.0), DVec3::new(0.0, 20.0, 230.0)) };
    let [mountain, sky] = [250, 1].map(|height| {
        let json = format!(
            "{{ tileSize: 1024, segments: 256, materials: [{{ color: '#e02020' }}], hydrology: {{ seaLevel: 20 }},
            layers: [{{ type: 'mountain', center: [0, -150], radius: 250, height: {height} }}] }}"
        );
        let levels = picture(scene(&json), &Shot::still(camera, &view));
        let sum = |channel: usize| levels.iter().map(|pixel| pixel[channel]).sum::<f32>();
        sum(0) / sum(2)
    });
    assert!(mountain > 1.2 * sky, "{mountain} {sky}");
}

#[test]
#[ignore = "needs an adapter"]
fn a_lens_keeps_its_focus_sharp_and_blurs_the_rest() {
    let view = View { clouds: 0.0, ..View::default() };
    let sharpness = |aperture: f32, focus: f32| {
        let camera = Camera { fov: 15.0, ..Camera::looking(DVec3::Y * 3.0, DVec3::new(0.0, 0.0, -0.01)) };
        let shot = Shot { lens: Lens { aperture, focus, exposure: 0.0 }, ..Shot::still(camera, &view) };
        let world = scene("{ decor: false, materials: [{ texture: 'gravel' }] }");
        let pixels = still_of(world, &shot).finish(&shot).unwrap();
        pixels.array_windows().map(|[a, _, _, b]: &[u8; 4]| f32::from(a.abs_diff(*b))).sum::<f32>()
    };
    let [pinhole, focused, blurred] = [sharpness(0.0, 1.0), sharpness(0.02, 3.0), sharpness(0.02, 1.5)];
    assert!(focused > 0.8 * pinhole && blurred < 0.5 * pinhole, "{pinhole} {focused} {blurred}");
}

#[test]
#[ignore = "needs an adapter"]
fn a_lens_that_lies_across_two_cells_shows_the_ground_once() {
    let (view, camera) = (View::default(), Camera::looking(DVec3::Y * 90.0, DVec3::new(60.0, 0.0, -60.0)));
    let [pinhole, open] = [0.0, 0.02].map(|aperture| {
        let shot = Shot { lens: Lens { aperture, focus: 120.0, exposure: 0.0 }, ..Shot::still(camera, &view) };
        picture(scene("{ tileSize: 400, segments: 32, terrain: { heightScale: 50 }, decor: false }"), &shot)
    });
    let difference = pinhole.iter().zip(&open).map(|(a, b)| (a[1] - b[1]).abs()).sum::<f32>() / open.len() as f32;
    assert!(difference < 4.0, "{difference}");
}

#[test]
#[ignore = "needs an adapter"]
fn rain_darkens_the_ground_and_where_it_is_cold_whitens_it() {
    let ground = |snow_line: f32, soak: f32| {
        let json = format!(
            "{{ decor: false, climate: {{ snowLine: {snow_line}, treeLine: -900 }}, materials: [{{ texture: 'sand', color: '#807060' }}] }}"
        );
        let view = View { clouds: 0.0, ..View::default() };
        let past = Some(crate::explore::Past { blown: 0.0, soak });
        let shot = Shot { past, ..Shot::still(Camera::looking(DVec3::Y * 20.0, DVec3::X), &view) };
        let mut still = still_of(scene(&json), &shot);
        still.finish(&shot).unwrap();
        still.read_light().unwrap().iter().map(|light| light[0]).sum::<f32>()
    };
    let [dry, wet, snowed] = [ground(3000.0, 0.0), ground(3000.0, 1.0), ground(-500.0, 1.0)];
    assert!((0.4..0.8).contains(&(wet / dry)) && snowed > 2.0 * dry, "{dry} {wet} {snowed}");
}
