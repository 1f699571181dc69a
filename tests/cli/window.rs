//! The window and `render`. What needs an adapter or an X server is ignored here, and run by `scripts/test`.

use crate::desktop::{Desktop, wait_for};
use crate::sandbox::Sandbox;

const WORLD: &str = r#"{ "tileSize": 300, "segments": 128, "terrain": {}, "forest": { "count": 3000 } }"#;

fn difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn launch_move_walk_regenerate_resize_and_quit() {
    let sandbox = Sandbox::new(WORLD);
    let desktop = Desktop::launch(&sandbox, "world.json", [800, 500]);
    let mut picture = desktop.settled([400, 120], [380, 280]);
    let mut changes = |what: &str| {
        wait_for(what, || (difference(&desktop.pixels([400, 120], [380, 280]), &picture) > 3.0).then_some(()));
        picture = desktop.settled([400, 120], [380, 280]);
    };
    assert!(desktop.title().contains("seed 1 "), "{}", desktop.title());

    desktop.xdotool("keydown shift keydown w sleep 2 keyup w keyup shift");
    changes("flying to change the view");
    desktop.xdotool("mousemove 600 250 sleep 0.5 mousedown 3 sleep 0.3 mousemove_relative 60 0 mousemove_relative 60 0 sleep 0.5 mouseup 3");
    changes("the mouse to turn the view");
    desktop.xdotool("key f");
    wait_for("walking", || desktop.title().contains("walking").then_some(()));
    changes("the walker to land");
    desktop.click([90, 66]);
    wait_for("a new seed", || (!desktop.title().contains("seed 1,")).then_some(()));
    changes("the new world");

    desktop.xdotool(&format!("windowsize {} 1000 640", desktop.window));
    wait_for("the larger picture", || {
        desktop.pixels([900, 540], [20, 20]).chunks(4).all(|pixel| pixel[..3] != [0; 3]).then_some(())
    });
    desktop.xdotool("key ctrl+s");
    wait_for("the save", || (sandbox.read("world.json") != WORLD.as_bytes()).then_some(()));
    desktop.quit();
    assert_eq!(sandbox.json("state/settings.json")["windowSize"], serde_json::json!([1000, 640]));
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn walk_regenerate_go_back_quit_and_return_to_the_same_place() {
    let sandbox = Sandbox::new(WORLD);
    let view = |desktop: &Desktop| desktop.settled([400, 120], [380, 280]);
    let titled = |desktop: &Desktop, words: &str| wait_for(words, || desktop.title().contains(words).then_some(()));
    let desktop = Desktop::launch(&sandbox, "alpine --seed 5", [800, 500]);
    desktop.xdotool("key f");
    titled(&desktop, "seed 5, walking");
    view(&desktop);
    desktop.xdotool("keydown w sleep 1 keyup w");
    let left = view(&desktop);

    desktop.xdotool("key r");
    wait_for("another place", || (difference(&view(&desktop), &left) > 10.0).then_some(()));
    assert!(desktop.title().contains("walking") && !desktop.title().contains("seed 5,"), "{}", desktop.title());
    desktop.xdotool("key bracketleft");
    titled(&desktop, "seed 5, walking");
    wait_for("the place that was left", || (difference(&view(&desktop), &left) < 4.0).then_some(()));
    desktop.quit();

    let desktop = Desktop::launch(&sandbox, "", [800, 500]);
    titled(&desktop, "alpine, seed 5, walking");
    wait_for("the same place", || (difference(&view(&desktop), &left) < 4.0).then_some(()));
    desktop.quit();
}

#[test]
#[ignore = "needs an adapter, Xvfb and xdotool"]
fn the_window_can_be_resized_while_a_screenshot_is_drawn() {
    let sandbox = Sandbox::new(WORLD);
    let mut desktop = Desktop::launch(&sandbox, "world.json", [640, 400]);
    desktop.xdotool("key F12");
    let mut widths = (600..700).step_by(7).cycle();
    wait_for("the screenshot", || {
        desktop.xdotool(&format!("windowsize {} {} 400", desktop.window, widths.next().unwrap()));
        assert_eq!(desktop.program.0.try_wait().unwrap(), None, "the program ended");
        let mut files = std::fs::read_dir(sandbox.path("")).unwrap().flatten();
        files.find(|file| file.path().extension().is_some_and(|extension| extension == "png"))
    });
    desktop.quit();
}

#[test]
#[ignore = "needs an adapter"]
fn render_gives_the_same_picture_each_time_and_bench_frame_its_figures() {
    let sandbox = Sandbox::new(WORLD);
    for (name, flags) in [("a", "--threads 1"), ("b", "--threads 3"), ("night", "--sun 0,-30")] {
        sandbox
            .run(&format!("render world.json -o {name}.png --size 160x90 --quality low --camera -40,90,160 {flags}"));
    }
    assert_eq!(sandbox.read("a.png"), sandbox.read("b.png"));
    assert_ne!(sandbox.read("a.png"), sandbox.read("night.png"));
    let figures: serde_json::Value =
        serde_json::from_str(&sandbox.run("bench frame world.json --size 160x90 --quality high --runs 2")).unwrap();
    assert_eq!(figures["shadowRenders"], 1);
    let tour: serde_json::Value =
        serde_json::from_str(&sandbox.run("bench tour world.json --size 160x90 --quality low --frames 3")).unwrap();
    for leg in ["flying", "walking", "sun"].map(|leg| &tour[leg]) {
        assert!(leg["frameMs"]["p95"].as_f64() > Some(0.0) && leg["passMs"]["lighting"].as_f64() > Some(0.0), "{tour}");
    }
    assert!(["frameMs", "triangles", "trees"].iter().all(|key| figures[key].as_f64().unwrap() > 0.0), "{figures}");
}

#[test]
fn wrong_view_flags_say_what_is_expected() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.says("render world.json -o a.png --size 0x9", 2, "1280x720");
    sandbox.says("render world.json -o a.png --fov 400", 2, "1 to 150");
    sandbox.says("render world.json -o a.png --camera 1,2,3 --look-at 1,2,3", 2, "must differ");
    sandbox.says("render world.json -o a.gif", 2, "a.png");
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_no_adapter_say_what_to_do() {
    let sandbox = Sandbox::new(WORLD);
    for (arguments, advice) in
        [("world.json", "ridgeline render"), ("render world.json -o a.png", "mesa-vulkan-drivers")]
    {
        let mut command = sandbox.command(arguments);
        let output =
            command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("WGPU_BACKEND", "gl").output().unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(advice),
            "{output:?}"
        );
    }
}
