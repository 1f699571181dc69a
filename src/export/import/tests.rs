//! Whatever is done, and in whatever order, no painted pixel is lost and no edit is undone.

use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::export::{Export, HeightRange, Options};
use crate::tests::seeded;

const WORLD: &str = "{ tileSize: 16, segments: 16, tiles: [2, 1], terrain: { heightScale: 10 }, altitudeRange: [0, 20],
    materials: [{ name: 'a' }, { name: 'b', mask: { slope: { min: 20 } } }, { name: 'c', mask: { invert: true } },
        { name: 'd', mask: { invert: true } }] }";
const RANGE: [f64; 2] = [-100.0, 200.0];
/// Each image, with the world's column and row of its first pixel.
const IMAGES: [(&str, [u32; 2]); 5] = [
    ("splat/tile_0.png", [0, 0]),
    ("splat/tile_1.png", [16, 0]),
    ("height/tile_0/lod0/x0_z0.png", [0, 0]),
    ("height/tile_0/lod0/x1_z0.png", [8, 0]),
    ("height/tile_1/lod0/x0_z0.png", [16, 0]),
];

#[derive(Clone, Debug)]
enum Step {
    Export,
    Paint {
        image: usize,
        at: [u32; 2],
        value: u16,
    },
    Edit {
        kind: usize,
        at: [i32; 2],
    },
    Import,
    /// To a world's file that cannot be written.
    FailedImport,
    /// As in a window that is closed without saving.
    UnsavedImport,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        2 => Just(Step::Export),
        5 => (0..IMAGES.len(), [0..8u32, 0..8u32], 0..4u16).prop_map(|(image, at, value)| Step::Paint { image, at, value }),
        3 => (0..3usize, [-16..8, -8..0]).prop_map(|(kind, at)| Step::Edit { kind, at }),
        2 => Just(Step::Import),
        1 => Just(Step::FailedImport),
        1 => Just(Step::UnsavedImport),
    ];
    proptest::collection::vec(step, 8..24)
}

fn levels(file: &Path) -> image::ImageBuffer<image::Luma<u16>, Vec<u16>> {
    match image::open(file).unwrap() {
        image::DynamicImage::ImageLuma8(ids) => {
            image::ImageBuffer::from_fn(ids.width(), ids.height(), |x, y| [ids[(x, y)][0].into()].into())
        }
        deep => deep.into_luma16(),
    }
}

/// An image, a pixel of it, and its level.
type Pixel = (usize, [u32; 2], u16);

struct Studio {
    folder: tempfile::TempDir,
    /// What has been painted on each file in place that the world has not taken, and the levels that were there before.
    wet: HashMap<(usize, [u32; 2]), (u16, u16)>,
    /// The same for files that an export has set aside.
    aside: Vec<Pixel>,
}

impl Studio {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn world(&self) -> World {
        World::load(self.path("world.json")).unwrap()
    }

    fn import(&self) -> Import {
        Import::begin(&[self.path("out")], false).unwrap()
    }

    fn owed(&self) -> Vec<Pixel> {
        self.wet
            .iter()
            .map(|(&(image, at), &(_, level))| (image, at, level))
            .chain(self.aside.iter().copied())
            .collect()
    }

    /// The height of each sample, and the material that paint has forced on each texel.
    fn ground(&self) -> (Vec<f32>, Vec<Option<u8>>) {
        let mut world = self.world();
        let terrain = Terrain::build(&world).unwrap();
        let heights = terrain.heights(terrain.lattice().whole(0)).values;
        world.set("materials=[{id:9},{id:0,mask:{invert:true}},{id:1,mask:{invert:true}},{id:2,mask:{invert:true}},{id:3,mask:{invert:true}}]").unwrap();
        let (terrain, texels) = (Terrain::build(&world).unwrap(), crate::terrain::Window::between([0, 0], [32, 16], 0));
        let mut samples = terrain.samples(texels);
        samples.xs.iter_mut().chain(&mut samples.zs).for_each(|line| *line += 0.5);
        (heights, terrain.ids_and_colors(&samples).0.into_iter().map(|id| (id != 9).then_some(id)).collect())
    }

    fn export(&mut self) {
        let terrain = Terrain::build(&self.world()).unwrap();
        let options = Options { node_samples: Some(9), range: Some(HeightRange::Fixed(RANGE)), ..Options::default() };
        let export = Export::new(&terrain, &options, &self.path("out")).unwrap();
        export.run(&export.guard(&self.path("world.json")), &Monitor::default()).unwrap();
        self.aside = self.owed();
        self.wet.clear();
    }

