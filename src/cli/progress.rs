//! The progress bar, and messages that must not collide with it.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run shorter than this shows no bar unless asked to.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum When {
    #[default]
    Auto,
    Always,
    Never,
}

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `print` with the bar out of its way.
pub fn above_bar<R>(print: impl FnOnce() -> R) -> R {
    let bar = shown().clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// A line on stderr. If even that cannot be written, there is nobody left to tell.
pub fn note(line: impl Display) {
    above_bar(|| _ = std::io::stderr().write_all(format!("{line}\n").as_bytes()));
}

pub fn clear() {
    if let Some(bar) = shown().take() {
        bar.finish_and_clear();
    }
}

#[derive(Default)]
struct Counts {
    done: AtomicU64,
    items: AtomicU64,
}

/// Workers only add to counters; a thread of its own draws them, so the bar moves during a long search.
pub struct Progress {
    counts: Arc<Counts>,
    drawing: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// `total` is in the unit that `advance` gets as `done`; `noun` names its `items`.
    pub fn start(when: When, total: Option<u64>, noun: &'static str) -> Progress {
        let counts = Arc::<Counts>::default();
        let visible = when == When::Always || when == When::Auto && std::io::stderr().is_terminal();
        let drawing = visible.then(|| {
            let ((stop, stopped), counts) = (mpsc::channel(), counts.clone());
            let patience = if when == When::Always { Duration::ZERO } else { PATIENCE };
            (stop, std::thread::spawn(move || draw(&counts, total, noun, patience, &stopped)))
        });
        Progress { counts, drawing }
    }

    pub fn advance(&self, done: u64, items: u64) {
        self.counts.done.fetch_add(done, Relaxed);
        self.counts.items.fetch_add(items, Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.drawing.take() {
            drop(stop);
            _ = thread.join();
            clear();
        }
    }
}

fn draw(
    counts: &Counts,
    total: Option<u64>,
    noun: &str,
    patience: Duration,
    stopped: &mpsc::Receiver<()>,
) {
    let started = Instant::now();
    let goes_on = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !patience.is_zero() && !goes_on(patience) {
        return;
    }
    let template = match total {
        Some(_) => "{spinner} {bar:24} {percent:>3}%  {msg}, {eta} left",
        None => "{spinner} {msg}, {elapsed} so far",
    };
    // Unlike `stderr()`, `term_like` also draws where stderr is no terminal, as `always` asks.
    let target = ProgressDrawTarget::term_like(Box::new(console::Term::buffered_stderr()));
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::with_draw_target(total, target).with_style(style);
    *shown() = Some(bar.clone());
    loop {
        let items = counts.items.load(Relaxed);
        let rate = items as f64 / started.elapsed().as_secs_f64().max(1e-3);
        let rate =
            if rate < 10.0 { format!("{rate:.1}") } else { HumanCount(rate as u64).to_string() };
        bar.set_message(format!("{} {noun}, {rate}/s", HumanCount(items)));
        bar.set_position(counts.done.load(Relaxed));
        bar.tick();
        if !goes_on(TICK) {
            return;
        }
    }
}
