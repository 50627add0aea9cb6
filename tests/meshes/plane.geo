// One triangle and one quad, straight and both clockwise, at z = 3. With no physical groups, Gmsh
// also saves points and lines.
Point(1) = {0, 0, 3}; Point(2) = {1, 0, 3}; Point(3) = {1, 1, 3}; Point(4) = {0, 1, 3};
Point(5) = {2, 0, 3};
Line(1) = {1, 4}; Line(2) = {4, 3}; Line(3) = {3, 2}; Line(4) = {2, 1};
Line(5) = {3, 5}; Line(6) = {5, 2};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Curve Loop(2) = {-3, 5, 6}; Plane Surface(2) = {2};
Transfinite Curve{:} = 2; Transfinite Surface{:}; Recombine Surface{1};
