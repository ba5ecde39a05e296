// Rings of colour on a quad. This is examples/rings.wsl in WGSL, for `make bench` to time beside it.

struct Corner {
    @location(0) position: vec2f,
    @location(1) tint: vec3f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) tint: vec3f,
}

struct Pixel {
    @location(0) colour: vec4f,
}

@group(0) @binding(0) var<storage> palette: array<vec4f>;

fn multiply(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(a.x * b.x, a.y * b.y, a.z * b.z);
}

fn dot2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.x + a.y * b.y;
}

fn darken(colour: ptr<function, vec3f>, amount: f32) {
    *colour = multiply(*colour, vec3f(amount, amount, amount));
}

// Which of four rings a place is in, counted from the middle.
fn ring(x: f32, y: f32) -> u32 {
    let place = vec2f(x, y);
    let squared = dot2(place, place);
    var index = 0u;
    for (var radius = 0.25; radius < 1 && radius * radius < squared; radius += 0.25) {
        index++;
    }
    return index;
}

@vertex
fn vs(corner: Corner) -> Varyings {
    var result: Varyings;
    result.position = vec4f(corner.position, 0, 1);
    result.place = corner.position;
    result.tint = corner.tint;
    return result;
}

@fragment
fn fs(stageIn: Varyings) -> Pixel {
    let index = ring(stageIn.place.x, stageIn.place.y);
    if index >= arrayLength(&palette) {
        return Pixel();
    }
    var colour = multiply(palette[index].xyz, stageIn.tint);
    if stageIn.place.y > 0 {
        darken(&colour, 0.5);
    }
    var result: Pixel;
    result.colour = vec4f(colour, 1);
    return result;
}
