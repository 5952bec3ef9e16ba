//! The names that course sites give to what people hand in.
//!
//! | Site | Name |
//! |---|---|
//! | Canvas | `doejane_1234_98765_Board.java`: the person, their id, the file's id and its name. `LATE` may stand before the ids. A second file of one name is `Board-1.java` |
//! | Moodle | `Jane Doe_5678_assignsubmission_file_`, as a folder or before a file's name |

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, PartialEq, Eq)]
pub struct SiteName {
    pub person: String,
    pub id: String,
    /// What the person called the file. Empty for a folder that holds their files.
    pub own_name: String,
    /// Where a `-1` was taken off that name, the name with it.
    pub name_as_uploaded: Option<String>,
    /// Canvas's id for the file, which is higher for a later upload.
    pub upload: Option<u64>,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is well formed")
}

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)$"));
/// Text that was typed into Canvas, or a link, has no file id. In anonymous marking there is no person.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(?:([\w'’.-]*?)_)??(?:(?:LATE|late)_)?(\d+|anon_[[:alnum:]]+)_(?:(\d{3,18})_(.+)|((?:text|link)\.html))$",
    )
});
static RESUBMITTED: LazyLock<Regex> = LazyLock::new(|| regex(r"^(.+?)(?:-\d{1,2})+(\.[^.]+)?$"));

impl SiteName {
    pub fn of(name: &str, is_folder: bool) -> Option<SiteName> {
        if let Some((_, [person, id, own_name])) =
            MOODLE.captures(name).map(|parts| parts.extract())
        {
            return Some(SiteName {
                person: person.into(),
                id: id.into(),
                own_name: own_name.into(),
                name_as_uploaded: None,
                upload: None,
            });
        }
        if is_folder {
            return None;
        }
        let parts = CANVAS.captures(name)?;
        let part = |number| parts.get(number).map_or("", |part| part.as_str());
        Some(SiteName {
            person: if part(1).is_empty() { part(2) } else { part(1) }.into(),
            id: part(2).into(),
            own_name: RESUBMITTED.replace(part(4), "$1$2").into_owned() + part(5),
            name_as_uploaded: if RESUBMITTED.is_match(part(4)) {
                Some(part(4).into())
            } else {
                None
            },
            upload: part(3).parse().ok(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_apart() {
        for (name, wanted) in [
            ("doejane_1234_98765_Board.java", "doejane|1234|Board.java"),
            ("doejane_LATE_1234_98765_Solver-1.java", "doejane|1234|Solver.java"),
            ("s2_12_98765_driver_3_100_b-12.py", "s2|12|driver_3_100_b.py"),
            ("o'st.john_5_500_a.c", "o'st.john|5|a.c"),
            ("张三_77_500_Makefile-2", "张三|77|Makefile"),
            ("LATE_77_500_hw-2026.zip", "77|77|hw-2026.zip"),
            ("anon_x7Bq2_500_a.c", "anon_x7Bq2|anon_x7Bq2|a.c"),
            ("roe_LATE_9_text.html", "roe|9|text.html"),
            ("Jane Doe_5678_assignsubmission_file_", "Jane Doe|5678|"),
            ("Jane Doe_5678_assignsubmission_file", "Jane Doe|5678|"),
            ("Jane Doe_5678_assignsubmission_file_a-1.py", "Jane Doe|5678|a-1.py"),
        ] {
            let SiteName { person, id, own_name, .. } = SiteName::of(name, false).unwrap();
            assert_eq!([person, id, own_name].join("|"), wanted);
        }
        for name in ["alice.py", "hw_1_2_alice.py", "2024123_alice.zip"] {
            assert_eq!(SiteName::of(name, false), None);
        }
    }
}
