//! The top of the panel: new seeds, old ones, and other worlds.

use egui::{Align, Button, DragValue, Layout, Popup, RichText, ScrollArea, Ui, vec2};

use super::WIDTH;
use crate::app::files::LANDS;
use crate::app::form;
use crate::app::picture::{Picture, tile};
use crate::app::theme::{ACCENT, INK, icon};
use crate::app::visit::Visit;
use crate::app::workspace::Workspace;

const GAP: f32 = 4.0;
const WORLD_TILE: f32 = 132.0;

macro_rules! worlds {
    ($($name:literal $about:literal)*) => {
        [$(($name, $about, include_bytes!(concat!("../../../assets/worlds/", $name, ".png")).as_slice())),*]
    };
}

/// Each built-in world, what it is, and its picture. The [`LANDS`] fill the first row.
pub(in crate::app) const WORLDS: [(&str, &str, &[u8]); 10] = worlds!(
    "alps" "12 km of mountains at true scale, with glaciers and trails"
    "canyon" "Stepped red walls over a river, with mesas and dunes"
    "island" "A volcano in the ocean, with rain forest, cliffs and beaches"
    "fjord" "Drowned troughs under an ice cap, in a low sun"
    "frontier" "A 20 km game map of plains, woods, wetlands and ranges"
    "highlands" "A steep range in 6 km, with a road over its pass"
    "cordillera" "20 km of high ranges"
    "plains" "A 20 km game map, with a few landmark ranges"
    "alpine" "A small, thickly wooded model of mountains"
    "playground" "A little of everything, to start a level from"
);

pub(in crate::app) enum Wish {
    World(&'static str),
    Visit(Visit),
}

#[derive(Default)]
pub(super) struct SeedBar {
    /// The seed that the strip was last scrolled to.
    scrolled_to: Option<i64>,
    pictures: Option<[Option<Picture>; WORLDS.len()]>,
}

impl SeedBar {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<Wish> {
        let top = ui.horizontal(|ui| {
            let text = RichText::new(format!("{}  Regenerate", icon::REGENERATE)).size(15.0).color(INK);
            let button = ui.add_sized(vec2(WIDTH * 0.6, 30.0), Button::new(text).fill(ACCENT));
            if button.accessible_name("Regenerate").on_hover_text("New mountains from a new seed (R)").clicked() {
                workspace.regenerate();
            }
            let width = WIDTH * 0.4 - ui.spacing().item_spacing.x;
            let button = ui.add_sized(vec2(width, 30.0), Button::new(format!("{}  Worlds", icon::WORLDS)));
            let button = button.accessible_name("Worlds").on_hover_text("Built-in worlds, and your starred places");
            Popup::menu(&button).show(|ui| self.worlds(ui, workspace)).and_then(|shown| shown.inner)
        });
        ui.horizontal(|ui| steps(ui, workspace));
        self.strip(ui, workspace);
        top.inner
    }

    fn worlds(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Wish> {
        let pictures = self.pictures.get_or_insert_with(|| WORLDS.map(|(.., png)| Picture::decode(png)));
        let (mut wish, session) = (None, &workspace.session);
        ui.set_width(LANDS.len() as f32 * (WORLD_TILE + GAP));
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let button = ui.add_sized(vec2(ui.available_width() - GAP, 28.0), Button::new("Surprise me"));
        if button.on_hover_text("Another land, from a new seed").clicked() {
            let others: Vec<_> = LANDS.into_iter().filter(|name| session.origin().as_os_str() != *name).collect();
            let (land, seed) = (others[rand::random_range(0..others.len())], rand::random_range(1..1_000_000));
            wish = Some(Wish::Visit(Visit::first(land, seed)));
        }
        let mut entries = WORLDS.into_iter().zip(pictures);
        for (title, count, is_land) in
            [("Lands", LANDS.len(), true), ("Other scenes, for tests and for starting a level", usize::MAX, false)]
        {
            ui.label(title);
            ui.horizontal_top(|ui| {
                for ((name, about, _), picture) in entries.by_ref().take(count) {
                    ui.vertical(|ui| {
                        ui.set_width(WORLD_TILE);
                        let is_open = session.origin().as_os_str() == name;
                        if tile(ui, WORLD_TILE, picture.as_ref(), name, name, is_open).clicked() {
                            wish = Some(Wish::World(name));
                        }
                        let about = RichText::new(about).small();
                        ui.add(egui::Label::new(if is_land { about } else { about.weak() }).wrap());
                    });
                }
            });
        }
        ui.add_space(GAP);
        ui.label(if workspace.seeds.stars.is_empty() { "Places that you star are kept here." } else { "Starred" });
        let here = workspace.star();
        ScrollArea::vertical().max_height(210.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, star) in workspace.seeds.stars.iter().enumerate() {
                    let name =
                        format!("{} {}", star.visit.world.file_stem().unwrap_or_default().display(), star.visit.seed);
                    let tile = tile(ui, WORLD_TILE, star.picture.as_ref(), &name, &name, here == Some(index));
                    if tile.on_hover_text("Go there. K then removes the star.").clicked() {
                        wish = Some(Wish::Visit(star.visit.clone()));
                    }
                }
            })
        });
        wish
    }

    fn strip(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (seeds, mut clicked) = (&workspace.seeds, None);
        let strip = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (index, seen) in seeds.seen.iter().enumerate() {
                let is_starred = seeds.stars.iter().any(|star| star.visit.is_of(&workspace.session, seen.seed));
                let caption = format!("{}{}", if is_starred { icon::STAR[1] } else { "" }, seen.seed);
                let (name, is_current) = (format!("Seed {}", seen.seed), index == seeds.current);
                let tile = tile(ui, (WIDTH - 2.0 * GAP) / 3.0, seen.picture.as_ref(), &caption, &name, is_current);
                if is_current && self.scrolled_to.replace(seen.seed) != Some(seen.seed) {
                    tile.scroll_to_me(Some(Align::Center));
                }
                clicked = clicked.or(tile.clicked().then_some(index));
            }
        };
        ScrollArea::horizontal().max_width(WIDTH).show(ui, |ui| ui.horizontal(strip));
        clicked.into_iter().for_each(|index| workspace.revisit(index));
    }
}

/// The seed, with the ways back and forward, and its star.
fn steps(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_max_width(WIDTH);
    form::group(ui, "Seed", |ui| {
        let (mut seed, label) = (workspace.document().seed, ui.label("Seed"));
        let field = ui.add(DragValue::new(&mut seed).speed(0.1).update_while_editing(false));
        if field.labelled_by(label.id).on_hover_text("The same seed always gives the same mountains").changed() {
            workspace.reseed(seed);
        }
    });
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (size, is_starred) = (vec2(30.0, 20.0), workspace.star().is_some());
        let star = RichText::new(icon::STAR[usize::from(is_starred)]);
        let star = ui.add(Button::new(if is_starred { star.color(ACCENT) } else { star }).min_size(size));
        if star.accessible_name("Star").on_hover_text("Keeps this seed and place under Worlds (K)").clicked() {
            workspace.toggle_star();
        }
        for (steps, icon, name, key) in [(1, icon::FORWARD, "Next seed", "]"), (-1, icon::BACK, "Previous seed", "[")] {
            let neighbour = workspace.seeds.neighbour(steps);
            let button = ui.add_enabled(neighbour.is_some(), Button::new(icon).min_size(size)).accessible_name(name);
            if let (true, Some(index)) = (button.on_hover_text(format!("{name}  {key}")).clicked(), neighbour) {
                workspace.revisit(index);
            }
        }
    });
}
