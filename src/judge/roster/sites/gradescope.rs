//! Gradescope's export: a folder `submission_ID` for each submission, and `submission_metadata.yml`,
//! which lists who made it. Each member of a group gets a row.

use yaml_rust2::{Yaml, YamlLoader};

use super::entry::{Entry, Reading, Upload};
use crate::support::escape::escaped;

pub const METADATA: &str = "submission_metadata.yml";
/// The file holds every autograder result of every attempt, so it can be large.
const MAX_METADATA_BYTES: u64 = 512 << 20;

pub fn read(entries: &[Entry]) -> Result<Vec<Reading>, String> {
    let metadata = match entries.iter().find(|entry| entry.name == METADATA) {
        Some(entry) => load(entry).map_err(|cause| {
            format!(
                "cannot read {METADATA} ({}): export it again, or use --site none",
                escaped(cause)
            )
        })?,
        None => return Ok(entries.iter().map(|_| Reading::Stray).collect()),
    };
    let read_entry = |entry: &Entry| match &metadata[entry.name.as_str()][":submitters"] {
        _ if entry.name == METADATA => Reading::SitesOwn,
        Yaml::Array(people) if !people.is_empty() => {
            Reading::Uploads(people.iter().map(|person| upload(person, entry)).collect())
        }
        _ => Reading::Stray,
    };
    Ok(entries.iter().map(read_entry).collect())
}

fn load(entry: &Entry) -> Result<Yaml, String> {
    let text = entry.text(MAX_METADATA_BYTES + 1).map_err(|error| error.to_string())?;
    if text.len() as u64 > MAX_METADATA_BYTES {
        return Err("it is past the limit of 512 MiB".into());
    }
    let documents = YamlLoader::load_from_str(&text).map_err(|error| error.to_string())?;
    documents.into_iter().next().ok_or("it is empty".into())
}

fn upload(person: &Yaml, entry: &Entry) -> Upload {
    let field = |key: &str| match &person[key] {
        Yaml::String(text) | Yaml::Real(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    Upload {
        person: field(":name").unwrap_or(entry.name.clone()),
        // A student id is optional there. Without any id, two people of one name would become one.
        id: field(":sid").or(field(":email")).unwrap_or(entry.name.clone()),
        attempt: entry.name.trim_start_matches("submission_").parse().unwrap_or(0),
        own_name: Some(if entry.is_folder { String::new() } else { entry.name.clone() }),
        ..Upload::default()
    }
}
