//! Films, through the program.

use crate::sandbox::Sandbox;

const WORLD: &str =
    "{ layers: [{ type: 'mountain' }], decor: false, roads: [{ kind: 'trail', waypoints: [[-80, 60], [80, 60]] }],
    view: { bookmarks: [{ camera: [-90, 5, 0] }, { camera: [90, 5, 0] }] } }";
const SMALL: &str = "--size 64x36 --quality low --seconds 2 --fps 2";

#[test]
fn a_wrong_call_is_refused_before_anything_is_drawn() {
    let sandbox = Sandbox::new(WORLD);
    for (flags, said) in
        [("-o a.gif", "a.mp4"), ("-o a.mp4 --size 65x36", "even"), ("-o a.mp4 --seconds 0", "more than 0")]
    {
        sandbox.says(&format!("film world.json {flags}"), 2, said);
    }
}

#[test]
#[ignore = "needs an adapter"]
fn each_route_moves_the_camera_and_one_that_the_world_lacks_leaves_no_file() {
    let sandbox = Sandbox::new(WORLD);
    for route in ["scenic", "bookmarks", "trail"] {
        sandbox.run(&format!("film world.json -o {route} --route {route} {SMALL} --sun-to 280,3"));
        let frames = sandbox.tree(route);
        assert!(frames.len() == 4 && frames["frame-00001.png"] != frames["frame-00004.png"], "{route}");
    }
    sandbox.says("film world.json -o trail --seconds 1 --fps 2", 1, "frame-00003.png would follow");
    sandbox.says(&format!("film world.json -o a.mp4 --route trail {SMALL} --set roads=[]"), 1, "no trail");
    sandbox.says(
        &format!("film world.json -o a.mp4 --route bookmarks {SMALL} --set view.bookmarks.1=null"),
        1,
        "needs two",
    );
    assert!(!sandbox.path("a.mp4").exists());
}

#[test]
#[ignore = "needs an adapter"]
fn a_file_that_a_film_replaces_is_kept() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.write("a.mp4", "a wedding");
    sandbox.says(&format!("film world.json -o a.mp4 {SMALL}"), 0, ".ridgeline");
    assert_eq!(&sandbox.read("a.mp4")[4..8], b"ftyp");
    assert!(sandbox.tree(".ridgeline").values().any(|kept| kept == b"a wedding"));
}

#[test]
fn a_films_sound_needs_no_adapter_and_is_the_same_each_time() {
    let sandbox = Sandbox::new(WORLD);
    for name in ["a.wav", "b.wav"] {
        sandbox.run(&format!("film world.json -o {name} --route trail --seconds 2"));
    }
    let sound = sandbox.read("a.wav");
    assert!(
        sound == sandbox.read("b.wav") && sound.len() == 44 + 2 * 4 * 48_000 && sound[9999..].iter().any(|&it| it != 0)
    );
}
