//! The tools' icons, and the buttons that bear them.

use egui::{Button, Pos2, Response, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::editor::{Pen, Tool};
use crate::world::SculptTool;

const SIDE: f32 = 32.0;

/// Lines on a square of 20, from its top left corner. Each lists the x and the y of its points by turns.
pub(super) type Icon = &'static [&'static [i8]];

const ARROW: Icon = &[&[5, 2, 5, 16, 9, 13, 11, 18, 14, 17, 11, 12, 16, 11, 5, 2]];
const MOUNTAIN: Icon = &[&[1, 17, 10, 3, 19, 17, 1, 17], &[7, 8, 9, 11, 11, 9, 14, 10]];
const RIDGE: Icon = &[&[1, 16, 5, 7, 8, 10, 12, 4, 15, 9, 17, 8, 19, 16], &[5, 7, 7, 16], &[12, 4, 13, 16]];
const RIVER: Icon = &[&[10, 2, 6, 5, 6, 7, 9, 10, 9, 12, 3, 18], &[12, 2, 9, 5, 10, 7, 14, 10, 14, 13, 11, 18]];
const LAKE: Icon =
    &[&[1, 10, 3, 6, 8, 4, 12, 5, 17, 5, 19, 9, 17, 14, 11, 16, 4, 15, 1, 10], &[6, 9, 11, 9], &[9, 12, 14, 12]];
const GROUND: &[i8] = &[1, 18, 19, 18];
const TREE: &[i8] = &[7, 18, 7, 14, 2, 14, 7, 3, 12, 14, 7, 14];
const SAPLING: &[i8] = &[15, 18, 15, 15, 11, 15, 15, 7, 19, 15, 15, 15];

pub(super) fn of_pen(pen: Option<Pen>) -> Icon {
    match pen {
        None => ARROW,
        Some(Pen::Peak) => MOUNTAIN,
        Some(Pen::Ridge) => RIDGE,
        Some(Pen::River) => RIVER,
        Some(Pen::Lake) => LAKE,
        Some(Pen::Coast) => {
            &[&[3, 12, 7, 6, 10, 8, 13, 5, 17, 12], &[1, 15, 4, 13, 7, 15, 10, 13, 13, 15, 16, 13, 19, 15]]
        }
    }
}

pub(super) fn of_tool(tool: Tool) -> Icon {
    match tool {
        Tool::Select => ARROW,
        Tool::Mountain => MOUNTAIN,
        Tool::Crater => &[&[1, 12, 4, 6, 6, 12, 8, 15, 12, 15, 14, 12, 16, 6, 19, 12]],
        Tool::Plateau => &[&[1, 16, 4, 13, 5, 6, 15, 6, 16, 13, 19, 16, 1, 16], &[8, 9, 8, 12], &[12, 9, 12, 12]],
        Tool::Marker => &[&[5, 18, 5, 2, 16, 6, 5, 10], &[2, 18, 9, 18]],
        Tool::Ridge => RIDGE,
        Tool::Valley => &[&[1, 5, 4, 5, 10, 16, 16, 5, 19, 5]],
        Tool::River => RIVER,
        Tool::Lake => LAKE,
        Tool::Road => &[&[2, 18, 7, 2], &[18, 18, 13, 2], &[10, 3, 10, 5], &[10, 8, 10, 11], &[10, 14, 10, 18]],
        Tool::Trail => &[&[3, 18, 7, 17], &[10, 16, 14, 14, 11, 12], &[8, 11, 5, 9, 8, 7], &[11, 6, 16, 3]],
        Tool::Region => &[&[3, 6, 11, 2, 18, 8, 15, 17, 5, 16, 3, 6], &[7, 11, 9, 8, 11, 11, 13, 9]],
        Tool::Sculpt(SculptTool::Raise) => {
            &[&[1, 18, 5, 17, 10, 14, 15, 17, 19, 18], &[10, 10, 10, 2], &[6, 6, 10, 2, 14, 6]]
        }
        Tool::Sculpt(SculptTool::Lower) => {
            &[&[1, 14, 5, 15, 10, 18, 15, 15, 19, 14], &[10, 2, 10, 12], &[6, 8, 10, 12, 14, 8]]
        }
        Tool::Sculpt(SculptTool::Smooth) => &[&[1, 13, 3, 9, 5, 7, 7, 7, 10, 10, 13, 13, 15, 13, 17, 11, 19, 7]],
        Tool::Sculpt(SculptTool::Flatten) => &[&[1, 17, 4, 13, 16, 13, 19, 17], &[10, 2, 10, 9], &[7, 6, 10, 9, 13, 6]],
        Tool::Sculpt(SculptTool::Roughen) => &[&[1, 13, 4, 7, 6, 13, 9, 5, 12, 15, 15, 8, 17, 12, 19, 9]],
        Tool::Erode => &[&[10, 18, 10, 12, 5, 7, 2, 6], &[5, 7, 6, 2], &[10, 12, 14, 7, 13, 2], &[14, 7, 18, 5]],
        Tool::Paint => &[&[18, 2, 9, 9, 11, 11, 18, 2], &[8, 11, 5, 12, 4, 16, 2, 18, 7, 17, 9, 15, 10, 13, 8, 11]],
        Tool::Erase => &[&[2, 12, 11, 3, 18, 9, 10, 17, 7, 17, 2, 12], &[6, 8, 13, 14], &[10, 17, 18, 17]],
        Tool::Plant => &[TREE, SAPLING],
        Tool::Clear => &[GROUND, &[4, 18, 6, 15, 6, 9, 9, 11, 11, 8, 14, 10, 14, 15, 16, 18]],
        Tool::Place => &[TREE, &[13, 5, 19, 5], &[16, 2, 16, 8]],
        Tool::Remove => &[TREE, &[13, 5, 19, 5]],
    }
}

pub(super) fn button(ui: &mut Ui, icon: Icon, name: &str, is_selected: bool) -> Response {
    let response = ui.add(Button::new("").selected(is_selected).min_size(Vec2::splat(SIDE)));
    response.widget_info(|| WidgetInfo::selected(egui::accesskit::Role::Button, ui.is_enabled(), is_selected, name));
    let ink = ui.style().interact_selectable(&response, is_selected).text_color();
    let place =
        |&[x, y]: &[i8; 2]| -> Pos2 { response.rect.center() + (vec2(x.into(), y.into()) - Vec2::splat(10.0)) * 1.1 };
    for line in icon {
        ui.painter().line(line.as_chunks().0.iter().map(place).collect(), Stroke::new(1.4, ink));
    }
    response
}