    fn paint(&mut self, image: usize, [left, top]: [u32; 2], value: u16) {
        let file = self.path("out").join(IMAGES[image].0);
        let (mut pixels, is_heights) = (levels(&file), image > 1);
        for at @ [x, y] in [[left, top], [left + 1, top], [left, top + 1], [left + 1, top + 1]] {
            let old = pixels[(x, y)][0];
            pixels[(x, y)][0] = if is_heights { old + 100 * (value + 1) } else { value };
            self.wet.entry((image, at)).or_insert((old, old)).1 = pixels[(x, y)][0];
        }
        self.wet.retain(|_, (old, new)| old != new);
        match is_heights {
            true => pixels.save(file).unwrap(),
            false => image::GrayImage::from_fn(16, 16, |x, y| [pixels[(x, y)][0] as u8].into()).save(file).unwrap(),
        }
    }

    fn edit(&self, kind: usize, [x, z]: [i32; 2]) {
        let entries = [
            json!({ "type": "flatten", "center": [x, z], "radius": 5, "height": 7 }),
            json!({ "type": "mountain", "center": [x, z], "radius": 6, "height": 2 }),
            json!({ "type": "paint", "points": [[x, z]], "radius": 4, "material": 2 }),
        ];
        let mut world = self.world();
        world.document.edits.push(serde_json::from_value(entries[kind].clone()).unwrap());
        world.save(self.path("world.json"), None).unwrap();
    }

    /// Every pixel that is owed is in the world afterwards, and nothing else has changed.
    fn bring_back(&mut self) {
        let ((heights_before, ids_before), owed) = (self.ground(), self.owed());
        self.import().into_file(&self.path("world.json"), &self.path("state")).unwrap();
        let (heights, ids) = self.ground();
        let painted = |is_heights: bool, width: u32, index: usize| -> Vec<u16> {
            let is_there = |&&(image, [x, y], _): &&Pixel| {
                (image > 1) == is_heights && (y * width + IMAGES[image].1[0] + x) as usize == index
            };
            owed.iter().filter(is_there).map(|pixel| pixel.2).collect()
        };
        for (index, (&now, &before)) in heights.iter().zip(&heights_before).enumerate() {
            let (levels, metres) =
                (painted(true, 33, index), |&level: &u16| RANGE[0] + f64::from(level) / 65535.0 * 300.0);
            let is_right = if levels.is_empty() {
                now == before
            } else {
                levels.iter().any(|it| (metres(it) - f64::from(now)).abs() < 1e-3)
            };
            assert!(is_right, "sample {index}: {before}, then {now}, for {levels:?}");
        }
        for (index, (&now, &before)) in ids.iter().zip(&ids_before).enumerate() {
            let levels = painted(false, 32, index);
            let is_right =
                if levels.is_empty() { now == before } else { now.is_some_and(|id| levels.contains(&id.into())) };
            assert!(is_right, "texel {index}: {before:?}, then {now:?}, for {levels:?}");
        }
        (self.wet, self.aside) = Default::default();
    }

    fn fail_to_bring_back(&self) {
        let file = self.path("world.json");
        let (text, usual) = (fs::read(&file).unwrap(), file.metadata().unwrap().permissions());
        let mut locked = usual.clone();
        locked.set_readonly(true);
        fs::set_permissions(&file, locked).unwrap();
        let outcome = self.import().into_file(&file, &self.path("state"));
        fs::set_permissions(&file, usual).unwrap();
        assert!(outcome.is_err() != self.owed().is_empty() && fs::read(&file).unwrap() == text);
    }

    fn assert_all_is_kept(&self) {
        let shelves =
            self.path("out/.ridgeline/edited").read_dir().into_iter().flatten().map(|shelf| shelf.unwrap().path());
        let folders: Vec<_> = shelves.chain([self.path("out")]).collect();
        for (image, [x, y], level) in self.owed() {
            let mut files = folders.iter().map(|folder| folder.join(IMAGES[image].0)).filter(|file| file.is_file());
            assert!(files.any(|file| levels(&file)[(x, y)][0] == level), "{} has lost {x}, {y}", IMAGES[image].0);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_painted_pixel_is_in_the_world_or_in_a_file_and_no_edit_is_undone(steps in steps()) {
        let mut studio = Studio { folder: tempfile::tempdir().unwrap(), wet: HashMap::new(), aside: Vec::new() };
        fs::write(studio.path("world.json"), WORLD).unwrap();
        for step in [Step::Export].into_iter().chain(steps).chain([Step::Import]) {
            match step {
                Step::Export => studio.export(),
                Step::Paint { image, at, value } => studio.paint(image, at, value),
                Step::Edit { kind, at } => studio.edit(kind, at),
                Step::Import => studio.bring_back(),
                Step::FailedImport => studio.fail_to_bring_back(),
                Step::UnsavedImport => _ = studio.import().prepare(&studio.world(), &studio.path("world.json")).unwrap(),
            }
            studio.assert_all_is_kept();
        }
    }
}
