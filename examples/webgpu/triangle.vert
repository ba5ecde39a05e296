#version 450

layout(location = 0) out vec3 colour;

void main()
{
    float angle = 2.0944 * gl_VertexIndex;
    gl_Position = vec4(0.9 * sin(angle), 0.9 * cos(angle), 0, 1);
    colour = vec3(equal(ivec3(gl_VertexIndex), ivec3(0, 1, 2)));
}
