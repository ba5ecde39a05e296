// One pass of a separable Gaussian blur. Run it twice: along x, then along y.

struct Settings {
    direction: vec2i, // (1, 0) or (0, 1)
    sigma: f32,       // In texels.
}

override radius: i32 = 4;

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba8unorm, write>;

fn gaussian(x: f32) -> f32 {
    return exp(-0.5 * x * x / (settings.sigma * settings.sigma));
}

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(textureDimensions(source));
    let center = vec2i(id.xy);
    if any(center >= size) {
        return;
    }
    var sum = vec4f();
    var total_weight = 0.0;
    for (var i = -radius; i <= radius; i++) {
        let texel = clamp(center + i * settings.direction, vec2i(), size - 1);
        let weight = gaussian(f32(i));
        sum += weight * textureLoad(source, texel, 0);
        total_weight += weight;
    }
    textureStore(blurred, center, sum / total_weight);
}
