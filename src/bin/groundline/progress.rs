//! Progress on standard error. Nothing is drawn unless that is a terminal, and nothing is left behind.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// For work of unknown length.
pub fn spinner(doing: &str) -> ProgressBar {
    let bar = styled(None, doing, "{spinner} {msg} ({elapsed})");
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

pub fn steps(doing: &str, count: u64) -> ProgressBar {
    styled(Some(count), doing, "{msg} [{bar:30}] {percent}% ({eta} left)")
}

/// For a stream, whose length may be unknown.
pub fn bytes(doing: &str, length: Option<u64>) -> ProgressBar {
    match length {
        Some(length) => steps(doing, length),
        None => styled(None, doing, "{spinner} {msg} {bytes} ({elapsed})"),
    }
}

fn styled(length: Option<u64>, doing: &str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style.progress_chars("=> ").tick_chars("|/-\\ "))
        .with_message(doing.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
