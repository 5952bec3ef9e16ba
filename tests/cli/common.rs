//! Running the binary in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub struct TestFolder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl TestFolder {
    pub fn new() -> TestFolder {
        TestFolder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &TestFolder {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `args` is split as a shell would; `testdata/` in it means the project's.
    pub fn command(&self, args: &str) -> Command {
        let locate =
            |arg: String| if arg.starts_with("testdata/") { project(&arg) } else { arg.into() };
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilejudge"));
        command
            .args(shlex::split(args).unwrap().into_iter().map(locate))
            .current_dir(self.0.path());
        command
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(args));
        let output =
            command.write_stdin(input.as_ref()).timeout(Duration::from_secs(300)).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    pub fn run(&self, args: &str) -> Ran {
        self.pipe(args, "")
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn pipe(args: &str, input: impl AsRef<[u8]>) -> Ran {
    TestFolder::new().pipe(args, input)
}

pub fn run(args: &str) -> Ran {
    pipe(args, "")
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    /// Asserts the exit code, and that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, code: i32, text: &str) -> Ran {
        let holds = self.out.contains(text) || self.err.contains(text);
        assert!(
            self.code == code && holds,
            "wanted {code} and {text:?}, got {}:\n{}{}",
            self.code,
            self.out,
            self.err
        );
        self
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{name} {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
}

/// Whether the tools for `file`'s language are installed. If not, says that its test is skipped.
pub fn can_run(file: &str) -> bool {
    let (tool, flag) = match file.rsplit('.').next().unwrap() {
        "cpp" => ("c++", "--version"),
        "java" => ("javac", "-version"),
        "py" => ("python3", "--version"),
        "js" => ("node", "--version"),
        _ => return true,
    };
    let found = Command::new(tool).arg(flag).output().is_ok_and(|output| output.status.success());
    if !found {
        assert!(
            std::env::var_os("TILEJUDGE_TEST_EVERY_LANGUAGE").is_none(),
            "{tool} is not installed"
        );
        // Unlike `eprintln!`, this is shown for a test that passes.
        std::io::stderr()
            .write_all(format!("skipped {file}: {tool} is not installed\n").as_bytes())
            .unwrap();
    }
    found
}

/// The files in one of `testdata/programs`' folders that can be run here.
pub fn programs(folder: &str) -> Vec<String> {
    let names = TestFolder::new().list(project("testdata/programs").join(folder).to_str().unwrap());
    names
        .into_iter()
        .filter(|name| can_run(name))
        .map(|name| format!("testdata/programs/{folder}/{name}"))
        .collect()
}
