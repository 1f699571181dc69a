//! A private X server with the program's window on it, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

/// Software rendering on a busy machine can be this slow.
const PATIENCE: Duration = Duration::from_secs(240);
const SCREEN: [usize; 2] = [1400, 900];

/// Ends a process when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Polls until `find` gives something.
pub fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(150));
    }
}

pub struct Desktop<'a> {
    pub program: Running,
    pub window: String,
    sandbox: &'a Sandbox,
    display: String,
    _server: Running,
}

impl<'a> Desktop<'a> {
    /// Opens the window at the screen's corner, and waits until a world is on show.
    pub fn launch(sandbox: &'a Sandbox, arguments: &str, size: [usize; 2]) -> Self {
        if !sandbox.path("state/settings.json").exists() {
            let settings =
                format!(r#"{{ "windowSize": {size:?}, "quality": "low", "renderScale": 0.5, "animate": false }}"#);
            sandbox.write("state/settings.json", settings);
        }
        let mut command = Command::new("Xvfb");
        // Otherwise it restarts each time that xdotool leaves, and turns away a program that connects just then.
        command.arg("-noreset");
        command
            .args(["-displayfd", "1", "-screen", "0", &format!("{}x{}x24", SCREEN[0], SCREEN[1]), "-fbdir"])
            .arg(sandbox.path(""));
        let mut server =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = sandbox.command(arguments);
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("RIDGELINE_STATE_DIR", sandbox.path("state")).env("XDG_CONFIG_HOME", sandbox.path("config"));
        let mut desktop = Self {
            program: Running(command.spawn().unwrap()),
            window: String::new(),
            sandbox,
            display,
            _server: server,
        };
        desktop.window = wait_for("the window", || {
            assert_eq!(desktop.program.0.try_wait().unwrap(), None, "the program ended");
            desktop.xdotool("search --name Ridgeline").lines().next().map(str::to_owned)
        });
        desktop.xdotool(&format!("windowmove {0} 0 0 windowfocus {0}", desktop.window));
        let (x, y) = (size[0] - 30, size[1] * 2 / 3);
        wait_for("the first picture", || {
            desktop.pixels([x, y], [20, 20]).windows(8).any(|pair| pair[..3] != pair[4..7]).then_some(())
        });
        desktop
    }

    /// Runs xdotool with arguments split at spaces, and returns what it prints.
    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap()
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 0.3"));
    }

    /// The BGRX bytes of a rectangle of the screen, which end Xvfb's file.
    pub fn pixels(&self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Vec<u8> {
        let file = self.sandbox.read("Xvfb_screen0");
        let rows = file[file.len() - SCREEN[0] * SCREEN[1] * 4..].chunks(SCREEN[0] * 4);
        rows.skip(y).take(height).flat_map(|row| row[x * 4..][..width * 4].to_vec()).collect()
    }

    /// Waits until a rectangle has stayed the same for a while, and returns it.
    pub fn settled(&self, corner: [usize; 2], size: [usize; 2]) -> Vec<u8> {
        let mut last = (Vec::new(), Instant::now());
        wait_for("the picture to settle", || {
            let now = self.pixels(corner, size);
            if now != last.0 {
                last = (now, Instant::now());
            }
            (last.1.elapsed() > Duration::from_secs(2)).then(|| last.0.clone())
        })
    }

    pub fn quit(mut self) {
        self.xdotool("key ctrl+q");
        assert!(wait_for("the program to end", || self.program.0.try_wait().unwrap()).success());
    }
}
