// Cloth in a breeze: threads pass over and under each other.
// The playground fills in uniforms named time, resolution or mouse.

struct Frame {
    resolution: vec2f,
    time: f32,
}

override threads = 9.0;

@group(0) @binding(0) var<uniform> frame: Frame;

fn dye(row: f32, is_weft: bool) -> vec3f {
    let wave = cos(0.45 * row + vec3f(0, 0.7, 1.4));
    if is_weft {
        return vec3f(0.88, 0.5, 0.26) + 0.16 * wave;
    }
    return vec3f(0.13, 0.33, 0.5) + 0.1 * wave.zyx;
}

// A twisted thread is round across, and arches along.
fn shine(across: f32, along: f32, arch: f32) -> f32 {
    var fibres = 0.0;
    for (var octave = 1.0; octave < 5; octave *= 2) {
        fibres += sin(octave * (22 * across + 12.566 * along)) / octave;
    }
    let roundness = sqrt(max(1 - 5 * across * across, 0));
    return roundness * (0.72 + 0.33 * arch + 0.05 * fibres);
}

@fragment
fn weave(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = frame.resolution;
    var at = threads * (pixel.xy - size / 2) / size.y;
    at += 0.22 * sin(0.55 * at.yx + frame.time * vec2f(0.9, 1.2));
    let cell = round(at);
    let offset = at - cell;
    let lift = cos(3.1416 * vec2f(at.x + cell.y, at.y + cell.x + 1));
    let weft = dye(cell.y, true) * shine(offset.y, at.x, lift.x);
    let warp = dye(cell.x, false) * shine(offset.x, at.y, lift.y);
    let covers = abs(offset) < vec2f(0.44);
    let shows_weft = covers.y && (lift.x > lift.y || !covers.x);
    return vec4f(select(warp, weft, shows_weft) + 0.03, 1);
}
