//! Whether the sandbox may be why a build or a run failed. If so, there is no score.

use std::path::Path;

use super::Access;
use crate::support::escape::excerpt;

/// What tools and runtimes say when the sandbox has refused them something.
const REFUSAL_MESSAGES: [&str; 11] = [
    "ermission denied",
    "peration not permitted",
    "Function not implemented",
    "Read-only file system",
    "cross-device link",
    "AccessDenied",
    "EACCES",
    "EPERM",
    "getpwuid",
    "LeakSanitizer has encountered a fatal error",
    "/env: ",
];
/// A program may crash without a word when one of these fails, so its source or its binary is searched for them.
const REFUSED_CALLS: [&str; 7] =
    ["MAP_ANON", "shmget", "memfd_create", "getpwuid", "setsid", "AF_INET", "AF_UNIX"];
/// These fail too where a run has no temporary folders of its own.
const USES_OF_PRIVATE_FOLDERS: [&str; 8] = [
    "/tmp",
    "/dev/shm",
    "tmpfile",
    "tmpnam",
    "shm_open",
    "sem_open",
    "multiprocessing",
    "TempFile",
];

const REMEDY: &str = "if you trust it, grade it with --sandbox off, best in a container";

/// The cause and the remedy, if the `log` of a failure looks like the sandbox's doing.
pub fn refusal_in(log: &[u8], sandbox: Option<&Access>) -> Option<String> {
    let (log, sandbox) = (String::from_utf8_lossy(log), sandbox?);
    let is_refusal = |line: &&str| REFUSAL_MESSAGES.iter().any(|message| line.contains(message));
    // What the sandbox hides seems not to exist.
    let lines =
        log.lines().filter(|line| is_refusal(line) || line.to_lowercase().contains("no such file"));
    let mut words = lines.flat_map(|line| line.split([' ', '\'', '"', ':', '(', ',']));
    let is_kept_out = |word: &&str| {
        let path = Path::new(word);
        let is_allowed =
            sandbox.confinement.readable.iter().any(|allowed| path.starts_with(allowed));
        path.is_absolute() && path.is_file() && !is_allowed && !path.starts_with("/proc")
    };
    match words.find(is_kept_out) {
        Some(path) => Some(format!(
            "the sandbox kept the program from {}: if it may read that, pass it to --allow-read",
            excerpt(path)
        )),
        None if log.lines().any(|line| is_refusal(&line)) => Some(format!(
            "the sandbox refused the program something: read its message, and {REMEDY}"
        )),
        None => None,
    }
}

/// The cause and the remedy, if one of the `files` of a program that failed asks for what the sandbox refuses.
pub fn refused_call_in(files: &[&[u8]], sandbox: &Access) -> Option<String> {
    let needing_folders =
        if sandbox.has_private_folders { &[][..] } else { &USES_OF_PRIVATE_FOLDERS };
    let is_used = |word: &&&str| {
        files.iter().any(|bytes| memchr::memmem::find(bytes, word.as_bytes()).is_some())
    };
    let word = REFUSED_CALLS.iter().chain(needing_folders).find(is_used)?;
    Some(format!("the program uses `{word}`, which this sandbox refuses: {REMEDY}"))
}
