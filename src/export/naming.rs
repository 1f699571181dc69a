//! Turns the names of layers and models into those of files.

/// A layer's name made safe as a file name on any system. A name that had to change gets a hash, to stay distinct.
pub(super) fn file_stem(name: &str) -> String {
    let keep =
        |letter: char| if letter.is_ascii_alphanumeric() || letter == '_' { letter.to_ascii_lowercase() } else { '_' };
    let stem: String = name.chars().take(40).map(keep).collect();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt", ""].contains(&stem.trim_end_matches(char::is_numeric));
    if stem == name && !is_device {
        stem
    } else {
        format!("{stem}-{:08x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32)
    }
}
