//! Links and panoramas, through the program.

use crate::sandbox::Sandbox;

const SMALL: &str = "--size 96x54 --quality low";

#[test]
fn a_link_serves_as_a_world() {
    let sandbox = Sandbox::new("{}");
    assert_eq!(sandbox.run("sample ridgeline:alpine/seed=9 --at 5,5"), sandbox.run("sample alpine --seed 9 --at 5,5"));
    sandbox.says("check ridgeline:view/fly=0,9,0,0,0", 1, "has to go with it");
    sandbox.says("check world.json ridgeline:alps", 2, "give it alone");
}

#[test]
#[ignore = "needs an adapter"]
fn a_picture_holds_its_place() {
    let sandbox = Sandbox::new("{ terrain: {} }");
    let view = "--camera 10,150,20 --look-at 10,150,-80 --fov 30 --sun 100,9";
    sandbox.run(&format!("render alpine --seed 9 --set forest=null {view} {SMALL} -o a.png"));
    sandbox.run(&format!("render a.png {SMALL} -o b.png"));
    sandbox.run(&format!("render world.json {view} {SMALL} -o c.png"));
    sandbox.run(&format!("render world.json c.png {SMALL} -o d.png"));
    assert!(sandbox.read("a.png") == sandbox.read("b.png") && sandbox.read("c.png") == sandbox.read("d.png"));
    sandbox.says("render a.png -o a.png", 1, "a.png");
}

#[test]
#[ignore = "needs an adapter"]
fn a_panorama_has_the_sun_where_it_is_and_no_seam_and_says_what_it_is() {
    let sandbox = Sandbox::new("{ tileSize: 2000, view: { clouds: 0 } }");
    let flags = "--panorama --size 256x9 --quality low --camera 0,30,0 --look-at 0,30,-1 --sun 90,45";
    for name in ["a.jpg", "a.exr"] {
        sandbox.run(&format!("render world.json {flags} -o {name}"));
    }
    assert!(String::from_utf8_lossy(&sandbox.read("a.jpg")).contains(r#"GPano:ProjectionType="equirectangular""#));
    let light = image::open(sandbox.path("a.exr")).unwrap().into_rgb32f();
    let (x, y, _) = light.enumerate_pixels().max_by(|a, b| a.2[1].total_cmp(&b.2[1])).unwrap();
    assert!(light.dimensions() == (256, 128) && x.abs_diff(192) < 2 && y.abs_diff(32) < 2, "{x} {y}");
    let picture = image::open(sandbox.path("a.jpg")).unwrap().into_luma8();
    assert!((0..50).all(|y| picture[(0, y)][0].abs_diff(picture[(255, y)][0]) < 4));
}
