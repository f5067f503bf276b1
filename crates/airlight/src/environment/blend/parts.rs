//! Pairs up what two environments hold, and fades what has no partner.

use super::mix::Mix;

/// Something that an environment may have or lack.
pub(super) trait Part: Clone {
    /// The same, but with nothing to see.
    fn unseen(&self) -> Self;

    /// Whether one can turn into the other smoothly.
    fn pairs_with(&self, _other: &Self) -> bool {
        true
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self;
}

impl Mix {
    /// Fades out, within the first half if it must make room.
    fn leaving<T: Part>(self, part: &T, makes_room: bool) -> Option<T> {
        let share = if makes_room { 2.0 * self.0 } else { self.0 };
        (share < 1.0).then(|| part.morph(&part.unseen(), Self(share)))
    }

    fn arriving<T: Part>(self, part: &T, waits: bool) -> Option<T> {
        Self(1.0 - self.0).leaving(part, waits)
    }

    pub fn optional<T: Part>(self, from: &Option<T>, to: &Option<T>) -> Option<T> {
        self.list(from.as_slice(), to.as_slice(), 1, false).pop()
    }

    pub fn list<T: Part>(self, from: &[T], to: &[T], limit: usize, take_turns: bool) -> Vec<T> {
        let mut unpaired: Vec<&T> = to.iter().collect();
        let mut claim = |part: &T| Some(unpaired.remove(unpaired.iter().position(|other| part.pairs_with(other))?));
        let partners: Vec<_> = from.iter().map(&mut claim).collect();
        let excess = if take_turns { usize::MAX } else { (from.len() + unpaired.len()).saturating_sub(limit) };

        let mut leavers = 0;
        let kept = from.iter().zip(partners).filter_map(|(part, partner)| match partner {
            Some(partner) => Some(part.morph(partner, self)),
            None => {
                leavers += 1;
                self.leaving(part, leavers <= excess)
            }
        });
        kept.chain(unpaired.iter().enumerate().filter_map(|(rank, part)| self.arriving(*part, rank < excess))).collect()
    }
}
