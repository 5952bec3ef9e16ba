//! The vector path: records of up to 10 cells, read 32 at a time.
//!
//! Big files are written by programs, so their records differ only in their cells and in what does not
//! matter: spacing, comments, ids and other fields. `select.rs` marks what does not matter, and
//! `squeeze.rs` drops it. What is left has one fixed length for every record, and `template.rs` checks
//! and ranks it. Text in which only the cells differ needs no squeezing, and is read where it is.
//!
//! The vector path only ever accepts. It stops at the first record that is not exactly like its model.

mod bits;
mod json;
mod marks;
mod model;
mod select;
mod squeeze;
mod template;

use std::cell::RefCell;

use fearless_simd::Simd;
use squeeze::Squeezed;
use template::Template;

use super::dialect::Dialect;
use super::findings::{Findings, Found};
use super::lines::Text;
use crate::puzzle::{MAX_RANKED_CELLS, Vectors, vectors};

/// Less text than this is read sooner without the vector path.
pub const MIN_BYTES: usize = 512;

thread_local! {
    /// Each worker reuses its own.
    static SQUEEZED: RefCell<Squeezed> = RefCell::default();
}

pub struct VectorPath {
    simd: Vectors,
    /// For the text as it is.
    exact: Option<Template>,
    /// For the text once it is squeezed, with what to keep of it.
    squeezed: Option<(select::Selection, Template)>,
}

impl VectorPath {
    /// The path for records like most of those that `text` starts with, if there is one on this processor.
    pub fn new(dialect: &Dialect<'_>, text: Text<'_>) -> Option<VectorPath> {
        let (simd, notation) = (vectors()?, &dialect.notation);
        if notation.size.cells() > MAX_RANKED_CELLS {
            return None;
        }
        let samples = model::samples(dialect, text);
        let exact =
            model::commonest(samples.iter().filter_map(|sample| sample.exact(dialect)).collect());
        let squeezed = SQUEEZED.with_borrow_mut(|buffer| {
            model::commonest(
                samples
                    .iter()
                    .filter_map(|sample| sample.squeezed(simd, dialect, buffer))
                    .collect(),
            )
        });
        let exact = exact.map(|model| Template::new(model, notation));
        let squeezed =
            squeezed.map(|(selection, model)| (selection, Template::new(model, notation)));
        if exact.is_none() && squeezed.is_none() {
            None
        } else {
            Some(VectorPath { simd, exact, squeezed })
        }
    }

    /// Adds the boards that `text` starts with to `found`, and returns the length of their records.
    pub fn read(&self, text: &[u8], found: &mut Findings) -> usize {
        let used = SQUEEZED.with_borrow_mut(|buffer| {
            let mut at = 0;
            loop {
                if let Some(template) = &self.exact {
                    at += self.read_exact(template, &text[at..], found);
                }
                let Some((selection, template)) = &self.squeezed else { return at };
                if text.len() - at < MIN_BYTES / 4 {
                    return at;
                }
                buffer.squeeze(self.simd, selection, &text[at..]);
                let (len, has_stopped) =
                    self.read_squeezed(template, buffer, text.len() - at, found);
                at += len;
                if has_stopped {
                    return at;
                }
            }
        });
        found.list.pop_if(|last| matches!(last, Found::Run(run) if run.ranks.is_empty()));
        used
    }

    fn read_exact(&self, template: &Template, text: &[u8], found: &mut Findings) -> usize {
        let model = &template.model;
        if !template.may_start(text) {
            return 0;
        }
        let (first_line, is_first_run) =
            (found.lines + model.lines_above_board, found.list.is_empty());
        let run = found.last_run(model.has_goal());
        if is_first_run {
            run.ranks.reserve(model.boards() * (text.len() / model.text.len() + 64));
        }
        let records = template.read(self.simd, text, text.len() / model.text.len(), &mut run.ranks);
        run.lines.extend_evenly(first_line, model.lines, records);
        found.lines += records as u64 * model.lines;
        found.read_by_vectors += records;
        records * model.text.len()
    }

    /// Reads the records in `buffer`. Returns their length before they were squeezed, and whether
    /// something other than the end of the window stopped it.
    fn read_squeezed(
        &self,
        template: &Template,
        buffer: &Squeezed,
        bytes_left: usize,
        found: &mut Findings,
    ) -> (usize, bool) {
        let (model, len) = (&template.model, template.model.text.len());
        // An empty line within a record is for the dialect's own rules to judge.
        let inner_gap = buffer.gaps().iter().find(|&&gap| !gap.is_multiple_of(len as u32));
        let whole = inner_gap.map_or(buffer.len(), |&gap| gap as usize) / len;
        let (first_line, is_first_run) =
            (found.lines + model.lines_above_board, found.list.is_empty());
        let run = found.last_run(model.has_goal());
        if is_first_run {
            run.ranks.reserve(model.boards() * (whole + 8) * bytes_left.div_ceil(bits::WINDOW));
        }
        let records = template.read(self.simd, buffer.padded_text(), whole, &mut run.ranks);
        let gaps =
            &buffer.gaps()[..buffer.gaps().partition_point(|&gap| (gap as usize) < records * len)];
        run.lines.extend_evenly(first_line, model.lines, records);
        run.lines.insert_lines(records, gaps.iter().map(|&gap| (gap / len as u32) as usize));
        let lines = records as u64 * model.lines + gaps.len() as u64;
        found.lines += lines;
        found.read_by_vectors += records;
        (
            self.simd.vectorize(
                #[inline(always)]
                || buffer.len_of_lines(lines as usize),
            ),
            records == 0 || records < buffer.len() / len || buffer.is_cut_short,
        )
    }
}
