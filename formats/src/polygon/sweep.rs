//! Triangulates a simple polygon in n log n time, by Hertel and Mehlhorn's sweep along x.
//!
//! The sweep line crosses the polygon in regions. Each has a lower and an upper edge, and between their
//! starts a chain of corners behind which all is triangulated. Edge `i` leads from corner `i` to the next.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use glam::DVec2;

/// Adds triangles that cover the counter-clockwise `points`. For a polygon that touches or crosses itself,
/// it may give up or leave gaps, so the caller checks the result.
pub(super) fn triangulate(points: &[DVec2], triangles: &mut Vec<[usize; 3]>) -> Option<()> {
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by(|&a, &b| along_sweep(points[a], points[b]));
    let mut sweep = Sweep {
        points,
        triangles,
        links: Vec::new(),
        regions: vec![None; points.len()],
        lower_edges: BTreeSet::new(),
    };
    order.into_iter().try_for_each(|corner| sweep.pass(corner))
}

fn along_sweep(a: DVec2, b: DVec2) -> Ordering {
    // Adding zero makes -0 equal to 0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// Positive for a left turn, exactly.
fn turn(corners: [DVec2; 3]) -> f64 {
    let [a, b, c] = corners.map(|point| robust::Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c)
}

/// A lower edge, ordered from the bottom up among those that the sweep line crosses.
#[derive(Clone, Copy)]
struct Edge {
    index: usize,
    ends: [DVec2; 2],
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let side = |edge: &Self, later: &Self| {
            let mut turns = later.ends.iter().map(|&end| turn([edge.ends[0], edge.ends[1], end]));
            turns.find(|&turn| turn != 0.0).map_or(Ordering::Equal, |turn| turn.total_cmp(&0.0))
        };
        let is_later = along_sweep(self.ends[0], other.ends[0]).is_ge();
        if is_later { side(other, self) } else { side(self, other).reverse() }
            .then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Edge {}

const DOWN: usize = 0;
const UP: usize = 1;

/// A corner in a chain, and its neighbours `DOWN` and `UP`.
#[derive(Clone, Copy)]
struct Link {
    corner: usize,
    neighbours: [Option<usize>; 2],
}

#[derive(Clone, Copy)]
struct Region {
    /// The lower and the upper edge.
    edges: [usize; 2],
    /// The links at the bottom and the top of the chain.
    ends: [usize; 2],
    /// The link that the sweep passed last, which every point of the region can see.
    latest: usize,
}

struct Sweep<'a> {
    points: &'a [DVec2],
    triangles: &'a mut Vec<[usize; 3]>,
    links: Vec<Link>,
    /// Each region, under both of its edges.
    regions: Vec<Option<Region>>,
    lower_edges: BTreeSet<Edge>,
}

impl Sweep<'_> {
    fn pass(&mut self, corner: usize) -> Option<()> {
        let count = self.points.len();
        let (previous, next) = ((corner + count - 1) % count, (corner + 1) % count);
        let [before, here, after] = [previous, corner, next].map(|index| self.points[index]);
        let (incoming, outgoing) = (previous, corner);
        let link = self.new_link(corner);
        match (along_sweep(before, here).is_lt(), along_sweep(after, here).is_lt()) {
            // The lower edge, or the upper one, goes on.
            (true, false) => {
                let region = self.close(incoming)?;
                self.join(link, region.ends[DOWN], UP);
                self.open([outgoing, region.edges[UP]], [link, region.ends[UP]], link);
            }
            (false, true) => {
                let region = self.close(outgoing)?;
                self.join(link, region.ends[UP], DOWN);
                self.open([region.edges[DOWN], incoming], [region.ends[DOWN], link], link);
            }
            // A region starts, or one is split in two.
            (false, false) if turn([before, here, after]) > 0.0 => {
                self.open([outgoing, incoming], [link; 2], link)
            }
            (false, false) => {
                let below = self.lower_edges.range(..Edge { index: 0, ends: [here; 2] }).next_back()?;
                let region = self.close(below.index)?;
                let (upper_link, twin) =
                    (self.new_link(corner), self.new_link(self.links[region.latest].corner));
                let above = self.links[region.latest].neighbours[UP];
                above.into_iter().for_each(|above| self.connect(twin, above, UP));
                self.join(link, region.latest, DOWN);
                self.join(upper_link, twin, UP);
                self.open([region.edges[DOWN], incoming], [region.ends[DOWN], link], link);
                let top = if above.is_some() { region.ends[UP] } else { twin };
                self.open([outgoing, region.edges[UP]], [upper_link, top], upper_link);
            }
            // A region ends, or two become one.
            (true, true) => {
                let upper = self.close(incoming)?;
                self.join(link, upper.ends[DOWN], UP);
                if upper.edges[UP] != outgoing {
                    let lower = self.close(outgoing)?;
                    self.join(link, lower.ends[UP], DOWN);
                    self.open([lower.edges[DOWN], upper.edges[UP]], [lower.ends[DOWN], upper.ends[UP]], link);
                }
            }
        }
        Some(())
    }

    fn new_link(&mut self, corner: usize) -> usize {
        self.links.push(Link { corner, neighbours: [None; 2] });
        self.links.len() - 1
    }

    fn connect(&mut self, link: usize, neighbour: usize, way: usize) {
        self.links[link].neighbours[way] = Some(neighbour);
        self.links[neighbour].neighbours[1 - way] = Some(link);
    }

    /// Puts `link` on the end of the chain that leads `way` from `near`, cutting off each corner that it can.
    fn join(&mut self, link: usize, mut near: usize, way: usize) {
        while let Some(far) = self.links[near].neighbours[way] {
            let triangle =
                if way == UP { [near, link, far] } else { [near, far, link] }.map(|k| self.links[k].corner);
            if turn(triangle.map(|corner| self.points[corner])) <= 0.0 {
                break;
            }
            self.triangles.push(triangle);
            near = far;
        }
        self.connect(link, near, way);
    }

    fn edge(&self, index: usize) -> Edge {
        Edge { index, ends: [self.points[index], self.points[(index + 1) % self.points.len()]] }
    }

    fn open(&mut self, edges: [usize; 2], ends: [usize; 2], latest: usize) {
        edges.iter().for_each(|&edge| self.regions[edge] = Some(Region { edges, ends, latest }));
        self.lower_edges.insert(self.edge(edges[DOWN]));
    }

    fn close(&mut self, edge: usize) -> Option<Region> {
        let region = self.regions[edge]?;
        region.edges.iter().for_each(|&edge| self.regions[edge] = None);
        self.lower_edges.remove(&self.edge(region.edges[DOWN])).then_some(region)
    }
}
