// A layer's cache is a square about the camera, as thick as the layer. It drifts with the wind and wraps round, so
// a cell keeps its place among the clouds until it leaves on one side and comes back on the other.

const LAYER_CACHE_SIZE = vec3u(LAYER_CELLS, LAYER_CELLS, LAYER_SLICES);
// Transport depths are stretched by this, and sources shrunk, so that six beams carry light out of a surface as
// readily as a whole hemisphere does. 1 would be exact in thin cloud, and 1.5 in thick.
const BEAM_FLUX = 1.5;

// East, north and up.
fn layer_cache_axes(layer: LayerUniform) -> mat3x3f {
    return mat3x3f(layer.cache_east, layer.cache_north, frame.eye.up);
}

fn layer_cell_m(layer: LayerUniform) -> vec3f {
    return vec3f(layer.cell_m, layer.cell_m, layer.thickness_m / f32(LAYER_SLICES));
}
