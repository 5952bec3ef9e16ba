//! The process that starts programs, watches their limits and passes on their output.
//!
//! Its stdout is a socket to the runner, and its stdin is the programs' input. When the socket
//! closes, for whatever reason, it kills what is running and ends.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::process_tree::ProcessTree;
use super::wire::{self, Reply};
use super::{Ending, Folder, Limits, RunSpec, Stderr, Usage};

const SAMPLE_EVERY: Duration = Duration::from_millis(10);
const STDERR_TAIL_BYTES: usize = 4096;

/// Serves one runner until it hangs up.
pub fn supervise() -> io::Result<()> {
    let socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    let (signals, wake) = UnixStream::pair()?;
    // Handled rather than ignored, since programs would inherit the ignoring.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, wake.try_clone()?)?;
    }
    ProcessTree::adopt_orphans();
    set_soft_limit(Resource::Core, 0);
    let mut supervisor =
        Supervisor { runner: BufWriter::new(&socket), signals, buffer: vec![0; 64 << 10] };
    let (mut requests, mut frame) = (BufReader::new(&socket), Vec::new());
    while wire::receive(&mut requests, &mut frame).is_ok() {
        let spec: RunSpec = serde_json::from_slice(&frame)?;
        let reply = supervisor.run(&spec)?;
        wire::send_message(&mut supervisor.runner, &reply)?;
    }
    Ok(())
}

/// Programs inherit this. It is capped at the hard limit, and so cannot fail.
fn set_soft_limit(resource: Resource, wanted: u64) {
    let maximum = getrlimit(resource).maximum;
    _ = setrlimit(
        resource,
        Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum },
    );
}

struct Supervisor<'a> {
    runner: BufWriter<&'a UnixStream>,
    signals: UnixStream,
    buffer: Vec<u8>,
}

/// A running program's two pipes, each until it closes, and what came through them.
struct Streams {
    pipes: [Option<File>; 2],
    output_bytes: u64,
    stderr_tail: Vec<u8>,
}

fn start(spec: &RunSpec, folder: Option<&Path>) -> io::Result<(ProcessTree, Streams)> {
    let ((stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    let mut command = Command::new(&spec.command[0]);
    command.args(&spec.command[1..]).envs(spec.environment.iter().cloned());
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    match spec.stderr {
        Stderr::KeepTail => command.stderr(to_stderr),
        Stderr::MixWithOutput => command.stderr(to_stdout.try_clone()?),
    };
    command.stdout(to_stdout);
    // A hook makes the spawn a real fork, whose resident set starts without the pages of our own
    // code. Otherwise they would be a floor of megabytes under every program's measured peak.
    // SAFETY: the hook does nothing.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(|| Ok(()))
    };
    let processes = ProcessTree::of(command.process_group(0).spawn()?);
    let pipes = [stdout, stderr].map(|pipe| Some(OwnedFd::from(pipe).into()));
    Ok((processes, Streams { pipes, output_bytes: 0, stderr_tail: Vec::new() }))
}

impl Supervisor<'_> {
    fn run(&mut self, spec: &RunSpec) -> io::Result<Reply> {
        let limits = spec.limits;
        // Judges let the stack take the whole memory limit, so deep recursion passes there.
        set_soft_limit(Resource::Stack, limits.memory_kib.saturating_mul(1024).min(1 << 30));
        let new_folder;
        let folder = match &spec.folder {
            Folder::Current => None,
            Folder::Existing(folder) => Some(Path::new(folder)),
            Folder::NewInside(parent) => {
                new_folder = tempfile::tempdir_in(parent)?;
                Some(new_folder.path())
            }
        };
        let started = Instant::now();
        let (mut processes, mut streams) = match start(spec, folder) {
            Ok(running) => running,
            Err(error) => return Ok(Reply::CannotStart(error.to_string())),
        };
        let mut sample_at = SAMPLE_EVERY;
        // The case ends with its main process, not with its pipes, which a child may hold open.
        let ending = loop {
            self.pump(&mut streams, &mut processes, sample_at.saturating_sub(started.elapsed()))?;
            let wall = started.elapsed();
            if wall >= sample_at {
                processes.sample();
                sample_at = wall + SAMPLE_EVERY;
            }
            let overran = (wall > limits.wall()).then_some(Ending::WallLimit);
            if let Some(ending) =
                processes.ending.or(exceeded(limits, processes.usage(wall), &streams)).or(overran)
            {
                break ending;
            }
        };
        let wall = started.elapsed();
        processes.kill();
        while streams.pipes.iter().any(Option::is_some)
            && streams.output_bytes <= limits.output_bytes
            && started.elapsed() < wall + Duration::from_secs(1)
            && self.pump(&mut streams, &mut processes, Duration::ZERO)?
        {}
        let usage = processes.usage(wall);
        let ending = exceeded(limits, usage, &streams).unwrap_or(ending);
        Ok(Reply::Ran { ending, usage, stderr_tail: streams.stderr_tail })
    }

    /// Waits up to `timeout` for output or a child's end, deals with it, and says if there was any.
    fn pump(
        &mut self,
        streams: &mut Streams,
        processes: &mut ProcessTree,
        timeout: Duration,
    ) -> io::Result<bool> {
        let runner = self.runner.get_ref().as_fd();
        // A closed pipe's place is filled with the socket, which is silent until the runner hangs up.
        let [stdout, stderr] =
            streams.pipes.each_ref().map(|pipe| pipe.as_ref().map_or(runner, File::as_fd));
        let mut watched = [stdout, stderr, self.signals.as_fd(), runner]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match poll(&mut watched, Some(&timeout)) {
            Ok(0) => return Ok(false),
            Ok(_) => {}
            Err(rustix::io::Errno::INTR) => return Ok(true),
            Err(error) => return Err(error.into()),
        }
        let [stdout, stderr, signalled, hung_up] = watched.map(|fd| !fd.revents().is_empty());
        if hung_up {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        if stdout && let bytes @ [_, ..] = read(&mut streams.pipes[0], &mut self.buffer)? {
            streams.output_bytes += bytes.len() as u64;
            wire::send(&mut self.runner, wire::OUTPUT, bytes)?;
        }
        if stderr {
            let bytes = read(&mut streams.pipes[1], &mut self.buffer)?;
            streams.stderr_tail.extend(&bytes[bytes.len().saturating_sub(STDERR_TAIL_BYTES)..]);
            streams
                .stderr_tail
                .drain(..streams.stderr_tail.len().saturating_sub(STDERR_TAIL_BYTES));
        }
        if signalled {
            _ = self.signals.read(&mut self.buffer)?;
            processes.reap();
        }
        Ok(true)
    }
}

/// What a ready pipe holds. At its end, the pipe is closed.
fn read<'a>(pipe: &mut Option<File>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let len = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    pipe.take_if(|_| len == 0);
    Ok(&buffer[..len])
}

fn exceeded(limits: Limits, usage: Usage, streams: &Streams) -> Option<Ending> {
    let checks = [
        (streams.output_bytes > limits.output_bytes, Ending::OutputLimit),
        (usage.memory_kib > limits.memory_kib, Ending::MemoryLimit),
        (usage.cpu > limits.cpu, Ending::CpuLimit),
    ];
    checks.into_iter().find_map(|(over, ending)| over.then_some(ending))
}
