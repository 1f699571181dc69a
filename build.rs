//! Lists the text files that are built into the program, and hashes the code that bakes art.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const EMBEDDED: [&str; 3] = ["shaders", "assets/biomes", "assets/catalogue"];
/// Cached art is used only by the code that made it.
const ART_CODE: [&str; 4] = ["src/catalogue", "src/export/art", "src/formats", "src/foundation"];

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        let is_ours = path.extension().is_some_and(|ending| ["rs", "wgsl", "json"].iter().any(|ours| ending == *ours));
        return Ok(is_ours.then(|| path.to_owned()).into_iter().collect());
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        found.extend(files(&entry?.path())?);
    }
    found.sort();
    Ok(found)
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ART_CODE {
        println!("cargo::rerun-if-changed={folder}");
        for file in files(Path::new(folder))? {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=RIDGELINE_ART_CODE={:x}", hasher.finish());

    let mut table = String::new();
    for folder in EMBEDDED.into_iter().filter(|_| env::var_os("CARGO_FEATURE_LIVE").is_none()) {
        println!("cargo::rerun-if-changed={folder}");
        for file in files(Path::new(folder))? {
            let name = file.to_string_lossy().replace('\\', "/");
            table += &format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n");
        }
    }
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("embedded.rs"), format!("&[\n{table}]"))
}
