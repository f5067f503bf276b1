// Cuts the holes of a material out of its shadow.

@fragment
fn cut_out(in: Varyings) {
    if base_color(in.uvs, in.color).a < material.alpha_cutoff {
        discard;
    }
}
