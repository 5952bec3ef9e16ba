//! What a file is, by its name. Paths here have `/` between their parts.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::problem::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It has the index of its language among the problem's.
    Source(usize),
    Header,
    /// Code in a language that the problem has no table for.
    ForeignCode,
    /// What somebody else's compiler made.
    ObjectCode,
    Archive,
    /// An archive in a format that tilejudge cannot open.
    ClosedArchive,
    /// Videos, slides and the like, which no solver needs.
    Media,
    /// Prose or data, which is certainly no program.
    Text,
    Unknown,
}

const ENDINGS: [(Kind, &str); 7] = [
    (Kind::Header, "h hpp hh hxx"),
    (
        Kind::ForeignCode,
        "adb clj dart erl ex exs f90 fs groovy hs jl kts lisp lsp lua m ml nim pas \
         php pl r rb rkt scala scm swift ts vb zig",
    ),
    (Kind::ObjectCode, "class o pyc"),
    (Kind::Archive, "zip tar tar.gz tgz"),
    (Kind::ClosedArchive, "7z rar tar.bz2 tar.xz tar.zst tbz2 txz zipx"),
    (
        Kind::Media,
        "avi bmp doc docx flac flv gif heic jpeg jpg key m4a m4v mkv mov mp3 mp4 mpeg mpg odp ods odt \
         ogg pages pdf png pps ppsx ppt pptx psd rtf svg tif tiff wav webm webp wmv xls xlsx",
    ),
    (
        Kind::Text,
        "ans csv in json log md out rst tex tsv txt xml yaml yml readme license gitignore",
    ),
];

/// What file managers, version control and build tools leave behind. None of it is anybody's work.
const CLUTTER: [&str; 8] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    "__pycache__",
    "CMakeFiles",
    "site-packages",
];

pub fn is_clutter(name: &str) -> bool {
    name.starts_with("._") || CLUTTER.contains(&name)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders above `path`, with a `/` at the end unless there are none.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// Each folder that holds `path`, as `folder_of` writes it, from the innermost to the top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""])
}

/// The indices of the language that claims the name as it is, and of the one that claims it in lower
/// case. So `A.CPP` is C++. And `a.C` is C++, as compilers take it, but is tried as C if that fails.
pub fn languages_of(path: &str, languages: &[Language]) -> Vec<usize> {
    let claimant = |name: &str| languages.iter().position(|language| language.claims(name));
    let name = file_name(path);
    let mut found = Vec::from_iter(claimant(name));
    found.extend(claimant(&name.to_ascii_lowercase()).filter(|other| !found.contains(other)));
    found
}

pub fn kind_of(path: &str, languages: &[Language]) -> Kind {
    if let Some(&language) = languages_of(path, languages).first() {
        return Kind::Source(language);
    }
    let name = format!(".{}", file_name(path).to_ascii_lowercase());
    for (kind, endings) in ENDINGS {
        let mut stems = endings.split(' ').filter_map(|end| name.strip_suffix(end));
        if let Some(stem) = stems.find_map(|stem| stem.strip_suffix('.')) {
            // Windows hides the `.txt` that an editor adds to `main.py`.
            let may_be_code = kind == Kind::Text && !languages_of(stem, languages).is_empty();
            return if may_be_code { Kind::Unknown } else { kind };
        }
    }
    Kind::Unknown
}

/// Some file systems mark every file executable, so this goes by how a file starts: as a script, or
/// as an ELF or Mach-O binary.
pub fn is_executable(name: &str, bytes: &[u8]) -> bool {
    let is_library = [".o", ".so", ".dylib"].iter().any(|ending| name.ends_with(ending));
    let starts: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    !is_library && starts.iter().any(|start| bytes.starts_with(start))
}

/// Whether `path` is a source file or an executable.
pub fn is_program(path: &Path, languages: &[Language]) -> bool {
    let (name, mut start) = (path.to_string_lossy(), [0; 4]);
    match kind_of(&name, languages) {
        // Opening a pipe would wait for ever.
        _ if !path.is_file() => false,
        Kind::Source(language) if !languages[language].builds_others => true,
        _ => {
            let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
            read.is_ok() && is_executable(&name, &start)
        }
    }
}
