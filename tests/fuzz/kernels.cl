// Seeds for the fuzzer of ELF code objects. KERNEL chooses one, to keep each object small.
#define ID __builtin_amdgcn_workitem_id_x()

#if KERNEL == 0
kernel void scale(global float *out, global const float *in, float factor, uint count) {
  uint i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + ID;
  if (i < count) out[i] = in[i] * factor;
}

kernel void count(global uint *out) { __atomic_fetch_add(out + (ID & 3), 1, __ATOMIC_RELAXED); }
#elif KERNEL == 1
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void sum(global uint *data) {
  local uint partial[64];
  partial[ID] = data[ID];
  for (uint step = data[64]; step; step /= 2) {
    __builtin_amdgcn_s_barrier();
    if (ID < step) partial[ID] += partial[ID + step];
  }
  data[ID] = partial[0];
}
#else
constant uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

static __attribute__((noinline)) uint steps(uint n) {
  uint count = 0;
  for (; n > 1; count++) n = n & 1 ? 3 * n + 1 : n / 2;
  return count;
}

kernel void look_up(global uint *data) {
  volatile uint own[8];
  own[data[0] & 7] = primes[ID & 7];
  data[ID] = steps(own[data[1] & 7]);
}
#endif
