//! Orders a file's nodes with parents first, and finds those that its scene shows. Nothing here recurses.

use super::{
    error::{Result, broken, entry},
    json::{Root, Whole},
};

/// Lists are by the file's index, but for `order`.
pub(super) struct Tree {
    /// The file's index of each of the model's nodes.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub in_scene: Vec<bool>,
    /// By KHR_node_visibility.
    pub hidden: Vec<bool>,
    places: Vec<usize>,
}

impl Tree {
    pub fn new(root: &Root) -> Result<Self> {
        let nodes = &root.nodes;
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &Whole(child) in &node.children {
                entry(nodes, "nodes", child, format_args!("nodes[{parent}].children"))?;
                if let Some(other) = parents[child].replace(parent) {
                    let reason = format!(
                        "it is a child of nodes[{other}] and of nodes[{parent}]; nodes must form a tree, with no cycle"
                    );
                    return Err(broken(format!("nodes[{child}]"), reason));
                }
            }
        }
        let mut waiting: Vec<_> = (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
        let (mut order, mut places) = (Vec::with_capacity(nodes.len()), vec![usize::MAX; nodes.len()]);
        while let Some(node) = waiting.pop() {
            places[node] = order.len();
            order.push(node);
            waiting.extend(nodes[node].children.iter().rev().map(|child| child.0));
        }
        if let Some(stray) = places.iter().position(|&place| place == usize::MAX) {
            // It may only hang below the cycle, but climbing for long enough ends within it.
            let looped = (0..nodes.len()).fold(stray, |node, _| parents[node].unwrap_or(node));
            return Err(broken(format!("nodes[{looped}]"), "it is its own ancestor: the nodes form a cycle"));
        }

        // A file with no scene is a library of parts, and all of them are shown.
        let mut in_scene = vec![root.scenes.is_empty(); nodes.len()];
        if !root.scenes.is_empty() {
            let scene = root.scene.unwrap_or_default().0;
            for &Whole(node) in &entry(&root.scenes, "scenes", scene, "scene")?.nodes {
                entry(nodes, "nodes", node, format_args!("scenes[{scene}]"))?;
                in_scene[node] = true;
            }
        }
        let mut hidden: Vec<_> = nodes.iter().map(|node| node.extensions.visibility.visible == Some(false)).collect();
        for (node, parent) in order.iter().filter_map(|&node| Some((node, parents[node]?))) {
            in_scene[node] |= in_scene[parent];
            hidden[node] |= hidden[parent];
        }
        Ok(Self { order, parents, in_scene, hidden, places })
    }

    /// Where one of the file's nodes is in the model.
    pub fn place(&self, index: usize, user: &str) -> Result<usize> {
        entry(&self.places, "nodes", index, user).copied()
    }
}
