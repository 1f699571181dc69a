//! Named places, bookmarks and markers.

use egui::Ui;

use super::dials::row;
use crate::app::guide::{Guide, way_to};
use crate::app::picture::tile;
use crate::app::pilot::{PACES, Pilot};
use crate::app::pins;
use crate::app::portraits::Portraits;
use crate::app::workspace::Workspace;
use crate::places::Kind;
use crate::world::Bookmark;

/// Points across a place's picture.
const PORTRAIT: f32 = 88.0;

/// Gives what there is to say of a journey that has begun.
fn named(ui: &mut Ui, guide: &mut Guide, pilot: &mut Pilot, portraits: &Portraits) -> Option<String> {
    let places: Vec<_> = guide.places.iter().filter(|place| place.kind != Kind::Marker).collect();
    let (mut kinds, mut news): (Vec<_>, _) = (places.iter().map(|place| place.kind).collect(), None);
    kinds.sort_by_key(|&kind| kind as u8);
    kinds.dedup();
    guide.listed.take_if(|kind| !kinds.contains(kind));
    if places.is_empty() {
        return None;
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        ui.selectable_value(&mut guide.listed, None, "All");
        kinds.into_iter().for_each(|kind| _ = ui.selectable_value(&mut guide.listed, Some(kind), kind.word()));
    });
    let listed = guide.listed;
    egui::ScrollArea::vertical().id_salt("named").max_height(280.0).show(ui, |ui| {
        for (index, place) in places.into_iter().enumerate().filter(|(_, it)| listed.is_none_or(|kind| kind == it.kind))
        {
            let is_goal = guide.goal.as_ref() == Some(&place.name);
            let help = "Take me there: along the trail if you are on one that leads there, and else through the air";
            let row = ui.horizontal(|ui| {
                let name = format!("Picture of {}", place.name);
                let picture = tile(ui, PORTRAIT, portraits.get(index), place.kind.word(), &name, is_goal);
                let words =
                    ui.vertical(|ui| (ui.selectable_label(is_goal, &place.name), ui.weak(way_to(place, pilot))).0);
                [picture, words.inner].map(|part| part.on_hover_text(help).clicked()).contains(&true)
            });
            if row.inner {
                guide.goal = Some(place.name.clone());
                let is_lifted = pilot.is_walking() & !pilot.take_to(place);
                news =
                    is_lifted.then(|| format!("No trail leads from here to {}, so you are flown there.", place.name));
            }
        }
    });
    let times = format!("{:.1}×", pilot.pace);
    row(ui, "Pace", egui::Slider::new(&mut pilot.pace, PACES).logarithmic(true), &times)
        .on_hover_text("How fast you are walked along a trail. The wheel changes it too.");
    ui.checkbox(&mut guide.shows_labels, "Names on the land").on_hover_text("L");
    ui.separator();
    news
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, portraits: &mut Portraits) {
    portraits.follow(workspace);
    let Workspace { session, guide, pilot: Some(pilot), .. } = workspace else { return };
    let (mut bookmarks, seed) = (session.document().view.bookmarks.clone(), session.document().seed);
    let mut wanted = None;
    ui.horizontal(|ui| {
        if ui.button("Opening view").on_hover_text("Home").clicked() {
            pilot.show(pilot.opening);
        }
        if ui.button("Bookmark this view").on_hover_text("Keys 1 to 9 return to bookmarks").clicked() {
            let (eye, rounded) = (pilot.camera.eye, |point: glam::DVec3| ((point * 100.0).round() / 100.0).to_array());
            let look_at = rounded(eye + pilot.camera.axes()[2].as_dvec3() * 100.0);
            bookmarks.push(Bookmark {
                name: format!("View {}", bookmarks.len() + 1),
                camera: rounded(eye),
                look_at,
                seed: Some(seed),
            });
        }
    });
    bookmarks.retain_mut(|bookmark| {
        let row = ui.horizontal(|ui| {
            let help = bookmark
                .seed
                .filter(|&own| own != seed)
                .map_or("Go there".into(), |own| format!("Go there, on seed {own}"));
            if ui.button("Go").on_hover_text(help).clicked() {
                wanted = Some(bookmark.clone());
            }
            ui.add(egui::TextEdit::singleline(&mut bookmark.name).desired_width(170.0))
                .accessible_name("Bookmark name");
            !ui.button("×").on_hover_text("Remove").clicked()
        });
        row.inner
    });
    if bookmarks != session.document().view.bookmarks {
        session.edit(|document| document.view.bookmarks = bookmarks);
    }

    // The names arrive a moment after the land, so they come below the buttons, which would otherwise jump.
    let news = named(ui, guide, pilot, portraits);
    let document = session.document();
    egui::ScrollArea::vertical().max_height(160.0).show_rows(ui, 18.0, document.markers.len(), |ui, rows| {
        for marker in &document.markers[rows] {
            let text = egui::RichText::new(format!("{}  ({})", marker.name, marker.kind).replace("  ()", ""))
                .color(pins::color(&marker.kind));
            if ui.button(text).on_hover_text("Go to this marker").clicked() {
                pilot.visit(pilot.land.scene.terrain.lattice().marker_position(marker).0.into());
            }
        }
    });
    news.into_iter().for_each(|news| workspace.notify(news));
    wanted.iter().for_each(|bookmark| workspace.go_to_bookmark(bookmark));
}
