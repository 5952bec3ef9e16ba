//! A file's bytes as UTF-8 text, whether it is compressed, a workbook, or text already.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Xlsx};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::options::MAX_DOCUMENT_BYTES;
use crate::support::decoded;

/// How many of a file's first bytes tell its format.
pub const SIGNATURE_BYTES: usize = 4;
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
/// A full sheet, with a million rows of twenty columns, unpacks to less than this.
const MAX_UNPACKED_BYTES: u128 = 1 << 30;

/// No sheet has more columns than this, unless it is damaged.
const MAX_COLUMNS: usize = 1 << 14;

/// The formats that are not read: how each starts, what it is, and how to convert it.
const OTHER_FORMATS: [(&[u8], &str, &str); 13] = [
    (
        b"PAR1",
        "Parquet",
        "save it as JSON, as `pandas.read_parquet(FILE).to_json('boards.json', orient='records')` does",
    ),
    (
        b"ARRO",
        "Arrow or Feather",
        "save it as JSON, as `pandas.read_feather(FILE).to_json('boards.json', orient='records')` does",
    ),
    (b"\x80\x02", "a Python pickle", FROM_PICKLE),
    (b"\x80\x03", "a Python pickle", FROM_PICKLE),
    (b"\x80\x04", "a Python pickle", FROM_PICKLE),
    (b"\x80\x05", "a Python pickle", FROM_PICKLE),
    (
        b"\x93NUM",
        "a NumPy array",
        "save it as text, as `a = numpy.load(FILE); numpy.savetxt('boards.txt', a.reshape(len(a), -1), '%d')` does",
    ),
    (b"\xd0\xcf\x11\xe0", "an old Office file", "save it as .xlsx or CSV"),
    (b"%PDF", "a PDF", "copy the boards into a text file"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, or pipe it through `zstd -dc`"),
    (b"\xfd7zX", "compressed with xz", "unpack it, or pipe it through `xz -dc`"),
    (b"BZh9", "compressed with bzip2", "unpack it, or pipe it through `bzip2 -dc`"),
    (b"7z\xbc\xaf", "a 7-Zip archive", "unpack it"),
];
const FROM_PICKLE: &str = "if you trust it, load it in Python, and save its boards with `json.dump`, or a data frame with `to_json(orient='records')`";

/// Whether a file that starts with `signature` is UTF-8 as it stands, so that workers can read its parts at once.
pub fn is_plain_text(signature: &[u8]) -> bool {
    let mut signatures = OTHER_FORMATS.iter().map(|format| format.0).chain([GZIP, ZIP]);
    Encoding::for_bom(signature).is_none_or(|(encoding, _)| encoding == UTF_8)
        && !signatures.any(|other| signature.starts_with(other))
}

pub fn as_text<'a>(bytes: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let (signature, bytes) = with_signature(bytes)?;
    if !signature.starts_with(GZIP) {
        return uncompressed_as_text(&signature, Box::new(bytes));
    }
    let (signature, bytes) = with_signature(MultiGzDecoder::new(bytes))?;
    uncompressed_as_text(&signature, Box::new(bytes))
}

/// Returns the first bytes of a stream, and the whole stream again.
fn with_signature<R: Read>(mut bytes: R) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut signature = Vec::new();
    bytes.by_ref().take(SIGNATURE_BYTES as u64).read_to_end(&mut signature)?;
    Ok((signature.clone(), Cursor::new(signature).chain(bytes)))
}

fn uncompressed_as_text<'a>(
    signature: &[u8],
    bytes: Box<dyn Read + Send + 'a>,
) -> io::Result<Box<dyn Read + Send + 'a>> {
    if let Some((_, name, remedy)) =
        OTHER_FORMATS.iter().find(|format| signature.starts_with(format.0))
    {
        return Err(io::Error::other(format!("it is {name}: {remedy}")));
    }
    if signature == ZIP {
        Ok(Box::new(Cursor::new(first_sheet(bytes)?)))
    } else {
        Ok(Box::new(decoded(bytes)))
    }
}

/// The first sheet of a workbook as CSV, in which each row has the line of its number.
fn first_sheet(workbook: impl Read) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::other(
            "the workbook is too large: the limit is 256 MiB of text, so save it as CSV",
        )
    };
    let damaged = |error: calamine::XlsxError| {
        io::Error::other(format!(
            "it is a zip, but no sound .xlsx workbook ({error}): unpack an archive, and save any other spreadsheet as .xlsx or CSV"
        ))
    };
    let mut bytes = Vec::new();
    workbook.take(MAX_DOCUMENT_BYTES as u64).read_to_end(&mut bytes)?;
    let unpacked =
        zip::ZipArchive::new(Cursor::new(&bytes)).ok().and_then(|zip| zip.decompressed_size());
    if bytes.len() == MAX_DOCUMENT_BYTES || unpacked.is_some_and(|len| len > MAX_UNPACKED_BYTES) {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let name = workbook.sheet_names().into_iter().next().unwrap_or_default();
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
    let mut sheet = SheetText::default();
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let value = match Data::from(cell.get_value().clone()) {
            // Its number of days would pass for a count.
            Data::DateTime(_) => "(date)".into(),
            value => value.to_string(),
        };
        if !value.is_empty() {
            sheet.add(cell.get_position(), value);
        }
        if sheet.text.len() > MAX_DOCUMENT_BYTES {
            return Err(too_large());
        }
    }
    sheet.end_row();
    Ok(sheet.text.into_bytes())
}

/// A sheet as CSV, written as its cells come.
#[derive(Default)]
struct SheetText {
    text: String,
    row: u32,
    fields: Vec<String>,
    /// The most fields that a row has had so far. Later rows are padded to that.
    width: usize,
}

impl SheetText {
    fn add(&mut self, (row, column): (u32, u32), value: String) {
        while self.row < row && self.text.len() <= MAX_DOCUMENT_BYTES {
            self.end_row();
        }
        self.fields.resize(self.fields.len().max(column as usize).min(MAX_COLUMNS), String::new());
        self.fields.push(value);
    }

    fn end_row(&mut self) {
        self.width = self.width.max(self.fields.len());
        let is_alone = self.fields.len() <= 1;
        self.fields.resize(self.width, String::new());
        for (index, field) in self.fields.drain(..).enumerate() {
            self.text += if index > 0 { "," } else { "" };
            // Unquoted, an id such as `#1` would start a comment, and a lone empty cell be an empty line.
            let is_unclear =
                field.starts_with(['#', '/']) && !is_alone || field.is_empty() && self.width == 1;
            if is_unclear || field.contains([',', '"', '\n', '\r']) {
                self.text +=
                    &format!("\"{}\"", field.replace('"', "\"\"").replace(['\n', '\r'], ";"));
            } else {
                self.text += &field;
            }
        }
        self.text.push('\n');
        self.row += 1;
    }
}
