//! The statistics table.

use super::graphics::Graphics;
use super::workspace::Workspace;

pub(super) fn show(ui: &mut egui::Ui, workspace: &mut Workspace, frame_ms: f32) {
    let (Some(Graphics { screen, renderer: Some(renderer), streamer: Some(streamer), .. }), Some(pilot)) =
        (&mut workspace.graphics, &workspace.pilot)
    else {
        return;
    };
    let (stats, cache, eye) = (renderer.stats(), &streamer.cache, pilot.camera.eye);
    let mut rows: Vec<(String, String)> = vec![
        ("Frame".into(), format!("{frame_ms:.1} ms")),
        ("Bake".into(), format!("{:.1} ms", workspace.bake_time.as_secs_f64() * 1e3)),
        ("Streaming".into(), format!("{:.2} ms", stats.streaming_ms)),
        ("Triangles".into(), stats.triangles.to_string()),
        ("Draw calls".into(), stats.draw_calls.to_string()),
        ("Trees and objects".into(), stats.props.to_string()),
        ("Shadow renders".into(), format!("{} world, {} near", stats.shadow_renders[0], stats.shadow_renders[1])),
        ("Chunks".into(), format!("{} of {}, {} to come", cache.len(), cache.capacity(), streamer.pending())),
        ("Position".into(), format!("{:.1}, {:.1}, {:.1}", eye.x, eye.y, eye.z)),
    ];
    rows.extend(
        renderer
            .measurements()
            .pass_times
            .iter()
            .map(|(pass, milliseconds)| (format!("GPU: {pass}"), format!("{milliseconds:.2} ms"))),
    );
    egui::Grid::new("statistics").show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
    ui.weak(screen.gpu.name());
}
