// A channel with a Gaussian bump on its floor, in cubic quads, for configs/bump.ini.
// The shape is that of the International Workshop on High-Order CFD Methods.
//   gmsh -2 meshes/bump.geo
DefineConstant[ cells = 8 ]; // across the channel; there are four times as many along it
samples = 600;

For i In {0:samples}
  x = -1.5 + 3*i/samples;
  Point(1 + i) = {x, 0.0625*Exp(-25*x^2), 0};
EndFor
Point(1001) = {1.5, 0.8, 0};
Point(1002) = {-1.5, 0.8, 0};

Spline(1) = {1:samples + 1};
Line(2) = {samples + 1, 1001};
Line(3) = {1001, 1002};
Line(4) = {1002, 1};
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 4*cells + 1 Using Bump 3;
Transfinite Curve{2, 4} = cells + 1;
Transfinite Surface{1};
Recombine Surface{1};
Mesh.ElementOrder = 3;

Physical Curve("wall") = {1, 3};
Physical Curve("outlet") = {2};
Physical Curve("inlet") = {4};
Physical Surface("fluid") = {1};
