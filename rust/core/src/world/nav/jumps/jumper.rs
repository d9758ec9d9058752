//! A kind of body, as far as its jumps depend on that.

use crate::base::body::Shape;
use crate::config::Motion;

/// Sizes are rounded up to these many metres, so that bodies which are nearly alike share their jumps.
const RADIUS_STEP: f32 = 0.1;
const HEIGHT_STEP: f32 = 0.2;

/// In metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jumper {
    pub(crate) rise: f32,
    pub(crate) drop: f32,
    pub(crate) distance: f32,
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) mask: u32,
}

impl Jumper {
    /// `None` for one who does not jump, or has ledges for that.
    #[inline]
    pub fn new(motion: &Motion, shape: &Shape, collision_mask: u32) -> Option<Self> {
        let rounded = |size: f32, step: f32| (size / step - 0.01).ceil().max(1.0) * step;
        (motion.jumps() && !motion.is_in_side_view).then(|| Self {
            rise: motion.jump_height,
            drop: motion.deepest_drop(),
            distance: motion.jump_distance,
            radius: rounded(shape.half_width(), RADIUS_STEP),
            height: rounded(shape.height, HEIGHT_STEP),
            mask: collision_mask.max(1),
        })
    }

    pub(super) fn can_make_jumps_of(&self, other: &Self) -> bool {
        self.rise >= other.rise
            && self.drop >= other.drop
            && self.distance >= other.distance
            && self.radius <= other.radius
            && self.height <= other.height
            && self.mask & !other.mask == 0
    }
}
