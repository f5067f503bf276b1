//! Skins and animations.

use super::{
    data::Data,
    error::{Result, broken, entry},
    json,
    tree::Tree,
};
use crate::model::{Animation, Channel, Interpolation, Node, Property, Skin};
use glam::Mat4;

pub(super) fn skin(data: &Data, tree: &Tree, index: usize, user: &str) -> Result<Skin> {
    let (json, part) = (entry(&data.root.skins, "skins", index, user)?, &format!("skins[{index}]"));
    let joints: Vec<_> = json.joints.iter().map(|joint| tree.place(joint.0, part)).collect::<Result<_>>()?;
    data.geometry.spend(joints.len(), 64, part)?;
    let matrices = match json.inverse_bind_matrices.map(|index| data.accessor(index, &[16], part)).transpose()? {
        Some(list) if list.count < joints.len() => {
            return Err(broken(
                part,
                format!("it has {} joints, but {} inverseBindMatrices", joints.len(), list.count),
            ));
        }
        Some(list) => list.gather(0..joints.len())?,
        None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    let joint_from_mesh = matrices.iter().map(|matrix| Mat4::from_cols_array(matrix).to_cols_array_2d()).collect();
    Ok(Skin { joints, joint_from_mesh })
}

pub(super) fn animations(data: &Data, tree: &Tree, nodes: &[Node]) -> Result<Vec<Animation>> {
    let animation = |(index, json): (usize, &json::Animation)| {
        let channels = (0..json.channels.len()).map(|at| channel(data, tree, nodes, index, at).transpose());
        Ok(Animation::new(json.name.as_deref().unwrap_or_default(), channels.flatten().collect::<Result<_>>()?))
    };
    data.root.animations.iter().enumerate().map(animation).collect()
}

/// `None` if it moves nothing that a model has.
fn channel(data: &Data, tree: &Tree, nodes: &[Node], animation: usize, index: usize) -> Result<Option<Channel>> {
    let (json, part) = (&data.root.animations[animation], format!("animations[{animation}].channels[{index}]"));
    let json::Channel { sampler, target } = &json.channels[index];
    let Some(node) = target.node.map(|node| tree.place(node.0, &part)).transpose()? else { return Ok(None) };
    let (property, width) = match &*target.path {
        "translation" => (Property::Translation, 3),
        "rotation" => (Property::Rotation, 4),
        "scale" => (Property::Scale, 3),
        "weights" if nodes[node].weights.is_empty() => return Ok(None),
        "weights" => (Property::Weights, nodes[node].weights.len()),
        other => return Err(broken(part, format!("`{other}` is not a path that can be animated"))),
    };
    let keys = entry(&json.samplers, "samplers", sampler.0, &part)?;
    let part = &format!("animations[{animation}].samplers[{}]", sampler.0);
    let (interpolation, rows) = match keys.interpolation.as_deref() {
        Some("STEP") => (Interpolation::Step, 1),
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => return Err(broken(part, format!("`{other}` is not an interpolation"))),
    };
    let input = data.accessor(keys.input, &[1], part)?;
    let output = data.accessor(keys.output, &[if property == Property::Weights { 1 } else { width }], part)?;
    let (needed, given) = (input.count.saturating_mul(rows * width), output.count.saturating_mul(output.width));
    if given != needed {
        return Err(broken(part, format!("its {} keys need {needed} values, but its output has {given}", input.count)));
    }
    let times_s = input.all::<1>()?.into_flattened();
    if !times_s.is_sorted() {
        return Err(broken(part, format!("its times, {}, must rise", input.part)));
    }
    let values = match output.width {
        1 => output.all::<1>()?.into_flattened(),
        3 => output.all::<3>()?.into_flattened(),
        _ => output.all::<4>()?.into_flattened(),
    };
    Ok((!times_s.is_empty()).then_some(Channel { node, property, interpolation, times_s, values }))
}
