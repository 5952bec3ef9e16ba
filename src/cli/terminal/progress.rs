//! The progress bar, and messages that must not collide with it.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration, ProgressDrawTarget, ProgressState, ProgressStyle};
use parking_lot::Mutex;

use crate::judge::grade::Progress;

/// A stage that is shorter than this shows no bar unless asked to.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW_EVERY: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 24;

/// The bar that is on the screen, for whichever thread has something else to print.
static SHOWN: Mutex<Option<indicatif::ProgressBar>> = Mutex::new(None);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum When {
    #[default]
    Auto,
    Always,
    Never,
}

/// Runs `print` with the bar out of its way.
pub fn above_bar<R>(print: impl FnOnce() -> R) -> R {
    let bar = SHOWN.lock().clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// A line on stderr. If even that cannot be written, there is nobody left to tell.
pub fn note(line: impl Display) {
    above_bar(|| _ = io::stderr().write_all(format!("{line}\n").as_bytes()));
}

pub fn clear_progress_bar() {
    if let Some(bar) = SHOWN.lock().take() {
        bar.finish_and_clear();
    }
}

/// Shows one stage of the work at a time, until it is dropped.
pub struct ProgressBar {
    when: When,
    bar: Option<indicatif::ProgressBar>,
    /// What the text counts. The bar itself may measure something else, such as bytes.
    items: Arc<AtomicU64>,
}

impl ProgressBar {
    pub fn new(when: When) -> ProgressBar {
        ProgressBar { when, bar: None, items: Arc::default() }
    }

    /// `total` is in the unit that `advance` gets as `done`; `noun` names its `items`.
    pub fn start_stage(&mut self, noun: &'static str, total: Option<u64>) {
        clear_progress_bar();
        let delay = match self.when {
            When::Always => Duration::ZERO,
            When::Auto if io::stderr().is_terminal() && !console::is_dumb() => DELAY,
            When::Auto | When::Never => return,
        };
        self.items.store(0, Relaxed);
        let items = self.items.clone();
        // indicatif cannot delay a bar, so the whole line is one key, which is empty at first.
        let line = move |state: &ProgressState, out: &mut dyn fmt::Write| {
            if state.elapsed() >= delay {
                _ = out.write_str(&describe(state, items.load(Relaxed), noun));
            }
        };
        let style = ProgressStyle::with_template("{line}").expect("the template is well formed");
        // Unlike `stderr()`, `term_like` also draws where stderr is no terminal, as `always` asks.
        let target = ProgressDrawTarget::term_like(Box::new(console::Term::buffered_stderr()));
        let bar = indicatif::ProgressBar::with_draw_target(total, target)
            .with_style(style.with_key("line", line));
        bar.tick();
        bar.enable_steady_tick(REDRAW_EVERY);
        *SHOWN.lock() = Some(bar.clone());
        self.bar = Some(bar);
    }

    pub fn advance(&self, done: u64, items: u64) {
        if let Some(bar) = &self.bar {
            self.items.fetch_add(items, Relaxed);
            bar.inc(done);
        }
    }

    pub fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Stage { steps, total } => self.start_stage(steps, total),
            Progress::Steps(steps) => self.advance(steps, steps),
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        clear_progress_bar();
    }
}

fn describe(state: &ProgressState, items: u64, noun: &str) -> String {
    let rate = items as f64 / state.elapsed().as_secs_f64().max(1e-3);
    let rate = if rate < 10.0 { format!("{rate:.1}") } else { HumanCount(rate as u64).to_string() };
    let count = format!("{} {noun}, {rate}/s", HumanCount(items));
    let elapsed = HumanDuration(state.elapsed());
    // Before the first step there is no rate to go by.
    if state.len().is_none() || state.pos() == 0 {
        return format!("{count}, {elapsed:#} so far");
    }
    let filled = "█".repeat((state.fraction() * BAR_WIDTH as f32) as usize);
    let percent = (state.fraction() * 100.0) as u8;
    let left = HumanDuration(state.eta());
    format!("{filled:░<BAR_WIDTH$} {percent:>3}%  {count}, {elapsed:#} so far, {left:#} left")
}
