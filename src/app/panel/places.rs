//! Bookmarks and markers.

use egui::Ui;

use crate::app::pins;
use crate::app::workspace::Workspace;
use crate::world::Bookmark;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { session, pilot: Some(pilot), .. } = workspace else { return };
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
    wanted.iter().for_each(|bookmark| workspace.go_to_bookmark(bookmark));
}
