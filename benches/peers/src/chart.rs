//! A dot chart of the times, as SVG.

use groundline::Backend;

use crate::contender::Contender;
use crate::report::{Row, figure};

const WIDTH: f64 = 920.0;
const LEFT: f64 = 270.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 64.0;
const ROW_HEIGHT: f64 = 22.0;

/// The contenders that are drawn. The colours stay distinct under colour blindness.
const SERIES: [(Contender, &str); 9] = [
    (Contender::Groundline(Backend::Avx512), "#00305a"),
    (Contender::Groundline(Backend::Avx2), "#0072b2"),
    (Contender::Groundline(Backend::Portable), "#56b4e9"),
    (Contender::Scalar, "#777777"),
    (Contender::Embree, "#e69f00"),
    (Contender::Obvhs, "#009e73"),
    (Contender::Parry, "#cc79a7"),
    (Contender::Rapier, "#d55e00"),
    (Contender::Jolt, "#000000"),
];

/// One line a row, with time on a logarithmic axis.
pub fn svg(rows: &[Row]) -> String {
    let timings = || rows.iter().flat_map(|row| &row.timings);
    let powers = || timings().map(|timing| timing.nanoseconds.log10());
    let first = powers().fold(0.0, f64::min).floor();
    let last = powers().fold(1.0, f64::max).ceil();
    let x_of = |power: f64| LEFT + (RIGHT - LEFT) * (power - first) / (last - first);
    let bottom = TOP + ROW_HEIGHT * rows.len() as f64;

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="12">"#,
            bottom + 28.0
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            16.0,
            22.0,
            "start",
            "Nanoseconds a query, or a triangle or sample built: further left is faster",
        ),
    ];
    let mut x = 22.0;
    for (who, colour) in SERIES.into_iter().filter(|(who, _)| timings().any(|timing| timing.who == *who)) {
        let name = who.to_string();
        parts.extend([marker(x, 44.0, who, colour), text(x + 10.0, 48.0, "start", &name)]);
        x += 36.0 + 6.5 * name.len() as f64;
    }
    for power in first as i32..=last as i32 {
        let x = x_of(power.into());
        parts.push(rule([x, TOP], [x, bottom], "#cccccc"));
        parts.push(text(x, bottom + 16.0, "middle", &10f64.powi(power).to_string()));
    }
    for (index, row) in rows.iter().enumerate() {
        let y = TOP + ROW_HEIGHT * (index as f64 + 0.5);
        parts.extend([rule([LEFT, y], [RIGHT, y], "#eeeeee"), text(LEFT - 40.0, y + 4.0, "end", &row.name)]);
        let mut dots: Vec<_> = (row.timings.iter())
            .filter_map(|timing| {
                Some((timing.nanoseconds, SERIES.into_iter().find(|(who, _)| *who == timing.who)?))
            })
            .collect();
        dots.sort_by(|a, b| a.0.total_cmp(&b.0));
        parts.extend(dots.iter().map(|&(time, (who, colour))| marker(x_of(time.log10()), y, who, colour)));
        parts.extend(
            dots.first().map(|&(time, _)| text(x_of(time.log10()) - 9.0, y + 4.0, "end", &figure(time))),
        );
    }
    parts.join("\n") + "\n</svg>\n"
}

/// A disc for groundline and a square for a peer.
fn marker(x: f64, y: f64, who: Contender, colour: &str) -> String {
    let radius = if who.backend().is_some() { 5 } else { 0 };
    format!(
        r#"<rect x="{:.1}" y="{}" width="10" height="10" rx="{radius}" fill="{colour}"/>"#,
        x - 5.0,
        y - 5.0
    )
}

fn rule([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str) -> String {
    format!(r#"<line x1="{x1:.1}" y1="{y1}" x2="{x2:.1}" y2="{y2}" stroke="{colour}"/>"#)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}
