//! Stretches along x.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub left: f32,
    pub right: f32,
}

impl Span {
    pub fn at(x: f32) -> Self {
        Self { left: x, right: x }
    }

    pub fn between(a: f32, b: f32) -> Self {
        Self { left: a.min(b), right: a.max(b) }
    }

    pub fn length(self) -> f32 {
        self.right - self.left
    }

    pub fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, right: self.right + by }
    }

    /// By no more than leaves its middle.
    pub fn shrunk(self, by: f32) -> Self {
        self.grown(-by.min(self.length() * 0.5))
    }

    pub fn union(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        Some(Self { left: self.left.max(other.left), right: self.right.min(other.right) })
            .filter(|common| common.left <= common.right)
    }

    pub fn nearest(self, x: f32) -> f32 {
        x.max(self.left).min(self.right)
    }

    pub fn distance(self, x: f32) -> f32 {
        (self.nearest(x) - x).abs()
    }

    /// Negative if they overlap.
    pub fn gap_to(self, other: Self) -> f32 {
        (other.left - self.right).max(self.left - other.right)
    }

    /// Takes it out of a list, which keeps its order.
    pub fn remove_from(self, spans: &mut Vec<Self>) {
        let mut index = 0;
        while let Some(&span) = spans.get(index) {
            if span.gap_to(self) >= 0.0 {
                index += 1;
                continue;
            }
            spans.remove(index);
            for rest in [Self { right: self.left, ..span }, Self { left: self.right, ..span }] {
                if rest.length() > 0.0 {
                    spans.insert(index, rest);
                    index += 1;
                }
            }
        }
    }
}
