//! Archives that would do harm if they were simply unpacked.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::zip_of;
use crate::common::*;

/// Grades `ann`, who is right, beside `zip`. Gives the verdict and the message for that.
fn grade_beside_ann(folder: &TestFolder, zip: Vec<u8>) -> String {
    folder.write("all/ann.c", PRINTS_3).write("all/bob.zip", zip).write("tmp/deep/.keep", "");
    // With these caps on files and on memory, unpacking all of it would end in a fault of the host's.
    let script = r#"ulimit -f 300000; ulimit -d 900000
        TMPDIR=$PWD/tmp/deep "$0" grade 1.in --class all -j 1 --report r.json"#;
    let ran = finish(folder.shell(script));
    assert!(ran.code <= 1, "{ran:?}");
    assert_eq!(folder.reported("verdict")[0], "AC");
    assert_eq!(
        (folder.list("tmp"), folder.list("tmp/deep")),
        (vec!["deep".into()], vec![".keep".into()])
    );
    format!("{} {}", folder.reported("verdict")[1], folder.reported("message")[1])
}

#[test]
fn no_path_leads_out_of_its_folder() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    for name in ["../../escaped", "../../../escaped", r"a\..\..\..\..\escaped"] {
        let said = grade_beside_ann(&folder, zip_of([("a.c", PRINTS_3), (name, "!")]));
        assert!(said.starts_with("CE refused") && said.contains("leads out"), "{said}");
    }
    let absolute = folder.path("escaped");
    let zip = zip_of([("a.c", PRINTS_3), (absolute.to_str().unwrap(), "!")]);
    assert_eq!(grade_beside_ann(&folder, zip), "AC ");
    assert!(!absolute.exists());
}

#[test]
fn a_link_is_neither_made_nor_followed() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    folder.write("private/right.c", PRINTS_3);
    let (mut zip, options) =
        (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    zip.add_symlink("a.c", folder.path("private/right.c").display(), options).unwrap();
    zip.add_symlink("out", folder.path("private").display(), options).unwrap();
    zip.start_file("out/planted", options).unwrap();
    let said = grade_beside_ann(&folder, zip.finish().unwrap().into_inner());
    assert!(said.starts_with("CE there is nothing to run"), "{said}");
    assert_eq!(folder.list("private"), ["right.c"]);

    folder.write("cat/notes.txt", "");
    std::os::unix::fs::symlink(folder.path("private/right.c"), folder.path("cat/a.c")).unwrap();
    folder.run("grade 1.in --project cat").says(1, "there is nothing to run");
}

#[test]
fn a_gibibyte_of_zeros_costs_only_its_owner() {
    if !has_landlock() {
        return;
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("zeros", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    let mebibyte = vec![0; 1 << 20];
    for _ in 0..1024 {
        zip.write_all(&mebibyte).unwrap();
    }
    let honest = zip.finish().unwrap().into_inner();
    // This one claims, in both of its headers, to hold a single byte.
    let mut lying = honest.clone();
    let directory = memchr::memmem::rfind(&lying, b"PK\x01\x02").unwrap();
    for size in [22, directory + 24] {
        assert_eq!(lying[size..size + 4], (1_u32 << 30).to_le_bytes());
        lying[size..size + 4].copy_from_slice(&1_u32.to_le_bytes());
    }
    let folder = with_case();
    for zip in [zip_of([("inner.zip", &honest)]), honest] {
        let said = grade_beside_ann(&folder, zip);
        assert!(said.starts_with("CE") && said.contains("larger than 64 MiB"), "{said}");
    }
    assert!(grade_beside_ann(&folder, lying).starts_with("CE"));
}

#[test]
fn so_do_too_many_files_and_a_damaged_zip() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    let said = grade_beside_ann(&folder, zip_of((0..10_001).map(|nth| (nth.to_string(), ""))));
    assert!(said.starts_with("CE") && said.contains("more than 10,000 files"), "{said}");
    let said = grade_beside_ann(&folder, zip_of([("a.c", PRINTS_3)])[..40].into());
    assert!(said.starts_with("CE") && said.contains("cannot be unzipped"), "{said}");
}
