//! Runs the program in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const HOUSE: &[u8] = include_bytes!("../data/house.glb");

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// A folder that holds `world.json`.
    pub fn new(world: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("world.json", world);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The program with these arguments, which are split at spaces. `scripts/other-machines` names another build.
    pub fn command(&self, arguments: &str) -> Command {
        let other = std::env::var_os("RIDGELINE_UNDER_TEST");
        let mut command = Command::new(other.unwrap_or(env!("CARGO_BIN_EXE_ridgeline").into()));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("RIDGELINE_CACHE_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
            .env("RIDGELINE_STATE_DIR", self.path("state"));
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must exit with `status` and say `message` on standard error.
    pub fn says(&self, arguments: &str, status: i32, message: &str) {
        let output = self.command(arguments).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && errors.contains(message),
            "{arguments}: {}: {errors}",
            output.status
        );
    }

    /// Every file under a folder, by its path inside it.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        fn walk(path: &Path, name: &str, files: &mut BTreeMap<String, Vec<u8>>) {
            let Ok(entries) = fs::read_dir(path) else {
                return drop(files.insert(name[1..].into(), fs::read(path).unwrap()));
            };
            entries
                .flatten()
                .for_each(|entry| walk(&entry.path(), &format!("{name}/{}", entry.file_name().display()), files));
        }
        let mut files = BTreeMap::new();
        walk(&self.path(folder), "", &mut files);
        files
    }

    /// The paths whose contents differ between two folders, leaving out the exports' own records.
    pub fn differences(&self, a: &str, b: &str) -> Vec<String> {
        let (a, b) = (self.tree(a), self.tree(b));
        let names = a.keys().chain(b.keys().filter(|name| !a.contains_key(*name)));
        names.filter(|name| !name.starts_with(".ridgeline") && a.get(*name) != b.get(*name)).cloned().collect()
    }

    /// The width and samples of a grey PNG.
    pub fn grey_png(&self, name: &str) -> (usize, Vec<u16>) {
        let mut reader = png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Grayscale);
        let samples = bytes.chunks(frame.bit_depth as usize / 8);
        (
            frame.width as usize,
            samples.map(|sample| sample.iter().fold(0, |value, &byte| value << 8 | u16::from(byte))).collect(),
        )
    }

    /// Changes the grey level of each pixel of a PNG, which it is given with its column and row, as an image editor would.
    pub fn paint(&self, name: &str, brush: impl Fn(u32, u32, u16) -> u16) {
        let image = image::open(self.path(name)).unwrap();
        if image.color() == image::ColorType::L16 {
            let mut deep = image.into_luma16();
            deep.enumerate_pixels_mut().for_each(|(x, y, pixel)| pixel[0] = brush(x, y, pixel[0]));
            deep.save(self.path(name)).unwrap();
        } else {
            let mut colored = image.into_rgb8();
            colored.enumerate_pixels_mut().for_each(|(x, y, pixel)| pixel.0 = [brush(x, y, pixel[0].into()) as u8; 3]);
            colored.save(self.path(name)).unwrap();
        }
    }

    pub fn grey_image(&self, name: &str, side: u32, level: impl Fn(u32, u32) -> u8) {
        image::GrayImage::from_fn(side, side, |x, y| [level(x, y)].into()).save(self.path(name)).unwrap();
    }

    /// All the material ids of a `lod` folder, and the bytes of all its instances.
    pub fn ids_and_instances(&self, folder: &str) -> (Vec<u8>, Vec<u8>) {
        let files = self.tree(folder);
        let splats = files.keys().filter(|name| name.starts_with("splat/"));
        let ids = splats.flat_map(|name| self.grey_png(&format!("{folder}/{name}")).1).map(|id| id as u8).collect();
        let lists = files.iter().filter(|(name, _)| name.starts_with("instances/") && name.ends_with(".bin"));
        (ids, lists.flat_map(|(_, records)| records.clone()).collect())
    }

    /// The x and z of each instance in a binary list.
    pub fn places(&self, name: &str) -> Vec<[f32; 2]> {
        self.floats(name).chunks(5).map(|record| [record[0], record[2]]).collect()
    }

    pub fn floats(&self, name: &str) -> Vec<f32> {
        self.read(name).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }
}
