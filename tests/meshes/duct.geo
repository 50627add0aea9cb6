// Tets in a 2 x 1 x 1 box that $Periodic joins along x. The cells are in two groups, tag 1 is used
// in two dimensions, one name has no faces, one group has no name and one side has no group.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 2, 1, 1};
Transfinite Curve{:} = 2;
Periodic Surface{2} = {1} Translate{2, 0, 0};
Mesh.MeshSizeMin = 10;
Physical Volume("Fluid", 1) = {1};
Physical Volume("Everything", 2) = {1};
Physical Surface("Side Walls", 1) = {3, 4};
Physical Surface(7) = {5};
Physical Surface("Inlet", 8) = {1};
Physical Surface("Outlet", 9) = {2};
Physical Curve("Edge", 10) = {1};
