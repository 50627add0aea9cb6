// A cylinder of diameter 1 in a ring of curved quads, with triangles beyond, for
// configs/cylinder.ini.
//   gmsh -2 meshes/cylinder.geo
far = 50;              // from the centre to each side of the domain
radius[] = {0.5, 1.1}; // of the cylinder and the ring

Point(1) = {0, 0, 0};
For i In {0:3}
  Point(10 + i) = {radius[0]*Cos(i*Pi/2), radius[0]*Sin(i*Pi/2), 0};
  Point(20 + i) = {radius[1]*Cos(i*Pi/2), radius[1]*Sin(i*Pi/2), 0};
EndFor
Point(30) = {far, far, 0};
Point(31) = {-far, far, 0};
Point(32) = {-far, -far, 0};
Point(33) = {far, -far, 0};

For i In {0:3}
  Circle(10 + i) = {10 + i, 1, 10 + (i + 1)%4};
  Circle(20 + i) = {20 + i, 1, 20 + (i + 1)%4};
  Line(30 + i) = {30 + i, 30 + (i + 1)%4};
  Line(40 + i) = {10 + i, 20 + i};
EndFor

For i In {0:3}
  Curve Loop(1 + i) = {40 + i, 20 + i, -(40 + (i + 1)%4), -(10 + i)};
  Plane Surface(1 + i) = {1 + i};
EndFor
Transfinite Curve{10:13, 20:23} = 7;
Transfinite Curve{40:43} = 5 Using Progression 1.25;
Transfinite Surface{1:4};
Recombine Surface{1:4};

Curve Loop(5) = {30:33};
Curve Loop(6) = {20:23};
Plane Surface(5) = {5, 6};

// Triangles grow quickly away from the ring, but slowly along the wake.
Field[1] = MathEval;
Field[1].F = "0.3*Sqrt(x^2 + y^2)";
Field[2] = MathEval;
Field[2].F = "0.4 + 0.035*Abs(x) + 0.3*Max(0, -x) + 0.35*Max(0, Abs(y) - 1.5 - 0.03*x) + 0.2*Max(0, x - 20)";
Field[3] = Min;
Field[3].FieldsList = {1, 2};
Background Field = 3;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.ElementOrder = 2;

Physical Curve("cylinder") = {10:13};
Physical Curve("farfield") = {30:33};
Physical Surface("fluid") = {1:5};
