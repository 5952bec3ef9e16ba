//! Running the binary in a scratch folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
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

    /// One outside `/tmp`, which the sandbox replaces. Any user may enter the folders above it.
    pub fn outside_tmp() -> TestFolder {
        TestFolder(TempDir::new_in("/var/tmp").unwrap())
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
        finish_with_input(self.command(args), input.as_ref())
    }

    /// Runs tilejudge until it has made `file`, and then presses Ctrl-C.
    #[cfg(unix)]
    pub fn interrupt(&self, args: &str, file: &str) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if self.path(file).exists() {
                signal(&child, "INT");
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        child.wait_with_output().unwrap().into()
    }

    /// A shell script, in which `"$0"` is tilejudge.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_tilejudge")]).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Like `shell`, but for a user whom permissions bind. Root hands the folder to `nobody` for that.
    #[cfg(unix)]
    pub fn shell_without_root(&self, script: &str) -> Command {
        use std::os::unix::process::CommandExt;

        const NOBODY: u32 = 65534;
        if !rustix::process::geteuid().is_root() {
            return self.shell(script);
        }
        // `cp` makes the copy, because a file that this process has open for writing cannot be run.
        let hand_over =
            format!("test -e .tilejudge || cp \"$0\" .tilejudge; chown -R {NOBODY}:{NOBODY} .");
        assert!(self.shell(&hand_over).status().unwrap().success());
        let mut command = Command::new("sh");
        command.args(["-c", script, "./.tilejudge"]).current_dir(self.0.path());
        command.uid(NOBODY).gid(NOBODY).env_remove("CLICOLOR_FORCE");
        command
    }

    #[cfg(unix)]
    pub fn write_script(&self, name: &str, script: &str) -> &TestFolder {
        self.write_executable(name, format!("#!/bin/sh\n{script}\n"))
    }

    #[cfg(unix)]
    pub fn write_executable(&self, name: &str, bytes: impl AsRef<[u8]>) -> &TestFolder {
        self.write(".new", bytes);
        // `cp` makes the file, because one that this process has open for writing cannot be run.
        let install = format!(
            "mkdir -p \"$(dirname '{name}')\" && cp .new '{name}' && chmod 755 '{name}' && rm .new"
        );
        assert!(self.shell(&install).status().unwrap().success());
        self
    }

    /// The file `children` must list so many processes, none of which is left.
    pub fn assert_children_are_gone(&self, expected: usize) {
        let children = self.read("children");
        assert_eq!(children.lines().count(), expected);
        for pid in children.lines() {
            assert!(!Path::new("/proc").join(pid).exists(), "process {pid} is still there");
        }
    }

    /// The rows of `r.json`.
    pub fn report(&self) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.read("r.json")).unwrap()
    }

    /// One column of `r.json`.
    pub fn reported(&self, column: &str) -> Vec<String> {
        self.report().iter().map(|row| row[column].as_str().unwrap().into()).collect()
    }

    /// The rows of `s.csv`, without its header.
    pub fn scores(&self) -> Vec<String> {
        self.read("s.csv").lines().skip(1).map(String::from).collect()
    }

    pub fn run(&self, args: &str) -> Ran {
        self.pipe(args, "")
    }
}

/// A C program that prints 3, whatever the board.
pub const PRINTS_3: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

/// A folder with the case `1.in`, whose answer is 3.
pub fn with_case() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("1.in", "1 2 3 x 4 6 7 5 8\n");
    folder
}

pub fn finish(command: Command) -> Ran {
    finish_with_input(command, b"")
}

fn finish_with_input(command: Command, input: &[u8]) -> Ran {
    let mut command = assert_cmd::Command::from_std(command);
    command.write_stdin(input).timeout(Duration::from_secs(300)).output().unwrap().into()
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: status.code().unwrap(), out: text(stdout), err: text(stderr) }
    }
}

pub fn skip(what: &str, why: &str) {
    assert!(
        std::env::var_os("TILEJUDGE_TEST_SKIP_NOTHING").is_none(),
        "{what} cannot be tested: {why}"
    );
    // Unlike `eprintln!`, this is shown for a test that passes.
    std::io::stderr().write_all(format!("skipped {what}: {why}\n").as_bytes()).unwrap();
}

/// The kernel's own answer, so that a fault of ours cannot get the tests skipped.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn landlock_version() -> i64 {
    // SAFETY: with this flag, the call takes no memory and only returns a number.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, 1_usize) }
}

#[cfg(not(target_os = "linux"))]
pub fn landlock_version() -> i64 {
    0
}

/// If there is none, says that the test is skipped.
pub fn has_landlock() -> bool {
    if landlock_version() < 1 {
        skip("the sandbox", "this kernel has no Landlock");
    }
    landlock_version() >= 1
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

    /// Asserts the exit code, and that stdout contains `text`.
    #[track_caller]
    pub fn on_stdout(self, code: i32, text: &str) -> Ran {
        self.assert_contains(code, "stdout", &self.out, text);
        self
    }

    /// Asserts the exit code, and that stderr contains `text`.
    #[track_caller]
    pub fn on_stderr(self, code: i32, text: &str) -> Ran {
        self.assert_contains(code, "stderr", &self.err, text);
        self
    }

    #[track_caller]
    fn assert_contains(&self, code: i32, stream: &str, printed: &str, text: &str) {
        assert!(
            self.code == code && printed.contains(text),
            "wanted {code} and {text:?} on {stream}, got {}\nstdout:\n{}\nstderr:\n{}",
            self.code,
            self.out,
            self.err
        );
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
        "py" | "ipynb" => ("python3", "--version"),
        "js" | "mjs" => ("node", "--version"),
        "go" => ("go", "version"),
        "Makefile" => ("make", "--version"),
        _ => return true,
    };
    // Some tools take long to start, so each is asked only once.
    static IS_INSTALLED: Mutex<BTreeMap<&str, bool>> = Mutex::new(BTreeMap::new());
    let starts = || Command::new(tool).arg(flag).output().is_ok_and(|ran| ran.status.success());
    let found = *IS_INSTALLED.lock().unwrap().entry(tool).or_insert_with(starts);
    if !found {
        skip(file, &format!("{tool} is not installed"));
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

/// The first line of an unruly program names the verdict that it must get, and a part of the message.
/// Returns the two.
pub fn promised_result(file: &str) -> (String, String) {
    let source = fs::read_to_string(project(file)).unwrap();
    let comment = source.lines().next().unwrap().trim_matches(['/', '*', '#', ' ']);
    let (verdict, message) = comment.split_once(':').unwrap();
    (verdict.into(), message.trim().replace("\\n", "\n"))
}
