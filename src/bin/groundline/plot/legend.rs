//! What stands around the map: its axes, and the key to its colours and marks.

use super::canvas::{
    Align, Area, Canvas, Colour, FAINT_INK, INK, LETTER_WIDTH, LINE_HEIGHT, PAPER, text_width,
};
use super::overlay::Overlay;
use super::paint::{Painter, normal_colour, pattern};
use super::scale::{colour_at, label};
use super::show::Show;
use super::survey::{Cover, Survey, Window};

pub const WIDTH: i32 = 25 * LETTER_WIDTH;
/// Room for the colours and for every row of the key.
pub const HEIGHT: i32 = 540;

const TICK: i32 = 6;
const SWATCH: i32 = 22;

/// The labelled ticks of both axes.
pub struct Axes {
    x: Vec<(f64, String)>,
    z: Vec<(f64, String)>,
}

impl Axes {
    pub fn new(window: Window) -> Self {
        let widest =
            |ticks: &[(f64, String)]| ticks.iter().map(|(_, label)| text_width(label)).max().unwrap_or(0);
        let room = (widest(&window.x.ticks(window.x.step(10))) + 3 * LETTER_WIDTH).max(70);
        let ticks = |scale: super::Scale, pixels: usize| scale.ticks(scale.step(pixels as i32 / room));
        Self { x: ticks(window.x, window.columns), z: ticks(window.z, window.rows) }
    }

    pub fn left_margin(&self) -> i32 {
        let half_of_first = self.x.first().map_or(0, |(_, label)| text_width(label) / 2);
        self.z.iter().map(|(_, label)| text_width(label)).fold(half_of_first, i32::max) + 6 * LETTER_WIDTH
    }

    pub fn draw(&self, canvas: &mut Canvas, map: Area) {
        canvas.outline(map);
        for (fraction, label) in &self.x {
            let x = map.left + along(*fraction, map.width);
            canvas.rule(x, map.bottom(), 1, TICK);
            canvas.text(x, map.bottom() + TICK + 12, Align::Centre, INK, label);
        }
        for (fraction, label) in &self.z {
            let y = map.top + along(*fraction, map.height);
            canvas.rule(map.left - TICK, y, TICK, 1);
            canvas.text(map.left - TICK - 4, y, Align::Right, INK, label);
        }
        let (x, y) = (map.left + map.width / 2, map.bottom() + 2 * LINE_HEIGHT + 4);
        canvas.text(x - 14, y, Align::Centre, INK, "x");
        canvas.shape([x + 10, y + 1], 13, INK, arrow);
        let (x, y) = (2 * LETTER_WIDTH, map.top + map.height / 2);
        canvas.text(x, y - 14, Align::Centre, INK, "z");
        canvas.shape([x, y + 12], 13, INK, |right, down| arrow(down, right));
    }
}

fn along(fraction: f64, pixels: i32) -> i32 {
    (fraction * f64::from(pixels - 1)).round() as i32
}

fn arrow(forward: f32, aside: f32) -> f32 {
    let shaft = (aside.abs() - 0.5).max(forward.abs() - 10.0);
    shaft.min((aside.abs() - (12.0 - forward) * 0.5).max(4.0 - forward))
}

/// A white disc for a point on the ground, a red cross for one that is not.
pub fn marker(canvas: &mut Canvas, at: [i32; 2], on_ground: bool) {
    if on_ground {
        canvas.shape(at, 6, INK, |x, y| x.hypot(y) - 4.5);
        canvas.shape(at, 6, PAPER, |x, y| x.hypot(y) - 2.8);
    } else {
        let cross = |x: f32, y: f32| ((x.abs() - y.abs()).abs() * 0.7).max(x.hypot(y) - 5.5);
        canvas.shape(at, 8, PAPER, |x, y| cross(x, y) - 2.2);
        canvas.shape(at, 8, [200, 0, 0], |x, y| cross(x, y) - 1.1);
    }
}

/// How many of the user's points were of each kind.
#[derive(Default)]
pub struct PointCounts {
    pub on_ground: u64,
    pub off_ground: u64,
    pub out_of_view: u64,
}

/// Writes the legend from the top down.
pub struct Legend<'a> {
    pub canvas: &'a mut Canvas,
    pub left: i32,
    pub y: i32,
}

