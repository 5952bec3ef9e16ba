//! A source file or an executable, made into something to run.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Program, Submission, SubmissionKind, java, log_lines};
use crate::judge::check::{Finding, Verdict};
use crate::runner::{Ending, Folder, Limits, RunError, RunSpec, Runner, Stderr, Stdin};

const BUILD_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), memory_kib: 2 << 20, output_bytes: 16 << 20 };
const MAX_SOURCE_BYTES: u64 = 16 << 20;
const LOG_BYTES: u64 = 4096;
const LOG_LINES: usize = 24;
/// What a JVM needs beside its heap.
const JVM_OVERHEAD_MIB: u64 = 64;
/// Checks the syntax, and names the real interpreter: the one on PATH may be a slow wrapper script.
const CHECK_PYTHON: &str = "\
import sys
sys.tracebacklimit = 0
compile(open('solution.py', 'rb').read(), sys.argv[1], 'exec')
open('interpreter', 'w').write(sys.executable)";

#[derive(Clone, Copy)]
enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

fn language_of(path: &Path) -> Option<Language> {
    Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "c" => Language::C,
        "cc" | "cpp" | "cxx" | "c++" => Language::Cpp,
        "java" => Language::Java,
        "py" => Language::Python,
        "rs" => Language::Rust,
        _ => return None,
    })
}

/// Whether a file found in a folder is a program. Some file systems mark every file executable, so
/// this goes by how it starts: as a script, or as an ELF or Mach-O binary.
pub fn is_submission(path: &Path) -> bool {
    let is_executable = || {
        let mut start = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && matches!(&start, [b'#', b'!', ..] | b"\x7fELF" | b"\xcf\xfa\xed\xfe")
    };
    let is_object_file = path.extension().is_some_and(|extension| extension == "o");
    path.is_file() && (language_of(path).is_some() || !is_object_file && is_executable())
}

pub enum Built {
    Ready(Program),
    /// The finding that stands for every case.
    Failed(Arc<Finding>),
}

impl Submission {
    /// `scratch` is a folder to create. `limits` are those that the program will run under.
    pub fn build(
        &self,
        runner: &mut Runner,
        scratch: &Path,
        limits: Limits,
    ) -> Result<Built, RunError> {
        match &self.kind {
            SubmissionKind::Command(words) => Ok(Built::Ready(Program {
                command: words.clone(),
                folder: Folder::Current,
                limits,
            })),
            SubmissionKind::File(source) => {
                fs::create_dir(scratch)?;
                Build { source, scratch, limits }.run(runner)
            }
        }
    }
}

struct Build<'a> {
    source: &'a Path,
    /// An empty folder with an absolute path, in which the program is built and run.
    scratch: &'a Path,
    /// Those that the program will run under.
    limits: Limits,
}

fn words<const N: usize>(words: [&dyn AsRef<OsStr>; N]) -> Vec<OsString> {
    words.map(|word| word.as_ref().to_owned()).into()
}

impl Build<'_> {
    fn run(&self, runner: &mut Runner) -> Result<Built, RunError> {
        let binary = self.scratch.join("solution");
        // No compiler must take the name for a flag or a file of flags.
        let plain = self
            .source
            .as_os_str()
            .as_encoded_bytes()
            .first()
            .is_some_and(u8::is_ascii_alphanumeric);
        let source = if plain { self.source.into() } else { Path::new(".").join(self.source) };
        let native =
            |compile: Vec<OsString>| (self.compiler(compile, Folder::Current), words([&binary]));
        let (compile, mut start) = match language_of(self.source) {
            None => return Ok(self.ready(words([&std::path::absolute(self.source)?]))),
            Some(Language::C) => {
                native(words([&"cc", &"-O2", &"-o", &binary, &"-xc", &source, &"-lm"]))
            }
            Some(Language::Cpp) => {
                native(words([&"c++", &"-O2", &"-std=gnu++17", &"-o", &binary, &"-xc++", &source]))
            }
            Some(Language::Rust) => native(words([
                &"rustc",
                &"-O",
                &"--edition=2021",
                &"--crate-name=solution",
                &"-o",
                &binary,
                &source,
            ])),
            Some(Language::Java) => self.java()?,
            Some(Language::Python) => {
                // Alone in its folder, it cannot import another submission in place of a library.
                let script = self.scratch.join("solution.py");
                fs::write(&script, self.text()?)?;
                let name = self.source.file_name().unwrap_or_default();
                (
                    self.in_scratch(words([&"python3", &"-c", &CHECK_PYTHON, &name])),
                    words([&"python3", &script]),
                )
            }
        };
        let run = runner.run(&compile)?;
        let reason = match run.ending {
            Ending::Exit(0) => {
                if let Ok(interpreter) = fs::read_to_string(self.scratch.join("interpreter")) {
                    start[0] = interpreter.into();
                }
                return Ok(self.ready(start));
            }
            Ending::CpuLimit | Ending::WallLimit => "the build took more than 30 s",
            Ending::MemoryLimit => "the build took more than 2 GiB",
            _ => "the build failed",
        };
        let mut log = Vec::new();
        run.output.take(LOG_BYTES).read_to_end(&mut log)?;
        let log = log_lines(&log).into_iter().take(LOG_LINES).collect::<Vec<_>>().join("\n");
        Ok(Built::Failed(Arc::new(Finding {
            log,
            ..Finding::judged(Verdict::CompileError, reason)
        })))
    }

    fn text(&self) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        File::open(self.source)?.take(MAX_SOURCE_BYTES).read_to_end(&mut text).map(|_| text)
    }

    fn compiler(&self, command: Vec<OsString>, folder: Folder) -> RunSpec {
        RunSpec {
            command,
            environment: vec![("TMPDIR".into(), self.scratch.into())],
            folder,
            stdin: Stdin::Empty,
            stderr: Stderr::MixWithOutput,
            limits: BUILD_LIMITS,
        }
    }

    fn in_scratch(&self, command: Vec<OsString>) -> RunSpec {
        self.compiler(command, Folder::Existing(self.scratch.into()))
    }

    fn ready(&self, words: Vec<OsString>) -> Built {
        Built::Ready(Program {
            command: words,
            folder: Folder::NewInside(self.scratch.into()),
            limits: self.limits,
        })
    }

    fn java(&self) -> io::Result<(RunSpec, Vec<OsString>)> {
        let text = self.text()?;
        // javac rejects a byte-order mark, and bytes of another encoding even in a comment.
        let text = String::from_utf8_lossy(&text);
        let text = text.trim_start_matches('\u{FEFF}');
        let names = java::Names::of(text);
        let file = PathBuf::from(format!("{}.java", names.file));
        fs::write(self.scratch.join(&file), text)?;
        let compile = words([
            &"javac",
            &"-J-XX:TieredStopAtLevel=1",
            &"-encoding",
            &"UTF-8",
            &"-d",
            &".",
            &file,
        ]);
        // Left alone, the JVM sizes its heap by the machine and collects no garbage before the limit.
        let mib = self.limits.memory_kib / 1024;
        let heap = format!("-Xmx{}m", mib.saturating_sub(JVM_OVERHEAD_MIB).max(mib / 2).max(8));
        let stack = format!("-Xss{}m", mib.clamp(1, 1024));
        let start = words([
            &"java",
            &heap,
            &stack,
            &"-XX:+UseSerialGC",
            &"-XX:-UsePerfData",
            &"-cp",
            &self.scratch,
            &names.main,
        ]);
        Ok((self.in_scratch(compile), start))
    }
}
