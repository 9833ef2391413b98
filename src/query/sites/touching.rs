//! The layers that upright prisms over sites touch.

use super::pairs::{Pair, SiteBlock};
use crate::Error;
use crate::batch::{LaneSet, SITES, SiteColumns, Sites, Status, Summary, Wants, chunks};
use crate::collide::Prism;
use crate::ids::LayerId;
use crate::query::view::View;
use crate::shape::Shape;
use crate::simd::{Column, Runner};
use crate::terrain::{Kinds, Layer, Transform};

impl View<'_> {
    pub(in crate::query) fn touching(
        self,
        all: &Sites<'_>,
        [bottom, top]: [Column<'_>; 2],
        statuses: &mut [Status],
        layers: &mut Vec<(usize, LayerId)>,
    ) -> Result<Summary, Error> {
        all.check()?;
        let lengths = [("bottom", bottom.len()), ("top", top.len()), ("status", statuses.len())];
        lengths.into_iter().try_for_each(|(what, len)| Error::check_length(what, len, all.len()))?;
        self.check_rays()?;
        let (runner, mut sites, mut heights) =
            (Runner::choose(all.backend)?, SiteColumns::new([]), [[0.0; 2]; SITES]);
        layers.clear();
        for window in chunks(all.len(), SITES) {
            let (finite, mut lanes) =
                (all.load(runner.engine(), window.clone(), &mut sites), LaneSet::default());
            for (row, lane) in window.clone().enumerate() {
                let span @ [low, high] = [*bottom.get(lane), *top.get(lane)];
                let is_valid = finite.has(row) && low.is_finite() && high.is_finite() && low <= high;
                (heights[row], statuses[lane]) = (span, Status::of(is_valid, false));
                lanes.add(row, is_valid.into());
            }
            let block = SiteBlock { runner, sites: &sites, are_discs: all.are_discs, lanes };
            self.for_each_touch(block, Kinds::All, &heights, &mut |row, layer| {
                statuses[window.start + row] = Status::Hit;
                layers.push((window.start + row, layer));
            });
        }
        layers.sort_unstable();
        layers.dedup();
        Ok(Summary {
            lanes: all.len(),
            misses: statuses.iter().filter(|&&status| status != Status::Hit).count(),
        })
    }

    /// Gives `take` each layer that a site touches between its two `heights`, perhaps more than once.
    pub(crate) fn for_each_touch(
        self,
        block: SiteBlock<'_>,
        kinds: Kinds,
        heights: &[[f32; 2]],
        take: &mut dyn FnMut(usize, LayerId),
    ) {
        let mut touch = |&(lane, _, layer): &Pair<'_>| take(lane, layer.map_or(LayerId::NONE, Layer::id));
        self.for_each_site_pair(block, kinds, Some(heights), &mut |pairs| {
            self.survey_pairs(block, pairs, Wants::default(), &mut |pair, _, area| {
                if area.highest >= heights[pair.0][0] {
                    touch(pair);
                }
            });
            for pair @ &(lane, shape, layer) in pairs {
                let transform = layer.map_or(&Transform::IDENTITY, |layer| &layer.transform);
                let prism = Prism {
                    site: &block.sites.get(lane),
                    is_disc: block.are_discs,
                    heights: heights[lane],
                    transform,
                };
                if matches!(shape, Shape::Mesh(mesh) if block.runner.touches(&prism, mesh)) {
                    touch(pair);
                }
            }
        });
    }
}
