// Lets, pointers and variables of the body reach continuing from every continue.
// in: 4 0 0 0 0 0
// out: 4 1 13 105 17 6
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
struct Pair { a: i32, c: i32 }
fn add(p: ptr<storage, i32, read_write>, n: i32) { *p += n; }
@compute @workgroup_size(1) fn main() {
  var i = 0;
  loop {
    let slot = &b[i + 1];
    let pair = Pair(i, i + 1);
    var extra: i32;
    let extra_pointer = &extra;
    i++;
    if i == 1 { continue; }
    extra = 10;
    switch i { case 3 { extra = 100; continue; } default {} }
    continuing {
      *slot += pair.a + *extra_pointer;
      add(slot, pair.c);
      b[5] += pair.a;
      break if pair.c == b[0];
    }
  }
}
