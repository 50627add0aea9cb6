// One tet, one prism and one hex, straight and apart from each other.
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0}; Point(4) = {0, 0, 1};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 1}; Line(4) = {1, 4}; Line(5) = {2, 4}; Line(6) = {3, 4};
Curve Loop(1) = {1, 2, 3}; Curve Loop(2) = {1, 5, -4}; Curve Loop(3) = {2, 6, -5}; Curve Loop(4) = {3, 4, -6};
For i In {1:4}
  Plane Surface(i) = {i};
EndFor
Surface Loop(1) = {1:4}; Volume(1) = {1};
Point(5) = {2, 0, 0}; Point(6) = {3, 0, 0}; Point(7) = {2, 1, 0};
Line(7) = {5, 6}; Line(8) = {6, 7}; Line(9) = {7, 5};
Curve Loop(5) = {7, 8, 9}; Plane Surface(5) = {5};
Transfinite Curve{:} = 2; Transfinite Surface{:};
Extrude {0, 0, 1} { Surface{5}; Layers{1}; Recombine; }
Point(100) = {4, 0, 0};
edge[] = Extrude {1, 0, 0} { Point{100}; Layers{1}; };
face[] = Extrude {0, 1, 0} { Curve{edge[1]}; Layers{1}; Recombine; };
Extrude {0, 0, 1} { Surface{face[1]}; Layers{1}; Recombine; }
Physical Volume("fluid") = Volume{:};
Mesh.MeshSizeMin = 10;
