// How much foam covers, and its pattern. It follows from the phase of the waves, so it needs no history.

// A tall group's crests break, and each leaves foam that thins behind it.
fn whitecap_cover(water: u32, gathering: vec2f, imprint: Imprint) -> f32 {
    let own = &frame.water[water];
    let excess = length(gathering) - (*own).whitecap;
    // Where the waves blur, so much of their foam is spread evenly.
    let spread = exp(-0.5 * (*own).whitecap * (*own).whitecap) / 9.0 * saturate(imprint.size_m / 3.0 - 0.3);
    if excess <= -0.5 {
        return spread;
    }
    let age = fract((0.7 - atan2(gathering.y, gathering.x)) / TAU);
    return spread + smoothstep(-0.5, 0.7, excess) * smoothstep(0.0, 0.05, age) * (1.0 - age) * (0.3 + 0.75 * exp(-9.0 * age));
}

// The roller tumbles down the face ahead of the crest, and leaves foam that lasts until the next. `blur` is in cycles.
fn breaker_cover(water: u32, place_m: vec2f, surf: Surf, ruffle: Ruffle, imprint: Imprint, blur: f32) -> f32 {
    let along = blotches_at(water, place_m, vec2f(47.0), imprint);
    let toe = surf.breaking * (0.09 * along.z + 0.012 * ruffle.gathering.x + 0.06 * ruffle.height_m) + 0.01;
    let age = fract(surf.cycle + toe);
    let front = smoothstep(0.0, 0.02 + blur, age);
    let breaking = saturate(surf.breaking * (0.4 + 2.4 * along.y) - 0.45 * (1.0 - surf.breaking));
    let old = 0.3 * saturate(2.6 * along.z - 0.55);
    return min(frame.water[water].foam, 1.5) * breaking * (old + front * (1.0 - age) * (0.33 + 0.7 * exp(-8.0 * max(age - toe, 0.0))));
}

// Foam is a lace that closes as it covers more. Its holes then stay as hollows. Gives its share, its slope and their depth.
fn foam_in(water: u32, home_m: vec2f, cover: f32, imprint: Imprint, streaked: bool) -> vec4f {
    let stretch = select(vec2f(1.0), vec2f(0.5, 1.5), streaked);
    let broad = pattern_at(water, home_m, 310.0 * stretch, imprint);
    let fine = pattern_at(water, home_m, 1390.0 * stretch, imprint);
    let excess = 0.85 * (broad.x - 0.5) + 0.6 * (fine.x - 0.5) + 0.85 * (cover - 0.5);
    let softness = 0.03 + 0.3 * saturate(imprint.size_m);
    // Its rim is one bubble thick, and lets the water through.
    let lace = smoothstep(-softness, softness, excess) * saturate(0.2 + 0.35 * cover + 1.6 * excess + 0.35 * (fine.w - 0.5) + imprint.size_m);
    let foam = (0.9 * lace + 0.1 * smoothstep(-0.25, 0.1, excess)) * saturate(10.0 * cover);
    let hollow = saturate(0.3 - 1.5 * (broad.x - 0.5) - 1.0 * (fine.x - 0.5) + 2.2 * (broad.z - 0.5)) * smoothstep(0.35, 0.8, cover);
    return vec4f(mix(saturate(foam), saturate(cover), saturate(imprint.size_m - 0.5)), (broad.yz + 1.4 * fine.yz - 1.2) * saturate(cover * cover), hollow);
}
