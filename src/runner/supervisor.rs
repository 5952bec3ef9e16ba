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

use tempfile::TempDir;

use super::family::Family;
use super::wire::{self, Reply, Request};
use super::{Ending, Limits, Program, Usage};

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
    Family::adopt_orphans();
    set_soft_limit(Resource::Core, 0);
    let mut supervisor =
        Supervisor { runner: BufWriter::new(&socket), signals, buffer: vec![0; 64 << 10] };
    let (mut requests, mut frame) = (BufReader::new(&socket), Vec::new());
    while wire::receive(&mut requests, &mut frame).is_ok() {
        let (program, limits): Request = serde_json::from_slice(&frame)?;
        let reply = supervisor.run(&program, limits)?;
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

fn start(program: &Program, folder: Option<&Path>) -> io::Result<(Family, Streams)> {
    let ((stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
    let mut command = Command::new(&program.words[0]);
    command.args(&program.words[1..]).envs(program.scratch.iter().map(|folder| ("TMPDIR", folder)));
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    command
        .stderr(if program.merged { to_stdout.try_clone()? } else { to_stderr })
        .stdout(to_stdout);
    // A hook makes the spawn a real fork, whose resident set starts without the pages of our own
    // code. Otherwise they would be a floor of megabytes under every program's measured peak.
    // SAFETY: the hook does nothing.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(|| Ok(()))
    };
    let family = Family::of(command.process_group(0).spawn()?);
    let pipes = [stdout, stderr].map(|pipe| Some(OwnedFd::from(pipe).into()));
    Ok((family, Streams { pipes, output_bytes: 0, stderr_tail: Vec::new() }))
}

impl Supervisor<'_> {
    fn run(&mut self, program: &Program, limits: Limits) -> io::Result<Reply> {
        // Judges let the stack take the whole memory limit, so deep recursion passes there.
        set_soft_limit(Resource::Stack, limits.memory_kib.saturating_mul(1024).min(1 << 30));
        let folder = program.folder.as_deref().map(Path::new);
        let fresh =
            folder.filter(|_| program.fresh_folder).map(tempfile::tempdir_in).transpose()?;
        let started = Instant::now();
        let (mut family, mut streams) =
            match start(program, fresh.as_ref().map(TempDir::path).or(folder)) {
                Ok(running) => running,
                Err(error) => return Ok(Reply::CannotStart(error.to_string())),
            };
        let mut sample_at = SAMPLE_EVERY;
        // The case ends with its main process, not with its pipes, which a child may hold open.
        let ending = loop {
            self.pump(&mut streams, &mut family, sample_at.saturating_sub(started.elapsed()))?;
            let wall = started.elapsed();
            if wall >= sample_at {
                family.sample();
                sample_at = wall + SAMPLE_EVERY;
            }
            let overran = (wall > limits.wall()).then_some(Ending::WallLimit);
            if let Some(ending) =
                family.ending.or(exceeded(limits, family.usage(wall), &streams)).or(overran)
            {
                break ending;
            }
        };
        let wall = started.elapsed();
        family.kill();
        while streams.pipes.iter().any(Option::is_some)
            && streams.output_bytes <= limits.output_bytes
            && started.elapsed() < wall + Duration::from_secs(1)
            && self.pump(&mut streams, &mut family, Duration::ZERO)?
        {}
        let usage = family.usage(wall);
        let ending = exceeded(limits, usage, &streams).unwrap_or(ending);
        Ok(Reply::Ran { ending, usage, stderr_tail: streams.stderr_tail })
    }

    /// Waits up to `timeout` for output or a child's end, deals with it, and says if there was any.
    fn pump(
        &mut self,
        streams: &mut Streams,
        family: &mut Family,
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
            family.reap();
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
