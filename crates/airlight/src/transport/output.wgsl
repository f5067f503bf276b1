// What the host has asked for: the picture, or one of its two parts.

const OUTPUT_TRANSMITTANCE = 1u;

fn output_of(transport: Transport, color: vec3f) -> vec3f {
    if inputs.output == 0u {
        return color * transport.transmittance + transport.light;
    }
    return select(transport.light, transport.transmittance, inputs.output == OUTPUT_TRANSMITTANCE);
}
