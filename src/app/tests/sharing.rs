//! What can be taken home: links and photo mode.

use egui::{Event, OutputCommand};
use glam::DVec3;
use winit::keyboard::KeyCode;

use super::panels::{Panels, within_time};
use super::reveal::{HILLS, pilot};
use crate::editor::{Dial, Measures};
use crate::explore::Camera;
use crate::world::Link;
use crate::{Terrain, World};

fn copied(panels: &mut Panels) -> String {
    panels.control("Copy link").click();
    panels.harness.step();
    let text =
        |command: &OutputCommand| if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None };
    panels.harness.output().platform_output.commands.iter().find_map(text).unwrap()
}

fn paste(panels: &mut Panels, text: &str) {
    panels.harness.event(Event::Paste(text.into()));
    panels.catch_up();
    panels.settle();
}

#[test]
fn a_copied_link_opens_its_place_in_another_window() {
    within_time(|| {
        let [mut first, mut second] = [(); 2].map(|()| Panels::open(HILLS));
        let camera = Camera::looking(DVec3::new(10.0, 400.0, 20.0), DVec3::ZERO);
        pilot(&mut first).show(camera);
        let only_view = copied(&mut first);
        assert!(first.workspace().notice().unwrap().0.contains("has to go with it"));
        paste(&mut second, &only_view);
        assert_eq!(
            (pilot(&mut second).camera.eye, second.workspace().session.name()),
            (camera.eye, "world.json".into())
        );

        ["Worlds", "alpine", "Regenerate", "Misty"].into_iter().for_each(|name| first.click(name));
        first.settle();
        pilot(&mut first).show(camera);
        let mut third = Panels::open(HILLS);
        paste(&mut third, &copied(&mut first));
        assert_eq!(
            (third.document().seed, third.workspace().view()),
            (first.document().seed, first.workspace().view())
        );
        assert!(pilot(&mut third).camera.axes()[2].angle_between(camera.axes()[2]) < 1e-3);

        paste(&mut third, "ridgeline:alpine/forest.models.0.path=a.glb");
        assert!(third.says("cannot name a file") && third.document().seed == first.document().seed);
    });
}

#[test]
fn a_link_holds_every_dial() {
    for name in ["alpine", "playground"] {
        let mut world = World::load(name).unwrap();
        let measures = Measures::of(&Terrain::build(&world).unwrap());
        Dial::ALL
            .into_iter()
            .for_each(|dial| dial.set(*dial.range(&measures).end() * 0.6, &mut world.document, &measures));
        let sight = Camera::new(DVec3::ZERO, 0.0, 0.0).sight(false);
        assert_eq!(Link::to(name.as_ref(), &world.document, &world.document.view, sight).land, Some(name));
    }
}

#[test]
fn photo_mode_has_a_lens_and_a_frame_and_gives_the_walker_back() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        panels.click("Walk");
        panels.settle();
        let (place, hour) = (pilot(&mut panels).place(), panels.workspace().hour());
        ["Photo mode", "Depth of field", "Focus on the ground in the middle", "9:16", "8K", "+10 min", "−1 min"]
            .into_iter()
            .for_each(|name| panels.click(name));
        for (name, value) in
            [("Focal length", 100.0), ("Roll", 10.0), ("Exposure", 1.0), ("Aperture", 4.0), ("Focus", 3.0)]
        {
            panels.control(name).set_value_accesskit(value);
            panels.catch_up();
        }
        panels.settle();
        let (lens, camera) = (panels.workspace().lens(), pilot(&mut panels).camera);
        assert!(
            (lens.exposure - 1.0).abs() + (lens.aperture - 0.0125).abs() + (lens.focus - 3.0).abs() < 1e-4,
            "{lens:?}"
        );
        assert!((camera.fov - 20.41).abs() < 0.01 && camera.axes()[0].y < -0.1, "{camera:?}");
        assert!((panels.workspace().hour() - hour - 0.15).abs() < 0.005);
        assert_eq!(panels.workspace().photo.unwrap().size([1280, 720]), [4320, 7680]);

        pilot(&mut panels).show(Camera::looking(DVec3::Y * 300.0, DVec3::X));
        let (gui, workspace) = panels.harness.state_mut();
        gui.key(KeyCode::KeyO, workspace);
        panels.settle();
        assert!(pilot(&mut panels).is_walking() && pilot(&mut panels).camera.roll == 0.0);
        assert!(pilot(&mut panels).camera.eye.distance(place.eye.into()) < 0.5);
    });
}
