//! A virtual X display of the test's own, with the viewer on it.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

/// Only so that a test which would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(300);
const ADVICE: &str = "`cargo xtask test` installs Xvfb and xdotool";

/// Ends its process however the test ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked first, since Xvfb then removes its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            let script = format!("kill {}", self.0.id());
            if !Command::new("sh").args(["-c", &script]).status().is_ok_and(|status| status.success()) {
                let _ = self.0.kill();
            }
            let _ = self.0.wait();
        }
    }
}

pub struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
    said: Receiver<String>,
}

impl Desktop {
    /// Runs `airlight view scene.toml` in `folder`, in a window of 640 by 360 that fills the screen.
    pub fn open(folder: &Path) -> Self {
        // Xvfb picks a free display, and prints its number once it is ready.
        let arguments = "-displayfd 1 -screen 0 640x360x24 -nolisten tcp -noreset".split(' ');
        let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect(ADVICE));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        let display = format!(":{number}");

        let mut command = crate::view(folder, &["scene.toml", "--size", "640x360"]);
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").stderr(Stdio::piped());
        let mut viewer = Process(command.spawn().unwrap());
        let (lines, (tell, said)) = (BufReader::new(viewer.0.stderr.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| tell.send(line)));

        let mut desktop = Self { viewer, _server: server, display, window: String::new(), said };
        desktop.wait("the window", |desktop| {
            desktop.window = desktop.xdotool("search --onlyvisible --name ^scene.toml").trim().into();
            !desktop.window.is_empty()
        });
        // There is no window manager to do this.
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect(ADVICE).stdout).unwrap()
    }

    pub fn wait_for_title(&mut self, start: &str) {
        self.wait(start, |desktop| desktop.xdotool(&format!("getwindowname {}", desktop.window)).starts_with(start));
    }

    /// The next line of standard error that has `words`.
    pub fn wait_for_line(&self, words: &str) -> String {
        loop {
            let line = self.said.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("the viewer never said {words}"));
            if line.contains(words) {
                return line;
            }
            assert!(!line.starts_with("error") && !line.contains("panicked"), "{line}");
        }
    }

    pub fn quit(mut self) {
        self.xdotool("key ctrl+q");
        self.wait("the end", |desktop| desktop.viewer.0.try_wait().unwrap().is_some());
        assert!(self.viewer.0.wait().unwrap().success());
    }

    fn wait(&mut self, what: &str, mut has_come: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        loop {
            let is_running = self.viewer.0.try_wait().unwrap().is_none();
            if has_come(self) {
                return;
            }
            let said = || self.said.try_iter().collect::<Vec<_>>();
            assert!(is_running && start.elapsed() < PATIENCE, "waited in vain for {what}: {:?}", said());
            thread::sleep(Duration::from_millis(100));
        }
    }
}
