//! Small pictures of the built-in worlds, compared with the PNG files beside this one.
//!
//! When a picture improves on purpose, redraw them, and look at each before committing it:
//!
//! ```sh
//! REDRAW=1 cargo test --release --test pictures -- --ignored
//! ```

#![cfg(feature = "viewer")]

use std::path::Path;
use std::process::Command;

use image::RgbImage;
use image::imageops::{FilterType, resize};

/// The least likeness, from 0 to 1, in structure and in colour. Adapters differ by less, and a lost pass by more.
const LEAST_LIKENESS: f64 = 0.9;

/// Halved, as the eye would see it: adapters disagree about single pixels of dither and foliage.
fn perceived(path: &Path) -> RgbImage {
    let picture = image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgb8();
    resize(&picture, picture.width() / 2, picture.height() / 2, FilterType::Triangle)
}

fn check(name: &str, view: &str) {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures");
    std::fs::create_dir_all(&scratch).unwrap();
    let file = format!("{name}.png");
    let (drawn, reference) =
        (scratch.join(&file), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures").join(file));
    _ = std::fs::remove_file(&drawn);
    let output = Command::new(env!("CARGO_BIN_EXE_ridgeline"))
        .args(format!("render {view} -o").split_whitespace())
        .arg(&drawn)
        .env("RIDGELINE_CACHE_DIR", scratch.with_file_name("cache"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    if std::env::var_os("REDRAW").is_some() {
        std::fs::copy(&drawn, &reference).unwrap();
    }
    let likeness = image_compare::rgb_hybrid_compare(&perceived(&drawn), &perceived(&reference)).unwrap().score;
    println!("{name}: {likeness:.3}");
    assert!(likeness >= LEAST_LIKENESS, "{} is only {likeness:.3} like {}", drawn.display(), reference.display());
}

macro_rules! pictures {
    ($($name:ident: $view:literal,)*) => { $(
        #[test]
        #[ignore = "needs an adapter"]
        fn $name() {
            check(stringify!($name), $view);
        }
    )* };
}

pictures! {
    overview: "alpine --camera 0,220,430 --look-at 0,30,0 --size 256x144",
    lake: "highlands --camera 2290,40.4,-56 --look-at 1900,175,-1200 --fov 30 --size 256x144",
    river: "highlands --seed 48213 --camera 2010,62,352 --look-at 2060,40,285 --quality low --size 256x144",
    forest: "highlands --camera -1590,58.8,1690 --look-at -1520,53,1600 --fov 62 --sun 170,56 --quality high --size 256x144",
    sunset: "highlands --camera 1500,570.6,100 --look-at 1500,830,-1600 --fov 42 --sun 205,0.8 --quality low --size 256x144",
    contours: "alpine --camera 0,220,430 --look-at 0,30,0 --overlay contours --quality low --size 256x144",
    alps: "alps --seed 8035 --camera -294,528,2589 --look-at -277,526,2687 --on-foot --size 480x270",
    canyon: "canyon --camera 900,600,-1500 --look-at 980,598,-1440 --on-foot --size 480x270",
    island: "island --seed 3756 --camera -1741,262,-2193 --look-at -1717,259,-2290 --on-foot --size 480x270",
    fjord: "fjord --seed 27305 --camera 2641,194,-3171 --look-at 2638,191,-3271 --on-foot --size 480x270",
    frontier: "frontier --camera 3000,80,2000 --look-at 3060,78,2080 --on-foot --size 480x270",
}
