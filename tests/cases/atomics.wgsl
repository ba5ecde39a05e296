// Each operation gives the old value, and min and max mind the sign.
// in: 12 12 0*13
// out: 7 -1 12 17 14 -1 4 6 3 7 12 12 7 0 1
struct Data { signed: atomic<i32>, unsigned: atomic<u32>, old: array<i32, 13> }
@group(0) @binding(0) var<storage, read_write> b: Data;
@compute @workgroup_size(1) fn main() {
  b.old[0] = atomicAdd(&b.signed, 5);
  b.old[1] = atomicSub(&b.signed, 3);
  b.old[2] = atomicMin(&b.signed, -1);
  b.old[3] = atomicMax(&b.signed, 4);
  b.old[4] = atomicOr(&b.signed, 2);
  b.old[5] = atomicAnd(&b.signed, 3);
  atomicXor(&b.signed, 1);
  b.old[6] = atomicExchange(&b.signed, 7);
  b.old[7] = atomicLoad(&b.signed);
  b.old[8] = i32(atomicMin(&b.unsigned, 0xffffffff));
  b.old[9] = i32(atomicMax(&b.unsigned, 0xffffffff));
  let missed = atomicCompareExchangeWeak(&b.signed, 8, 9);
  b.old[10] = missed.old_value;
  b.old[11] = i32(missed.exchanged);
  loop { if atomicCompareExchangeWeak(&b.signed, 7, 7).exchanged { b.old[12]++; break; } }
}
