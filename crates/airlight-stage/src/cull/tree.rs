//! A hierarchy over boxes that stay put, so that one test can dismiss a whole wood.

use glam::{DVec3, Vec3};

use super::{Tally, Verdict};

const LEAF_BOXES: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct BoxTree {
    /// Depth first, so a node's first child follows it.
    nodes: Vec<Node>,
    /// Each with its place in the caller's list. Those under a node are together.
    boxes: Vec<([DVec3; 2], u32)>,
}

#[derive(Debug)]
struct Node {
    bounds: [DVec3; 2],
    first: u32,
    count: u32,
    /// The first node that is not under this one.
    next: u32,
}

impl BoxTree {
    pub fn new(boxes: &[[DVec3; 2]]) -> Self {
        let mut tree = Self { nodes: Vec::new(), boxes: boxes.iter().copied().zip(0..).collect() };
        if !boxes.is_empty() {
            tree.split(0, boxes.len());
        }
        tree
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.boxes)
    }

    fn split(&mut self, first: usize, count: usize) {
        let boxes = &mut self.boxes[first..first + count];
        let join = |[low, high]: [DVec3; 2], (other, _): &([DVec3; 2], u32)| [low.min(other[0]), high.max(other[1])];
        let (bounds, at) = (boxes.iter().fold(boxes[0].0, join), self.nodes.len());
        self.nodes.push(Node { bounds, first: first as u32, count: count as u32, next: 0 });
        if count > LEAF_BOXES {
            let (axis, half) = ((bounds[1] - bounds[0]).max_position(), count / 2);
            let middle = |[low, high]: &[DVec3; 2]| low[axis] + high[axis];
            boxes.select_nth_unstable_by(half, |a, b| middle(&a.0).total_cmp(&middle(&b.0)));
            self.split(first, half);
            self.split(first + half, count - half);
        }
        self.nodes[at].next = self.nodes.len() as u32;
    }

    /// Calls `found` with the place of every box that is visible, always in the same order. `judge` is given offsets
    /// from `eye_m`, and what it says of a box must hold for all within it.
    pub fn visit(&self, eye_m: DVec3, judge: impl Fn(Vec3, Vec3) -> Verdict, mut found: impl FnMut(u32)) -> Tally {
        let judge = |[low, high]: &[DVec3; 2]| judge((low - eye_m).as_vec3(), (high - eye_m).as_vec3());
        let (mut tally, mut at) = (Tally::default(), 0);
        while let Some(node) = self.nodes.get(at) {
            let verdict = judge(&node.bounds);
            if verdict != Verdict::Visible {
                tally.add(verdict, node.count);
                at = node.next as usize;
                continue;
            }
            if node.count as usize <= LEAF_BOXES {
                for (bounds, index) in &self.boxes[node.first as usize..][..node.count as usize] {
                    let verdict = judge(bounds);
                    tally.add(verdict, 1);
                    if verdict == Verdict::Visible {
                        found(*index);
                    }
                }
            }
            at += 1;
        }
        tally
    }
}
