// A textured mesh under one directional light, with Blinn-Phong highlights and an alpha cut-off.

struct Scene {
    view_projection: mat4x4f,
    eye: vec3f,
    to_light: vec3f,
    ambient: f32,
}

struct Model {
    transform: mat4x4f,
    normal_transform: mat3x3f,
    shininess: f32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

override alpha_cutoff = 0.5;

@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(0) var<uniform> model: Model;
@group(1) @binding(1) var albedo: texture_2d<f32>;
@group(1) @binding(2) var albedo_sampler: sampler;

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Surface {
    let world = model.transform * vec4f(position, 1);
    return Surface(scene.view_projection * world, world.xyz, model.normal_transform * normal, uv);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let color = textureSample(albedo, albedo_sampler, surface.uv);
    if color.a < alpha_cutoff {
        discard;
    }
    let normal = normalize(surface.normal);
    let halfway = normalize(scene.to_light + normalize(scene.eye - surface.position));
    let diffuse = max(dot(normal, scene.to_light), 0);
    let specular = select(0, pow(max(dot(normal, halfway), 0), model.shininess), diffuse > 0);
    return vec4f(color.rgb * (scene.ambient + diffuse) + specular, color.a);
}
