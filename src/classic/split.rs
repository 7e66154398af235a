//! Dividing a node's primitives in two, by OPCODE's rules.

use glam::DVec3;

use super::{CenteredBox, SourceBuilder, SplittingRules};
use crate::{List, Result};

/// A node that is being split. Its positive child gets the start of the list, which has the higher coordinates.
pub(super) struct Split<'a, B> {
    pub builder: &'a mut B,
    pub rules: SplittingRules,
    pub primitives: &'a mut [u32],
    pub bounds: CenteredBox,
}

impl<B: SourceBuilder> Split<'_, B> {
    /// Returns the size of the positive child, or nothing if the rules separate nothing.
    pub fn by_rules(&mut self) -> Result<Option<usize>> {
        let rules = self.rules;
        let axes = descending(self.bounds.extents.as_dvec3());
        if rules.contains(SplittingRules::LARGEST_AXIS) {
            self.along(axes[0])
        } else if rules.contains(SplittingRules::SPLATTER_POINTS) {
            let variance = self.variance()?;
            self.along(descending(variance)[0])
        } else if rules.contains(SplittingRules::BALANCED) {
            let count = self.primitives.len();
            let mut imbalance = DVec3::ZERO;
            for axis in 0..3 {
                imbalance[axis] = (2 * self.along(axis)?.unwrap_or(0)).abs_diff(count) as f64;
            }
            self.along(descending(-imbalance)[0])
        } else if rules.contains(SplittingRules::BEST_AXIS) {
            axes.into_iter().find_map(|axis| self.along(axis).transpose()).transpose()
        } else if rules.contains(SplittingRules::FIFTY) {
            Ok(Some(self.primitives.len() / 2))
        } else {
            self.along(axes[0])
        }
    }

    /// Splits in equal halves along the longest axis, which always succeeds.
    pub fn at_median(&mut self) -> Result<usize> {
        let axis = descending(self.bounds.extents.as_dvec3())[0];
        let mut keyed = List::with_capacity(self.primitives.len())?;
        for &id in &*self.primitives {
            // The sign of a NaN differs between platforms.
            let key = self.builder.coordinate(id, axis)?;
            keyed.push((if key.is_nan() { f32::NEG_INFINITY } else { key }, id))?;
        }
        keyed.sort_unstable_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(&second.1)));
        for (place, &(_, id)) in self.primitives.iter_mut().zip(&keyed) {
            *place = id;
        }
        Ok(keyed.len() / 2)
    }

    fn along(&mut self, axis: usize) -> Result<Option<usize>> {
        let value = match self.builder.split_value(self.primitives, &self.bounds, axis)? {
            Some(value) => value,
            None if self.rules.contains(SplittingRules::GEOM_CENTER) => self.mean(|center| center)?[axis] as f32,
            None => self.bounds.center[axis],
        };
        let mut higher = 0;
        for index in 0..self.primitives.len() {
            if self.builder.coordinate(self.primitives[index], axis)? > value {
                self.primitives.swap(index, higher);
                higher += 1;
            }
        }
        Ok((higher > 0 && higher < self.primitives.len()).then_some(higher))
    }

    fn variance(&mut self) -> Result<DVec3> {
        let mean = self.mean(|center| center)?;
        self.mean(|center| (center - mean) * (center - mean))
    }

    /// The mean of a measure of the finite centres.
    fn mean(&mut self, measure: impl Fn(DVec3) -> DVec3) -> Result<DVec3> {
        let (mut sum, mut count) = (DVec3::ZERO, 0_u32);
        for &id in &*self.primitives {
            let center = self.builder.center(id)?;
            if center.is_finite() {
                (sum, count) = (sum + measure(center.as_dvec3()), count + 1);
            }
        }
        Ok(sum / f64::from(count.max(1)))
    }
}

/// The axes, from that of the largest value down. Ties keep their order.
fn descending(values: DVec3) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    for first in [0, 1, 0] {
        if values[axes[first]] < values[axes[first + 1]] {
            axes.swap(first, first + 1);
        }
    }
    axes
}
