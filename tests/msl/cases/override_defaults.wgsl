// A default that is an expression follows the constants that are set, and is not computed by C++'s rules.
// specialize: 1=2147483647 3=9
// in: 0*4
// out: 2147483647 -2147483647 9 -2147483638
@id(1) override a = 1;
@id(2) override c = a + 2;
@id(3) override d = c * 2;
@id(4) override e = c + d;
@group(0) @binding(0) var<storage, read_write> b: array<i32, 4>;
@compute @workgroup_size(1) fn main() { b = array(a, c, d, e); }
