#version 450
// In std140 both the columns of a mat2 and the elements of a float array are 16 bytes apart.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 0.0 0.0 0.0
// out: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 5.0 12.0 36.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { float b[]; };
layout(set = 0, binding = 1) uniform U { mat2 m; float a[3]; };
void main() {
  int one = int(b[1]);
  b[20] = m[one][one];
  b[21] = a[one];
  float copy[3] = a;
  b[22] = copy[0] + copy[one] + copy[2];
}
