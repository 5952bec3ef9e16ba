//! Whether the sandbox may be why a build or a run failed. If so, there is no score.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Access;
use crate::support::escape::excerpt;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m-u){text}")).expect("the pattern is well formed")
}

/// What tools and runtimes say when the sandbox has refused them something.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "ermission denied|peration not permitted|Function not implemented|Read-only file system|",
        "cross-device link|AccessDenied|getpwuid|LeakSanitizer has encountered a fatal error|/env: |",
        // Python did not find a variable of the environment.
        r#"\bos(?:\.py|>)", line \d+, in __getitem__"#
    ))
});
/// An absolute path in quotes, and one that ends at a space or a mark.
static QUOTED_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](/[^"'\n\x00]+)["']"#));
static BARE_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[ (])(/[^\s:,()\x00]+)"));
static COMMENT_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ \t]*(?://|# ).*"));
/// A program may crash without a word when one of these fails, so its code is searched for them.
static REFUSED_CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:shmget|chmod|AF_INET|AF_UNIX|MAP_SHARED *\| *MAP_ANON\w*|MAP_ANON\w* *\| *MAP_SHARED)\b",
    )
});
/// These fail too where a run has no temporary folders of its own.
static USE_OF_PRIVATE_FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:/tmp|/dev/shm|\b(?:tmpfile\w*|tmpnam|shm_open|sem_open|multiprocessing))\b")
});

const REMEDY: &str = "if you trust it, grade it with --sandbox off, best in a container";

fn paths_in<'a>(text: &'a [u8], pattern: &'a Regex) -> impl Iterator<Item = &'a Path> {
    pattern
        .captures_iter(text)
        .filter_map(|found| Some(Path::new(str::from_utf8(found.get(1)?.as_bytes()).ok()?)))
}

fn kept_from(path: &Path) -> String {
    let path = excerpt(path.as_os_str().as_encoded_bytes());
    format!(
        "the sandbox kept the program from {path}: if it may read that, and need not change it, pass it to --allow-read"
    )
}

/// The cause and the remedy, if the `log` of a failure looks like the sandbox's doing. To be kept from
/// a case or from somebody else's work is no such cause.
pub fn refusal_in(log: &[u8], sandbox: Option<&Access>) -> Option<String> {
    let sandbox = sandbox?;
    let paths: Vec<&Path> = paths_in(log, &QUOTED_PATH).chain(paths_in(log, &BARE_PATH)).collect();
    if paths.iter().any(|path| sandbox.is_forbidden(path)) {
        return None;
    }
    if let Some(path) = paths.iter().find(|path| sandbox.keeps_out(path)) {
        return Some(kept_from(path));
    }
    REFUSAL.find(log)?;
    Some(if paths.iter().any(|path| path.starts_with("/proc")) {
        "the sandbox kept the program from another process's entry in /proc: if it may read those, pass --allow-read /proc".into()
    } else {
        format!("the sandbox refused the program something: read its message, and {REMEDY}")
    })
}

/// The cause and the remedy of any failure, if a program's `code` asks for what the sandbox refuses.
pub fn refused_call_in(code: &[u8], sandbox: &Access) -> Option<String> {
    let code = COMMENT_LINE.replace_all(code, b"");
    if let Some(path) = paths_in(&code, &QUOTED_PATH).find(|path| sandbox.keeps_out(path)) {
        return Some(kept_from(path));
    }
    let needing_folders =
        USE_OF_PRIVATE_FOLDERS.find(&code).filter(|_| !sandbox.has_private_folders);
    let call = excerpt(REFUSED_CALL.find(&code).or(needing_folders)?.as_bytes());
    Some(format!("the program uses {call}, which does not work in this sandbox: {REMEDY}"))
}
