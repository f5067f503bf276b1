// How matter returns light.

const DIELECTRIC_REFLECTANCE = 0.04;
// Keeps the sun's highlight about as wide as its disc.
const LEAST_ROUGHNESS = 0.05;
// Foliage stands for many small leaves, which mostly hide each other's gloss.
const LEAF_GLOSS = 0.15;

struct Response {
    diffuse: vec3f,
    // Head on, and at grazing angles.
    reflectance: vec3f,
    rim: f32,
    roughness: f32,
    facing: f32,
}

fn response_of(matter: Matter, view: vec3f) -> Response {
    let gloss = select(1.0, LEAF_GLOSS, matter.translucency > 0.0);
    let dielectric = gloss * DIELECTRIC_REFLECTANCE;
    let diffuse = matter.albedo * (1.0 - matter.metallic) * (1.0 - dielectric) / PI;
    let reflectance = mix(vec3f(dielectric), matter.albedo, matter.metallic);
    let facing = clamp(abs(dot(matter.normal, view)), 1e-3, 1.0);
    return Response(diffuse, reflectance, gloss, max(matter.roughness, LEAST_ROUGHNESS), facing);
}

// Radiance for unit irradiance: Lambert, and GGX with Smith's height-correlated masking and Schlick's Fresnel term.
fn reflected(matter: Matter, response: Response, view: vec3f, toward_light: vec3f) -> vec3f {
    let cosine = dot(matter.normal, toward_light);
    let incidence = saturate(cosine);
    let halfway = normalize(toward_light - view * 1.0001);
    let alpha_squared = pow(response.roughness, 4.0);
    let off_axis = cross(matter.normal, halfway);
    let spread = mix(alpha_squared, 1.0, saturate(dot(off_axis, off_axis)));
    let cosines = vec2f(incidence, response.facing);
    let masking = dot(cosines.yx, sqrt(mix(cosines * cosines, vec2f(1.0), alpha_squared)));
    let fresnel = mix(response.reflectance, vec3f(response.rim), pow(saturate(1.0 - dot(halfway, toward_light)), 5.0));
    let specular = fresnel * alpha_squared * incidence / (2.0 * PI * spread * spread * masking);
    return response.diffuse * mix(incidence, saturate(-cosine), matter.translucency) + specular + sparkle(toward_light);
}

// The share of even light that gloss returns, by Karis's fit (2014).
fn gloss_albedo(response: Response) -> vec3f {
    let terms = response.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(terms.x * terms.x, exp2(-9.28 * response.facing)) * terms.x + terms.y;
    let parts = vec2f(-1.04, 1.04) * grazing + terms.zw;
    return max(response.reflectance * parts.x + response.rim * parts.y, vec3f(0.0));
}
