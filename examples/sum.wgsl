// Adds up a buffer. Each workgroup reduces its share in shared memory, then adds that to the total.

const WORKGROUP_SIZE = 64u;

@group(0) @binding(0) var<storage> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;

var<workgroup> partial: array<u32, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Workgroup memory starts as zeros, so lanes past the end have nothing to do.
    if id.x < arrayLength(&numbers) {
        partial[lane] = numbers[id.x];
    }
    for (var stride = WORKGROUP_SIZE / 2; stride > 0; stride /= 2) {
        workgroupBarrier();
        if lane < stride {
            partial[lane] += partial[lane + stride];
        }
    }
    if lane == 0 {
        atomicAdd(&total, partial[0]);
    }
}
