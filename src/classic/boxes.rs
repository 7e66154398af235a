//! The boxes of OPCODE's nodes: a centre and half sizes, in floats or in 16 bits.

use glam::Vec3;

use crate::Aabb;

/// A box along the axes, by its middle and its half sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct CenteredBox {
    /// The middle.
    pub center: Vec3,
    /// Half of the size along each axis. Negative if the box holds nothing.
    pub extents: Vec3,
}

impl CenteredBox {
    /// Holds nothing, as OPCODE writes it.
    pub const EMPTY: Self = Self { center: Vec3::ZERO, extents: Vec3::MIN };

    /// The least box that holds all of `bounds`, however its faces are rounded.
    pub fn around(bounds: &Aabb) -> Self {
        if bounds.is_empty() {
            return Self::EMPTY;
        }
        let center = Aabb::new(bounds.min.max(Vec3::MIN), bounds.max.min(Vec3::MAX)).center();
        Self { center, extents: reach(center, bounds) }
    }

    /// The same box by its corners.
    pub fn to_aabb(&self) -> Aabb {
        let bounds = Aabb::from_center_extents(self.center, self.extents);
        if bounds.is_empty() { Aabb::EMPTY } else { bounds }
    }
}

/// The half sizes with which a box at `center` holds `bounds`.
fn reach(center: Vec3, bounds: &Aabb) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| {
        let (center, min, max) = (center[axis], bounds.min[axis], bounds.max[axis]);
        let precise = (f64::from(max) - f64::from(center)).max(f64::from(center) - f64::from(min));
        let extent = precise as f32;
        let falls_short = f64::from(extent) < precise || center - extent > min || center + extent < max;
        if falls_short { extent.next_up() } else { extent }
    }))
}

/// What the numbers of a tree's quantized boxes are multiplied by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steps {
    pub center: Vec3,
    pub extents: Vec3,
}

impl Steps {
    fn quantize_center(&self, bounds: &Aabb) -> [i16; 3] {
        // An axis on which every centre is 0 divides to NaN, which converts to 0.
        (bounds.center() / self.center).round().to_array().map(|steps| steps as i16)
    }

    fn needed_extents(&self, bounds: &Aabb) -> Vec3 {
        reach(Vec3::from_array(self.quantize_center(bounds).map(f32::from)) * self.center, bounds)
    }
}

/// A form in which nodes keep their boxes.
pub(super) trait StoredBox: Copy {
    /// The steps that suit all of a tree's boxes.
    fn steps(all: &[Aabb]) -> Steps;

    fn encode(bounds: &Aabb, steps: &Steps) -> Self;

    fn decode(&self, steps: &Steps) -> CenteredBox;
}

impl StoredBox for CenteredBox {
    fn steps(_: &[Aabb]) -> Steps {
        Steps::default()
    }

    fn encode(bounds: &Aabb, _: &Steps) -> Self {
        Self::around(bounds)
    }

    fn decode(&self, _: &Steps) -> CenteredBox {
        *self
    }
}

/// A box in steps. It cannot be empty: one that holds nothing is the point at the origin.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct QuantizedBox {
    center: [i16; 3],
    extents: [u16; 3],
}

impl StoredBox for QuantizedBox {
    /// The extents come second, since they also have to cover the rounding of the centres.
    fn steps(all: &[Aabb]) -> Steps {
        let largest = |measure: &dyn Fn(&Aabb) -> Vec3| {
            all.iter().filter(|bounds| !bounds.is_empty()).map(measure).fold(Vec3::ZERO, Vec3::max)
        };
        let center = largest(&|bounds| bounds.center().abs()) / f32::from(i16::MAX);
        let mut steps = Steps { center, extents: Vec3::ZERO };
        let extents = largest(&|bounds| steps.needed_extents(bounds)).min(Vec3::MAX);
        steps.extents = extents.map(|most| if most > 0.0 { (most / f32::from(u16::MAX - 1)).next_up() } else { 0.0 });
        steps
    }

    fn encode(bounds: &Aabb, steps: &Steps) -> Self {
        if bounds.is_empty() {
            return Self::default();
        }
        let extents = (steps.needed_extents(bounds).as_dvec3() / steps.extents.as_dvec3()).ceil();
        Self { center: steps.quantize_center(bounds), extents: extents.to_array().map(|steps| steps as u16) }
    }

    fn decode(&self, steps: &Steps) -> CenteredBox {
        CenteredBox {
            center: Vec3::from_array(self.center.map(f32::from)) * steps.center,
            extents: Vec3::from_array(self.extents.map(f32::from)) * steps.extents,
        }
    }
}
