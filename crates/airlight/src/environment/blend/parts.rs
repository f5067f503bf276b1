//! Pairs up what two environments hold, and fades what has no partner.

use super::mix::Mix;
use std::collections::{HashMap, VecDeque};

/// Something that an environment may have or lack.
pub(super) trait Part: Clone {
    /// The same, but with nothing to see.
    fn unseen(&self) -> Self;

    /// Whether one can turn into the other smoothly.
    fn pairs_with(&self, _other: &Self) -> bool {
        true
    }

    /// Alike for any two that pair. Lists of thousands need it, so that each is not tried against all.
    fn family(&self) -> (&str, [u64; 3]) {
        Default::default()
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

    /// One is gone by half way, and only then does the other come.
    pub fn in_turn<T: Part>(self, from: &Option<T>, to: &Option<T>) -> Option<T> {
        from.as_ref().and_then(|part| self.leaving(part, true)).or_else(|| self.arriving(to.as_ref()?, true))
    }

    pub fn list<T: Part>(self, from: &[T], to: &[T], limit: usize, take_turns: bool) -> Vec<T> {
        let mut families: HashMap<_, VecDeque<usize>> = HashMap::new();
        (0..).zip(to).for_each(|(index, part)| families.entry(part.family()).or_default().push_back(index));
        let mut unclaimed: Vec<_> = to.iter().map(Some).collect();
        let mut partners = Vec::new();
        for part in from {
            let claimed = families.get_mut(&part.family()).and_then(|family| {
                family.iter().position(|index| part.pairs_with(&to[*index])).and_then(|at| family.remove(at))
            });
            partners.push(claimed.and_then(|index| unclaimed[index].take()));
        }
        let unpaired: Vec<&T> = unclaimed.into_iter().flatten().collect();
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
