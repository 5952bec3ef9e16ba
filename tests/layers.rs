//! Imports run one way.

use std::fs;
use std::path::Path;

const TOP_DOWN: [&str; 8] =
    ["cli", "judge", "runner", "generate", "batch", "format", "search", "puzzle"];

#[test]
fn a_module_imports_only_from_those_below_it() {
    let mut imports = 0;
    for (level, module) in TOP_DOWN.into_iter().enumerate() {
        let below = if module == "runner" { &[] } else { &TOP_DOWN[level + 1..] };
        let files =
            walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
        for file in files.into_iter().map(Result::unwrap).filter(|file| file.file_type().is_file())
        {
            for path in fs::read_to_string(file.path()).unwrap().split("crate::").skip(1) {
                let mut allowed = below.iter().chain([&module, &"testing"]);
                assert!(allowed.any(|name| path.starts_with(name)), "{file:?} imports {path:.20}");
                imports += 1;
            }
        }
    }
    assert!(imports > 0);
}