impl Legend<'_> {
    pub fn draw(mut self, painter: &Painter, survey: &Survey, points: Option<&PointCounts>) {
        match (painter.extremes, painter.show) {
            (None, _) => self.line(INK, "no ground in view"),
            (Some(_), Show::Normals) => self.dome(),
            (Some(extremes), Show::Height) => self.bar(painter, "height (y)", "", extremes),
            (Some(extremes), Show::Slope) => self.bar(painter, "slope (0° is level)", "°", extremes),
            (Some(_), Show::Viewshed | Show::Passability) => {
                painter.overlay.iter().for_each(|overlay| self.classes(overlay, survey))
            }
        }
        self.y += LINE_HEIGHT / 2;
        let covers =
            [(Cover::Hole, "hole"), (Cover::Outside, "no ground"), (Cover::Above, "only higher ground")];
        for (cover, name) in covers.into_iter().filter(|(cover, _)| survey.cover.contains(cover)) {
            let area = self.entry(name);
            self.canvas.paint(area, |column, row| pattern(cover, column, row));
            self.canvas.outline(area);
        }
        if painter.has_ledges() {
            let area = self.entry("wall or ledge");
            self.canvas.rule(area.left, area.top + area.height / 2, area.width, 1);
        }
        if let Some(points) = points {
            for (on_ground, count, place) in
                [(true, points.on_ground, "on"), (false, points.off_ground, "off")]
            {
                let area = self.entry(&format!("{count} {place} the ground"));
                marker(self.canvas, [area.left + area.width / 2, area.top + area.height / 2], on_ground);
            }
            if points.out_of_view > 0 {
                self.entry(&format!("{} out of view", points.out_of_view));
            }
        }
    }

    fn line(&mut self, colour: Colour, text: &str) {
        self.canvas.text(self.left, self.y + LINE_HEIGHT / 2, Align::Left, colour, text);
        self.y += LINE_HEIGHT;
    }

    /// Writes a row of the key, and returns the place of its symbol.
    fn entry(&mut self, text: &str) -> Area {
        let area = Area { left: self.left, top: self.y, width: SWATCH, height: 16 };
        self.canvas.text(area.right() + 10, self.y + 8, Align::Left, INK, text);
        self.y += LINE_HEIGHT + 6;
        area
    }

    fn bar(&mut self, painter: &Painter, title: &str, unit: &str, [least, most]: [f32; 2]) {
        self.line(INK, title);
        let bar = Area { left: self.left, top: self.y + 14, width: SWATCH, height: 280 };
        self.canvas.paint(bar, |_, row| {
            colour_at(painter.colours(), 1.0 - f64::from(row) / f64::from(bar.height - 1))
        });
        self.canvas.outline(bar);
        let step = painter.scale.step(9);
        for (fraction, label) in painter.scale.ticks(step) {
            let y = bar.top + along(1.0 - fraction, bar.height);
            self.canvas.rule(bar.right(), y, TICK, 1);
            self.canvas.text(bar.right() + TICK + 4, y, Align::Left, INK, &(label + unit));
        }
        self.y = bar.bottom() + 14;
        for (name, value) in [("max", most), ("min", least)] {
            self.line(FAINT_INK, &format!("{name} about {}{unit}", label(value.into(), step / 50.0)));
        }
    }

    /// Each class that is in view, with its share of the ground.
    fn classes(&mut self, overlay: &Overlay, survey: &Survey) {
        for (class, &(name, colour)) in (0..).zip(overlay.key) {
            let count = survey.ground().filter(|&pixel| overlay.classes[pixel] == class).count();
            if count > 0 {
                let area = self
                    .entry(&format!("{name} {:.0}%", 100.0 * count as f64 / survey.ground().count() as f64));
                self.canvas.paint(area, |_, _| colour);
                self.canvas.outline(area);
            }
        }
    }

    /// A dome seen from above has every normal once.
    fn dome(&mut self) {
        const RADIUS: i32 = 64;
        self.line(INK, "way the ground faces");
        let left = self.left + 3 * LETTER_WIDTH;
        let area =
            Area { left, top: self.y + LINE_HEIGHT + 8, width: 2 * RADIUS + 1, height: 2 * RADIUS + 1 };
        self.canvas.paint(area, |column, row| {
            let [x, z] = [column, row].map(|place| (place - RADIUS) as f32 / RADIUS as f32);
            let y_squared = 1.0 - x * x - z * z;
            if y_squared < 0.0 { PAPER } else { normal_colour([x, y_squared.sqrt(), z]) }
        });
        let (x, y) = (left + RADIUS, area.top + RADIUS);
        self.canvas.text(x, y, Align::Centre, INK, "up");
        self.canvas.text(x, area.top - 12, Align::Centre, INK, "-z");
        self.canvas.text(x, area.bottom() + 12, Align::Centre, INK, "+z");
        self.canvas.text(area.left - 4, y, Align::Right, INK, "-x");
        self.canvas.text(area.right() + 4, y, Align::Left, INK, "+x");
        self.y = area.bottom() + LINE_HEIGHT + 8;
        self.line(FAINT_INK, "RGB = (normal + 1) / 2");
    }
}
